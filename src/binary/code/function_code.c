#include "binary/code/function_code.h"

#include "binary/elf/elf_symbols.h"
#include "binary/jit/jit_code.h"
#include "binary/search/search.h"

static struct error *explain_refusal(const struct refusal *refusal)
{
	struct text reason = {0};

	refusal_reason(refusal, &reason);

	struct error *error =
		error_new(ERROR_FAILED, "its code is missing, as %s", text_string(&reason));

	text_free(&reason);
	return error;
}

static struct error *explain_missing_code(struct binary *binary)
{
	const char *path = binary->path->raw;

	if (binary->state->late_refusal.verdict >= UNREADABLE)
		return explain_refusal(&binary->state->late_refusal);
	switch (binary->state->identity.kind) {
	case BINARY_KERNEL:
		return error_new(
			ERROR_FAILED,
			"the kernel's code is missing; give its vmlinux with --vmlinux, or "
			"install its debug package");
	case BINARY_MODULE:
		return error_new(ERROR_FAILED,
				 "the code of %s is missing; give its .ko file with --symbols",
				 path);
	case BINARY_JIT:
		return error_new(ERROR_FAILED,
				 "%s has names but no code; let the runtime write a jitdump", path);
	case BINARY_KSYMBOL:
		return error_new(ERROR_FAILED, "the kernel generated %s, and no file has its code",
				 path);
	default:
		return error_new(
			ERROR_FAILED,
			"the code of %s is missing; give the file with --symbols or --symfs", path);
	}
}

static struct error *find_generated(const struct jit_function *function, struct function_code *code)
{
	const struct jit_code *dump = code->binary->state->jit_code;

	if (!function->code.size)
		return explain_missing_code(code->binary);
	code->arch = dump->arch ? dump->arch : code->binary->state->binaries->recording->arch;
	code->code = (struct code){function->code, function->address, dump->big_endian};
	code->start = function->address;
	code->end = add_saturating(function->address, function->code.size);
	code->bias = function->offset - function->address;
	return NULL;
}

/* A symbol that others interrupt is in the table as several pieces, with no gaps between them. */
static u64 end_of_symbol(const struct symbols *symbols, const struct symbol *first)
{
	u64 end = first->start + first->size, reached = end;

	for (const struct symbol *piece = first + 1;
	     piece < symbols->items + symbols->count && piece->start == reached; piece++) {
		reached += piece->size;
		if (piece->start - piece->skipped == first->start - first->skipped)
			end = reached;
	}
	return end;
}

/* Where the file does not tell the place of a module's function, the name from kallsyms does. */
static u64 find_unplaced(struct image *image, struct bytes name)
{
	pthread_mutex_lock(&image->lock);

	u64 address = elf_unplaced_symbol(image_symbol_file(image), name);

	pthread_mutex_unlock(&image->lock);
	return address;
}

static struct error *find_in_file(u64 offset, struct function_code *code)
{
	struct symbol_source source;
	struct image *image = search_debug_image(code->binary, &source);

	if (!image)
		return explain_missing_code(code->binary);

	const struct symbol *symbol = source_address_of(&source, offset, &code->start)
					      ? symbols_find(&image->symbols, code->start)
					      : NULL;

	code->bias = offset - code->start;
	if (!symbol && image->file->header.e_type == ET_REL) {
		code->start = find_unplaced(image, binary_symbol_at(code->binary, offset));
		symbol = code->start ? symbols_find(&image->symbols, code->start) : NULL;
	}
	if (!symbol)
		return error_new(ERROR_FAILED, "%s has no function there", image->path);

	struct cursor content = elf_content_at_address(image->file, code->start);

	code->image = image;
	code->arch = image->file->arch;
	code->code = (struct code){
		{content.at, cursor_left(&content)}, code->start, image->file->big_endian};
	code->end = code->start + MIN(end_of_symbol(&image->symbols, symbol) - code->start,
				      code->code.bytes.size);
	if (!code->code.bytes.size)
		return error_new(ERROR_FAILED,
				 "%s has debug data but no code; give the file that it was taken "
				 "from with --symbols",
				 image->path);
	return NULL;
}

struct error *function_code_find(struct binary *binary, u64 offset, struct function_code *result)
{
	binary_load(binary);

	const struct jit_function *generated = jit_function_at(binary, offset);

	*result = (struct function_code){binary};
	TRY(generated ? find_generated(generated, result) : find_in_file(offset, result));
	if (!result->arch)
		return error_new(ERROR_FAILED, "%s is of an unknown architecture",
				 binary->path->raw);
	return NULL;
}

bool function_code_is_same(const struct function_code *a, const struct function_code *b)
{
	if (a->start != b->start || a->end != b->end || a->arch != b->arch)
		return false;
	if (!a->image || !b->image)
		return a->image == b->image && bytes_equal(a->code.bytes, b->code.bytes);

	const struct build_id *id = &a->image->file->build_id;

	return a->image == b->image || (id->size && build_id_equal(id, &b->image->file->build_id));
}
