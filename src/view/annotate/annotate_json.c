#include "view/annotate/printers.h"

#include "view/share.h"

void annotator_print_json(const struct annotator *annotator, struct json *json)
{
	json_begin_array(json, "events");
	VECTOR_EACH(&annotator->columns, column) {
		json_begin_object(json, NULL);
		json_name(json, "name", column->name);
		json_unsigned(json, "samples", column->all.samples);
		json_unsigned(json, "period", column->all.period);
		json_end_object(json);
	}
	json_end_array(json);
}

static void print_counts(struct json *json, const struct annotation *annotation,
			 const struct weight *weights)
{
	const struct annotator *annotator = annotation->annotator;
	const struct weight *own = annotation->sampled->weights;

	json_begin_array(json, "counts");
	for (size_t i = 0; i < annotator->columns.count; i++) {
		struct weight whole = weights == own ? annotator->columns.items[i].all : own[i];

		json_begin_object(json, NULL);
		json_unsigned(json, "samples", weights[i].samples);
		json_unsigned(json, "period", weights[i].period);
		json_decimal(json, "percent", share_percent(weights[i].period, whole.period), 2);
		json_end_object(json);
	}
	json_end_array(json);
}

static void print_line(struct json *json, const struct source_line *line)
{
	json_name(json, "file", line->file->path);
	json_unsigned(json, "line", line->number);
	if (line->text.data)
		json_bytes(json, "text", line->text);
}

static void print_target(struct json *json, const struct annotated_instruction *instruction)
{
	const struct reference *reference = &instruction->reference;

	json_begin_object(json, "target");
	if (reference->has_address)
		json_hex(json, "address", reference->address);
	if (reference->name) {
		json_name(json, "symbol", reference->name);
		json_unsigned(json, "offset", reference->displacement);
	}
	json_bool(json, "inside", instruction->jump);
	json_end_object(json);
}

static void print_instruction(struct json *json, const struct annotation *annotation,
			      const struct annotated_instruction *instruction, struct text *scratch)
{
	static const char *const classes[] = {
		[CLASS_OTHER] = "other", [CLASS_CALL] = "call",	    [CLASS_RETURN] = "return",
		[CLASS_JUMP] = "jump",	 [CLASS_BRANCH] = "branch", [CLASS_DATA] = "data",
	};

	scratch->length = 0;
	text_put(scratch, instruction->text);
	if (instruction->is_direct && instruction->reference.has_address)
		text_address(scratch, instruction->reference.address);
	else if (instruction->is_direct && instruction->reference.name)
		text_put(scratch, instruction->reference.name->raw);
	json_begin_object(json, NULL);
	json_hex(json, "address", instruction->address);
	json_unsigned(json, "size", instruction->size);
	json_string(json, "text", text_string(scratch));
	json_string(json, "class", classes[instruction->class]);
	if (instruction->reference.has_address || instruction->reference.name)
		print_target(json, instruction);
	print_counts(json, annotation, instruction->weights);
	if (annotation->annotator->has_branches) {
		json_unsigned(json, "taken", instruction->taken);
		json_unsigned(json, "mispredicted", instruction->mispredicted);
	}
	json_begin_array(json, "source");
	for (const struct origin *origin = instruction->origin; origin; origin = origin->outer) {
		json_begin_object(json, NULL);
		json_name(json, "function",
			  origin->inlined ? origin->inlined : annotation->sampled->function->name);
		if (origin->line)
			print_line(json, origin->line);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}

static void print_sources(struct json *json, const struct annotation *annotation)
{
	static const char *const states[] = {
		[SOURCE_UNREAD] = "unread",   [SOURCE_MISSING] = "missing",
		[SOURCE_FITS] = "found",      [SOURCE_NEWER] = "newer",
		[SOURCE_DIFFERS] = "differs", [SOURCE_DOUBTED] = "doubted",
	};

	json_begin_array(json, "files");
	VECTOR_EACH(&annotation->files, file) {
		json_begin_object(json, NULL);
		json_name(json, "path", (*file)->path);
		json_string(json, "state", states[(*file)->state]);
		json_end_object(json);
	}
	json_end_array(json);
	json_begin_array(json, "lines");
	VECTOR_EACH(&annotation->hot_lines, line) {
		json_begin_object(json, NULL);
		print_line(json, *line);
		print_counts(json, annotation, (*line)->weights);
		json_end_object(json);
	}
	json_end_array(json);
}

struct error *annotation_print_json(const struct annotation *annotation, struct json *json,
				    struct output *output)
{
	const struct function *function = annotation->sampled->function;
	struct text scratch = {0};
	struct error *error = NULL;

	json_begin_object(json, NULL);
	json_name(json, "symbol", function->name);
	json_name(json, "dso", function->binary->path);
	json_string(json, "arch", annotation->arch->name);
	print_counts(json, annotation, annotation->sampled->weights);
	print_sources(json, annotation);
	json_begin_array(json, "instructions");
	for (size_t i = 0; !error && i < annotation->instructions.count; i++) {
		print_instruction(json, annotation, &annotation->instructions.items[i], &scratch);
		error = scratch.failed ? error_no_memory() : output_drain(output);
	}
	json_end_array(json);
	json_end_object(json);
	text_free(&scratch);
	return error;
}
