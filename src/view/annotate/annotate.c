#include "view/annotate/annotate.h"

#include "base/pool.h"
#include "view/annotate/choice.h"
#include "view/annotate/printers.h"

struct annotate {
	struct annotate_options options;
	struct profile *profile;
	struct annotator *annotator;
	struct choice chosen;
};

struct preparation {
	struct annotate *annotate;
	struct session *session;
	struct profile_options needs;
	struct disassembler *disassembler;
	struct error *error, *load_error;
};

/* Loading LLVM takes as long as reading a small recording. A failure recurs when it is needed. */
static void prepare(void *context, size_t part)
{
	struct preparation *self = context;

	if (part)
		self->load_error = error_forgive(disassembler_create(
			self->annotate->options.model.intel_syntax, &self->disassembler));
	else
		self->error = profile_build(self->session, &self->needs, &self->annotate->profile);
}

static struct error *fill(struct annotate *annotate, struct session *session, struct notes *notes)
{
	const char *symbol = annotate->options.symbol;
	struct preparation prepared = {annotate, session, {.by_address = true}};

	if (symbol)
		prepared.needs.name_part = choice_name_part(symbol);
	pool_run(session->options.jobs, 2, prepare, &prepared);
	prepared.error = error_first(prepared.error, prepared.load_error);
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
	if (symbol)
		return choose_symbol(annotate->annotator, symbol, notes, &annotate->chosen);
	return choose_hottest(annotate->annotator, annotate->options.percent_limit,
			      &annotate->chosen);
}

struct error *annotate_create(struct session *session, const struct annotate_options *options,
			      struct notes *notes, struct annotate **result)
{
	struct annotate *annotate = calloc(1, sizeof(*annotate));

	TRY_ALLOC(annotate);
	annotate->options = *options;
	annotate->options.model.without_source_text = options->without_source;
	annotate->options.model.without_lines =
		options->without_source && !options->hot_lines && options->layout != LAYOUT_JSON;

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
			continue;
		}
		error = error_prefix(error, "cannot annotate %s (%.2f%%)", function->name->raw,
				     (*each)->share);
		if (error->kind == ERROR_NO_MEMORY) {
			table_free(&told);
			error_free(last);
			return error;
		}
		if (table_get(&told, path)) {
			error_free(error);
		} else {
			notes->lines.failed |= !table_set(&told, path, annotate);
			if (last)
				notes_add(notes, "%s", last->message);
			error_free(last);
			last = error;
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
