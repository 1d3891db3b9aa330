#include "view/annotate/annotate.h"

#include "base/pool.h"
#include "binary/findings.h"
#include "view/annotate/printers.h"

enum { HOTTEST_FUNCTIONS = 5, LISTED_CANDIDATES = 20 };

struct annotate {
	struct annotate_options options;
	struct profile *profile;
	struct annotator *annotator;
	VECTOR(const struct sampled_function *) chosen;
};

enum likeness { SAME_NAME, SAME_STEM, PART_OF_NAME };

static bool is_like(const char *name, struct bytes wanted, enum likeness likeness)
{
	if (likeness == SAME_NAME)
		return bytes_equal(bytes_of(name), wanted);
	if (likeness == PART_OF_NAME)
		return memmem(name, strlen(name), wanted.data, wanted.size);
	/* Without ELFv1's dot, parameters, or the compiler's ".isra.0". */
	name += *name == '.';
	return strncmp(name, (const char *)wanted.data, wanted.size) == 0 &&
	       strchr("(.", name[wanted.size]);
}

static struct error *choose_like(struct annotate *annotate, struct bytes wanted,
				 enum likeness likeness)
{
	if (annotate->chosen.count)
		return NULL;
	VECTOR_EACH(&annotate->annotator->functions, sampled)
		if (is_like((*sampled)->function->name->raw, wanted, likeness))
			TRY_ALLOC(VECTOR_PUSH(&annotate->chosen, *sampled));
	return NULL;
}

static struct error *choose_named(struct annotate *annotate, struct bytes wanted)
{
	TRY(choose_like(annotate, wanted, SAME_NAME));
	return choose_like(annotate, wanted, SAME_STEM);
}

/* `stem` is what they are numbered under; NULL if they are merely similar. */
static void list_candidates(const struct annotate *annotate, const char *stem, struct notes *notes)
{
	size_t count = annotate->chosen.count;

	for (size_t i = 0; i < MIN(count, LISTED_CANDIDATES); i++) {
		const struct sampled_function *sampled = annotate->chosen.items[i];
		const struct function *function = sampled->function;

		if (stem)
			notes_add(notes, "%6.2f%%  %s#%zu is %s at offset %#" PRIx64 " of %s",
				  sampled->share, stem, i + 1, function->name->raw, sampled->offset,
				  function->binary->path->raw);
		else
			notes_add(notes, "%6.2f%%  %s in %s has a similar name", sampled->share,
				  function->name->raw, function->binary->path->raw);
	}
	if (count > LISTED_CANDIDATES)
		notes_add(notes, "and %zu more", count - LISTED_CANDIDATES);
}

/* The binary with the most samples among those whose file is not at hand, or NULL. */
static struct binary *most_missed(const struct session *session)
{
	const struct binary_count *most = NULL;

	VECTOR_EACH(&session->unnamed.by_binary, count) {
		enum standing standing = count->samples ? binary_standing(count->binary) : VERIFIED;

		if ((standing == MISSING || standing == MISMATCHED) &&
		    (!most || count->samples > most->samples))
			most = count;
	}
	return most ? most->binary : NULL;
}

static struct error *explain_none(const struct session *session, const char *symbol)
{
	struct binary *missed = most_missed(session);
	struct text text = {0};

	if (symbol)
		text_printf(&text, "no sample is known to lie in '%s'", symbol);
	else
		text_put(&text, "no sample lies in a named function");
	if (missed) {
		text_printf(&text, ", but the recorded %s is missing: ", missed->path->raw);
		binary_explain_unnamed(missed, &text);
	}

	struct error *error = error_new(ERROR_FAILED, "%s", text_string(&text));

	text_free(&text);
	return error;
}

/* "NAME#2" is the second hottest of that name. */
static struct error *choose_numbered(struct annotate *annotate, const char *symbol)
{
	const char *mark = strrchr(symbol, '#');
	char *end = NULL;
	unsigned long number = mark ? strtoul(mark + 1, &end, 10) : 0;

	if (annotate->chosen.count || !number || *end)
		return NULL;
	TRY(choose_named(annotate, (struct bytes){(const u8 *)symbol, (size_t)(mark - symbol)}));

	bool exists = number <= annotate->chosen.count;

	if (exists)
		annotate->chosen.items[0] = annotate->chosen.items[number - 1];
	annotate->chosen.count = exists;
	return NULL;
}

static struct error *choose_symbol(struct annotate *annotate, const struct session *session,
				   struct notes *notes)
{
	const char *symbol = annotate->options.symbol;

	TRY(choose_named(annotate, bytes_of(symbol)));
	TRY(choose_numbered(annotate, symbol));
	if (annotate->chosen.count == 1)
		return NULL;
	if (annotate->chosen.count) {
		list_candidates(annotate, symbol, notes);
		return error_new(
			ERROR_FAILED,
			"%zu functions are named '%s'; choose one, as with '%s#1' or --dsos",
			annotate->chosen.count, symbol, symbol);
	}
	TRY(choose_like(annotate, bytes_of(symbol), PART_OF_NAME));
	list_candidates(annotate, NULL, notes);
	return explain_none(session, symbol);
}

static struct error *choose_hottest(struct annotate *annotate, const struct session *session)
{
	const struct annotator *annotator = annotate->annotator;
	double limit = annotate->options.percent_limit;

	VECTOR_EACH(&annotator->functions, sampled)
		if (limit > 0 ? (*sampled)->share >= limit
			      : annotate->chosen.count < HOTTEST_FUNCTIONS && (*sampled)->share > 0)
			TRY_ALLOC(VECTOR_PUSH(&annotate->chosen, *sampled));
	if (annotate->chosen.count)
		return NULL;
	if (limit > 0 && annotator->functions.count)
		return error_new(ERROR_FAILED, "no function reaches %g%%; the hottest has %.2f%%",
				 limit, annotator->functions.items[0]->share);
	return explain_none(session, NULL);
}

struct preparation {
	struct annotate *annotate;
	struct session *session;
	struct profile_options needs;
	struct disassembler *disassembler;
	struct error *error;
};

/* Loading LLVM takes as long as reading a small recording. If it fails, it will when it is needed.
 */
static void prepare(void *context, size_t part)
{
	struct preparation *self = context;

	if (part)
		error_free(disassembler_create(self->annotate->options.model.intel_syntax,
					       &self->disassembler));
	else
		self->error = profile_build(self->session, &self->needs, &self->annotate->profile);
}

static struct error *fill(struct annotate *annotate, struct session *session, struct notes *notes)
{
	const char *symbol = annotate->options.symbol;
	struct preparation prepared = {annotate, session, {.by_address = true}};

	if (symbol)
		prepared.needs.name_part = (struct bytes){(const u8 *)symbol, strcspn(symbol, "#")};
	pool_run(session->options.jobs, 2, prepare, &prepared);
	if (!prepared.error)
		prepared.error = annotator_create(session, annotate->profile,
						  &annotate->options.model, &annotate->annotator);
	if (prepared.error) {
		disassembler_destroy(prepared.disassembler);
		return prepared.error;
	}
	annotate->annotator->disassembler = prepared.disassembler;
	/* What stays unnamed has no bearing on a function that is asked for by name. */
	session->has_explained_names = symbol;
	return symbol ? choose_symbol(annotate, session, notes) : choose_hottest(annotate, session);
}

struct error *annotate_create(struct session *session, const struct annotate_options *options,
			      struct notes *notes, struct annotate **result)
{
	struct annotate *annotate = calloc(1, sizeof(*annotate));

	TRY_ALLOC(annotate);
	annotate->options = *options;
	annotate->options.model.without_source_text = options->without_source;

	struct error *error = fill(annotate, session, notes);

	if (error)
		annotate_destroy(annotate);
	else
		*result = annotate;
	return error;
}

void annotate_destroy(struct annotate *annotate)
{
	if (!annotate)
		return;
	VECTOR_FREE(&annotate->chosen);
	annotator_destroy(annotate->annotator);
	profile_destroy(annotate->profile);
	free(annotate);
}

/* Says once for each binary why it has no code. If no function has any, that is the error. */
static struct error *drop_those_without_code(struct annotate *annotate, struct notes *notes)
{
	struct table told = {0};
	struct error *last = NULL;
	size_t kept = 0;

	VECTOR_EACH(&annotate->chosen, each) {
		const struct function *function = (*each)->function;
		uintptr_t path = (uintptr_t)function->binary->path;
		struct function_code code;
		struct error *error = function_code_find(function->binary, (*each)->offset, &code);

		if (!error) {
			annotate->chosen.items[kept++] = *each;
		} else if (table_get(&told, path)) {
			error_free(error);
		} else {
			notes->lines.failed |= !table_set(&told, path, annotate);
			if (last)
				notes_add(notes, "%s", last->message);
			error_free(last);
			last = error_prefix(error, "cannot annotate %s (%.2f%%)",
					    function->name->raw, (*each)->share);
		}
	}
	table_free(&told);
	annotate->chosen.count = kept;
	if (!kept)
		return last;
	if (last)
		notes_add(notes, "%s", last->message);
	error_free(last);
	return NULL;
}

static struct error *print_one(struct annotate *annotate, const struct sampled_function *sampled,
			       struct json *json, struct output *output)
{
	struct annotation *annotation;

	TRY(annotation_create(annotate->annotator, sampled, &annotation));

	struct error *error = json ? annotation_print_json(annotation, json, output)
				   : annotation_print_text(annotation, &annotate->options, output);

	annotation_destroy(annotation);
	return error;
}

static struct error *print_json(struct annotate *annotate, struct output *output)
{
	struct json json = {&output->text};

	json_begin_object(&json, NULL);
	annotator_print_json(annotate->annotator, &json);
	json_begin_array(&json, "functions");
	VECTOR_EACH(&annotate->chosen, sampled)
		TRY(print_one(annotate, *sampled, &json, output));
	json_end_array(&json);
	json_end_object(&json);
	text_char(&output->text, '\n');
	return NULL;
}

struct error *annotate_print(struct annotate *annotate, struct output *output, struct notes *notes)
{
	TRY(drop_those_without_code(annotate, notes));
	TRY(annotator_load_disassembler(annotate->annotator));
	if (annotate->options.layout == LAYOUT_JSON)
		return print_json(annotate, output);
	VECTOR_EACH(&annotate->chosen, sampled) {
		text_put(&output->text, sampled == annotate->chosen.items ? "" : "\n");
		TRY(print_one(annotate, *sampled, NULL, output));
	}
	return NULL;
}
