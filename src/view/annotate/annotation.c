#include "view/annotate/annotation.h"

#include "view/annotate/arrows.h"
#include "view/share.h"

struct making {
	struct annotator *annotator;
	struct annotation *annotation;
	struct function_code code;
	struct listing listing;
	struct table files, lines, origins;
	struct table by_frame; /* origins again */
};

static struct weight *new_weights(struct making *making, size_t rows)
{
	return arena_array(&making->annotation->arena, rows * making->annotator->columns.count + 1,
			   sizeof(struct weight));
}

static bool index_lines(struct source_file *file)
{
	const char *text = file->content.data;

	for (size_t at = 0; at < file->content.length;) {
		const char *end = memchr(text + at, '\n', file->content.length - at);

		if (!VECTOR_PUSH(&file->line_starts, (u32)at))
			return false;
		at = end ? (size_t)(end - text) + 1 : file->content.length;
	}
	return !file->content.failed && VECTOR_PUSH(&file->line_starts, (u32)file->content.length);
}

/* Each binary has its own copy, since a file may fit one and not another. */
static const struct source_file *read_file(struct annotator *annotator, struct binary *binary,
					   const struct name *path)
{
	u64 key = hash_pointer(hash_pointer(0, binary), path);
	struct source_file *file = table_get(&annotator->files, key);

	if (file)
		return file;
	file = ARENA_NEW(&annotator->arena, struct source_file);
	if (!file || !table_set(&annotator->files, key, file))
		return NULL;
	file->path = path;
	if (!annotator->options.without_source_text)
		file->state = binary_source_text(binary, path, annotator->options.source_map,
						 &file->content);
	return index_lines(file) ? file : NULL;
}

static const struct source_file *file_at(struct making *making, const struct name *path)
{
	const struct source_file *file = table_get(&making->files, (uintptr_t)path);

	if (file)
		return file;
	file = read_file(making->annotator, making->code.binary, path);
	return file && table_set(&making->files, (uintptr_t)path, (void *)file) &&
			       VECTOR_PUSH(&making->annotation->files, file)
		       ? file
		       : NULL;
}

static struct bytes text_of_line(const struct source_file *file, u32 number)
{
	if (number >= file->line_starts.count)
		return (struct bytes){0};

	const u32 *start = &file->line_starts.items[number - 1];
	struct bytes text = {(const u8 *)file->content.data + *start, start[1] - *start};

	while (text.size && strchr(" \t\r\n", text.data[text.size - 1]))
		text.size--;
	return text;
}

static bool is_same_line(const void *item, const void *key)
{
	const struct source_line *a = item, *b = key;

	return a->file == b->file && a->number == b->number;
}

static struct error *line_of(struct making *making, const struct source_frame *frame,
			     struct source_line **result)
{
	if (!frame->file || !frame->line)
		return NULL;

	struct source_line key = {file_at(making, frame->file), frame->line};
	u64 hash = hash_pointer(key.number, key.file);

	TRY_ALLOC(key.file);
	*result = table_find(&making->lines, hash, is_same_line, &key);
	if (*result)
		return NULL;
	key.text = text_of_line(key.file, key.number);
	key.weights = new_weights(making, 1);
	*result = arena_copy(&making->annotation->arena, &key, sizeof(key));
	TRY_ALLOC(key.weights && *result && table_add(&making->lines, hash, *result));
	return NULL;
}

static bool is_same_origin(const void *item, const void *key)
{
	const struct origin *a = item, *b = key;

	return a->outer == b->outer && a->inlined == b->inlined && a->line == b->line;
}

static struct error *origin_of(struct making *making, const struct source_frame *frame,
			       const struct origin **result)
{
	struct origin key = {0};

	*result = frame ? table_get(&making->by_frame, (uintptr_t)frame) : NULL;
	if (!frame || *result)
		return NULL;
	if (frame->outer && !making->annotator->session->options.without_inlines) {
		TRY(origin_of(making, frame->outer, &key.outer));
		key.inlined = frame->function->name;
		key.depth = key.outer->depth + 1;
	}
	TRY(line_of(making, frame, &key.line));

	u64 hash = hash_pointer(hash_pointer(hash_pointer(0, key.outer), key.inlined), key.line);
	struct origin *origin = table_find(&making->origins, hash, is_same_origin, &key);

	if (!origin) {
		origin = arena_copy(&making->annotation->arena, &key, sizeof(key));
		TRY_ALLOC(origin && table_add(&making->origins, hash, origin));
	}
	TRY_ALLOC(table_set(&making->by_frame, (uintptr_t)frame, origin));
	*result = origin;
	return NULL;
}

/* A direct target is the last operand, and is shown by name instead. */
static struct bytes text_without_target(const struct listed_instruction *listed)
{
	struct bytes text = bytes_of(listed->text);
	const char *last = strrchr(listed->text, 'x');

	if (listed->has_target && last && last > listed->text && last[-1] == '0' &&
	    !last[1 + strspn(last + 1, "0123456789abcdef")] &&
	    strtoull(last + 1, NULL, 16) == listed->target)
		text.size = (size_t)(last - 1 - listed->text);
	return text;
}

static struct error *add_instructions(struct making *making)
{
	struct annotation *annotation = making->annotation;
	const struct listing *listing = &making->listing;
	struct reference *references =
		arena_array(&annotation->arena, listing->count, sizeof(*references));
	struct weight *weights = new_weights(making, listing->count);

	TRY_ALLOC(references && weights &&
		  VECTOR_RESERVE(&annotation->instructions, listing->count));
	TRY(function_code_references(&making->code, listing, references));
	for (size_t i = 0; i < listing->count; i++) {
		const struct listed_instruction *listed = &listing->items[i];
		struct annotated_instruction *made = &annotation->instructions.items[i];
		struct bytes text = text_without_target(listed);

		*made = (struct annotated_instruction){
			.address = listed->address,
			.size = listed->size,
			.class = listed->class,
			.text = arena_string(&annotation->arena, text),
			.is_direct = listed->text[text.size],
			.reference = references[i],
			.weights = weights + i * making->annotator->columns.count,
		};
		TRY_ALLOC(made->text);
		if (!making->annotator->options.without_lines)
			TRY(origin_of(making,
				      binary_source_at(making->code.binary,
						       listed->address + making->code.bias, true),
				      &made->origin));
	}
	annotation->instructions.count = listing->count;
	return NULL;
}

static void link_jumps(struct making *making)
{
	struct annotation *annotation = making->annotation;

	VECTOR_EACH(&annotation->instructions, from) {
		struct reference *reference = &from->reference;
		size_t index = listing_index_of(&making->listing, reference->address);

		if (!reference->has_address || index == annotation->instructions.count)
			continue;

		struct annotated_instruction *to = &annotation->instructions.items[index];

		if (from->class == CLASS_CALL || from->class == CLASS_OTHER ||
		    to->address != reference->address) {
			reference->name = annotation->sampled->function->name;
			reference->displacement = reference->address - making->code.start;
		} else if (from->class == CLASS_JUMP || from->class == CLASS_BRANCH) {
			from->jump = to;
			to->is_jumped_to = true;
		}
	}
}

static void add_count(struct making *making, const struct address_count *count)
{
	struct annotation *annotation = making->annotation;
	size_t index = listing_index_of(&making->listing, making->code.start + count->displacement);
	size_t column = annotator_column(making->annotator, count->event);

	if (column == making->annotator->columns.count)
		return;
	if (index == annotation->instructions.count) {
		annotation->stray_samples += count->weight.samples;
		return;
	}

	struct annotated_instruction *instruction = &annotation->instructions.items[index];

	add_weight(&instruction->weights[column], count->weight);
	instruction->taken += count->taken;
	instruction->mispredicted += count->mispredicted;
	if (instruction->origin && instruction->origin->line)
		add_weight(&instruction->origin->line->weights[column], count->weight);
}

static int by_heat(const void *left, const void *right)
{
	const struct source_line *a = *(const struct source_line *const *)left;
	const struct source_line *b = *(const struct source_line *const *)right;

	if (a->heat != b->heat)
		return COMPARE(b->heat, a->heat);
	return a->file == b->file ? COMPARE(a->number, b->number)
				  : strcmp(a->file->path->raw, b->file->path->raw);
}

static struct error *rank_lines(struct making *making)
{
	struct annotation *annotation = making->annotation;
	struct source_line *line;

	TABLE_EACH(&making->lines, line) {
		line->heat = annotation_heat(annotation, line->weights);
		TRY_ALLOC(line->heat == 0 || VECTOR_PUSH(&annotation->hot_lines, line));
	}
	VECTOR_SORT(&annotation->hot_lines, by_heat);
	return NULL;
}

static struct error *make(struct making *making)
{
	struct annotator *annotator = making->annotator;
	const struct sampled_function *sampled = making->annotation->sampled;
	struct function_code *code = &making->code;

	TRY(function_code_find(sampled->function->binary, sampled->offset, code));
	TRY(annotator_load_disassembler(annotator));
	TRY(disassemble(
		annotator->disassembler,
		(struct code_range){code->arch, &code->code, code->start, code->end, code->image},
		&making->listing));
	making->annotation->arch = code->arch;
	TRY(add_instructions(making));
	link_jumps(making);
	TRY(arrows_lay_out(making->annotation));
	for (; sampled; sampled = sampled->twin)
		for (const struct address_count *count =
			     profile_addresses(annotator->profile, sampled->function);
		     count; count = count->next)
			add_count(making, count);
	TRY(rank_lines(making));
	return binary_store_check(annotator->session->store);
}

struct error *annotation_create(struct annotator *annotator, const struct sampled_function *sampled,
				struct annotation **result)
{
	struct making making = {annotator, calloc(1, sizeof(struct annotation))};

	TRY_ALLOC(making.annotation);
	*making.annotation = (struct annotation){annotator, sampled};

	struct error *error = make(&making);

	listing_free(&making.listing);
	table_free(&making.files);
	table_free(&making.lines);
	table_free(&making.origins);
	table_free(&making.by_frame);
	if (error)
		annotation_destroy(making.annotation);
	else
		*result = making.annotation;
	return error;
}

void annotation_destroy(struct annotation *annotation)
{
	if (!annotation)
		return;
	VECTOR_FREE(&annotation->instructions);
	VECTOR_FREE(&annotation->hot_lines);
	VECTOR_FREE(&annotation->files);
	arena_free(&annotation->arena);
	free(annotation);
}

double annotation_heat(const struct annotation *annotation, const struct weight *weights)
{
	double heat = 0;

	for (size_t i = 0; i < annotation->annotator->columns.count; i++)
		heat = MAX(heat, share_percent(weights[i].period,
					       annotation->sampled->weights[i].period));
	return heat;
}

void print_reference(struct text *text, const struct reference *reference)
{
	if (!reference->name) {
		text_hex(text, reference->address, 0);
		return;
	}
	text_name(text, reference->name);
	if (reference->displacement) {
		text_char(text, '+');
		text_address(text, reference->displacement);
	}
}
