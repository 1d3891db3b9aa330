/* What all annotations of a profile share: its events, and its functions by their heat. */
#include "view/annotate/annotation.h"

#include "profile/joined_events.h"
#include "view/share.h"

size_t annotator_column(const struct annotator *annotator, const struct event *event)
{
	const struct event_column *column =
		table_get(&annotator->column_by_event, (uintptr_t)event);

	return column ? (size_t)(column - annotator->columns.items) : annotator->columns.count;
}

/* `by_joined` has each joined event's column, if it has one yet. */
static struct error *add_columns(struct annotator *annotator, const struct joined_events *events,
				 struct table *by_joined)
{
	TRY_ALLOC(VECTOR_RESERVE(&annotator->columns, annotator->profile->events.count));
	VECTOR_EACH(&annotator->profile->events, total) {
		const struct joined_event *joined = joined_event_of(events, total->event);
		struct event_column *column = table_get(by_joined, joined->index);

		if (!total->all.samples || !(total->event->attr.sample_type & SAMPLE_IP))
			continue;
		if (!column) {
			column = &annotator->columns.items[annotator->columns.count++];
			*column = (struct event_column){joined->word};
			TRY_ALLOC(table_set(by_joined, joined->index, column));
		}
		add_weight(&column->all, total->all);
		TRY_ALLOC(table_set(&annotator->column_by_event, (uintptr_t)total->event, column));
		if (total->event->attr.sample_type & SAMPLE_BRANCH_STACK)
			annotator->has_branches = true;
	}
	return NULL;
}

static struct error *make_columns(struct annotator *annotator)
{
	struct joined_events events = {0};
	struct table by_joined = {0};
	struct error *error =
		joined_events_make(&events, annotator->profile, annotator->session->names);

	if (!error)
		error = add_columns(annotator, &events, &by_joined);
	table_free(&by_joined);
	joined_events_free(&events);
	return error;
}

static bool has_code(const struct sampled_function *sampled, struct function_code *code)
{
	struct error *error = function_code_find(sampled->function->binary, sampled->offset, code);

	error_free(error);
	return !error;
}

static bool is_twin(const void *item, const void *key)
{
	const struct sampled_function *a = item, *b = key;
	struct function_code code_a, code_b;

	if (a->function->name != b->function->name || a->function->binary == b->function->binary)
		return false;

	bool has_a = has_code(a, &code_a), has_b = has_code(b, &code_b);

	if (has_a && has_b)
		return function_code_is_same(&code_a, &code_b);
	return !has_a && !has_b && a->function->binary->path == b->function->binary->path;
}

static int by_place(const void *left, const void *right)
{
	const struct sampled_function *a = *(const struct sampled_function *const *)left;
	const struct sampled_function *b = *(const struct sampled_function *const *)right;
	const struct binary *in_a = a->function->binary, *in_b = b->function->binary;

	if (in_a->path != in_b->path)
		return strcmp(in_a->path->raw, in_b->path->raw);
	return in_a == in_b ? COMPARE(a->offset, b->offset) : COMPARE(in_a->index, in_b->index);
}

static int by_share(const void *left, const void *right)
{
	const struct sampled_function *a = *(const struct sampled_function *const *)left;
	const struct sampled_function *b = *(const struct sampled_function *const *)right;

	return a->share != b->share ? COMPARE(b->share, a->share) : by_place(left, right);
}

static struct error *list_functions(struct annotator *annotator)
{
	const struct address_count *first;

	TABLE_EACH(&annotator->profile->addresses, first) {
		struct sampled_function *sampled =
			ARENA_NEW(&annotator->arena, struct sampled_function);

		TRY_ALLOC(sampled && VECTOR_PUSH(&annotator->functions, sampled));
		sampled->function = first->function;
		sampled->offset = first->offset - first->displacement;
	}
	VECTOR_SORT(&annotator->functions, by_place);
	return NULL;
}

static void weigh(const struct annotator *annotator, struct sampled_function *sampled,
		  const struct function *function)
{
	for (const struct address_count *count = profile_addresses(annotator->profile, function);
	     count; count = count->next) {
		size_t column = annotator_column(annotator, count->event);

		if (column == annotator->columns.count)
			continue;
		add_weight(&sampled->weights[column], count->weight);
		sampled->share = MAX(sampled->share,
				     share_percent(sampled->weights[column].period,
						   annotator->columns.items[column].all.period));
	}
}

static struct error *join_twins(struct annotator *annotator, struct table *by_name)
{
	size_t kept = 0;

	VECTOR_EACH(&annotator->functions, each) {
		struct sampled_function *sampled = *each;
		u64 hash = hash_pointer(0, sampled->function->name);
		struct sampled_function *first = table_find(by_name, hash, is_twin, sampled);

		if (first) {
			sampled->twin = first->twin;
			first->twin = sampled;
		} else {
			first = annotator->functions.items[kept++] = sampled;
			first->weights =
				arena_array(&annotator->arena, annotator->columns.count + 1,
					    sizeof(struct weight));
			TRY_ALLOC(first->weights && table_add(by_name, hash, first));
		}
		weigh(annotator, first, sampled->function);
		TRY_ALLOC(table_set(&annotator->by_function, (uintptr_t)sampled->function, first));
	}
	annotator->functions.count = kept;
	VECTOR_SORT(&annotator->functions, by_share);
	return NULL;
}

struct error *annotator_create(const struct session *session, const struct profile *profile,
			       const struct annotator_options *options, struct annotator **result)
{
	struct annotator *annotator = calloc(1, sizeof(*annotator));
	struct table by_name = {0};

	TRY_ALLOC(annotator);
	*annotator =
		(struct annotator){.options = *options, .session = session, .profile = profile};

	struct error *error = make_columns(annotator);

	if (!error)
		error = list_functions(annotator);
	if (!error)
		error = join_twins(annotator, &by_name);
	table_free(&by_name);
	if (error)
		annotator_destroy(annotator);
	else
		*result = annotator;
	return error;
}

void annotator_destroy(struct annotator *annotator)
{
	struct source_file *file;

	if (!annotator)
		return;
	TABLE_EACH(&annotator->files, file) {
		text_free(&file->content);
		VECTOR_FREE(&file->line_starts);
	}
	table_free(&annotator->files);
	table_free(&annotator->by_function);
	table_free(&annotator->column_by_event);
	VECTOR_FREE(&annotator->functions);
	VECTOR_FREE(&annotator->columns);
	disassembler_destroy(annotator->disassembler);
	arena_free(&annotator->arena);
	free(annotator);
}

const struct sampled_function *annotator_find(const struct annotator *annotator,
					      const struct function *function)
{
	return table_get(&annotator->by_function,
			 (uintptr_t)(function->original ? function->original : function));
}

struct error *annotator_load_disassembler(struct annotator *annotator)
{
	if (annotator->disassembler)
		return NULL;
	return disassembler_create(annotator->options.intel_syntax, &annotator->disassembler);
}
