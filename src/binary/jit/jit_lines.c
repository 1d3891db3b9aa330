/* The source lines of a jitdump. They are read when the first is asked for. */
#include "binary/jit/jit_code.h"

/*
 * V8 and LLVM add this to every line's address, to make up for the header of the ELF files that
 * `perf inject` writes. Other runtimes do not.
 */
enum { ELF_HEADER_SIZE = 0x40 };

/* node 20 writes stray memory for file names, and a NUL in that derails all entries after it. */
static struct cursor sound_lines(const struct jit_code *code, const struct jit_function *function)
{
	const struct cursor lines = cursor_over(function->lines, code->big_endian);
	struct jitdump_line line;

	for (struct cursor rest = lines; jitdump_next_line(&rest, &line);)
		if (line.address - function->address > (u64)function->size + ELF_HEADER_SIZE)
			return cursor_over((struct bytes){0}, false);
	return lines;
}

static u64 shift_of_lines(const struct jit_code *code)
{
	u64 least = UINT64_MAX;
	bool any_past_its_code = false;

	VECTOR_EACH(&code->functions, range) {
		const struct jit_function *function = range->item;
		struct cursor lines = sound_lines(code, function);

		for (struct jitdump_line line; jitdump_next_line(&lines, &line);) {
			least = MIN(least, line.address - function->address);
			any_past_its_code |= line.address - function->address > function->size;
		}
	}
	return least == ELF_HEADER_SIZE || (least > ELF_HEADER_SIZE && any_past_its_code)
		       ? ELF_HEADER_SIZE
		       : 0;
}

/* Each line reaches to the function's end, and is hidden by those after it. */
static bool add_lines(struct jit_code *code, const struct jit_function *function, u64 shift,
		      struct names *names)
{
	struct cursor lines = sound_lines(code, function);
	struct source_frame frame = {0};

	for (struct jitdump_line line; jitdump_next_line(&lines, &line);) {
		u64 start = line.address - shift - function->address;

		if (line.file && !(frame.file = names_intern(names, bytes_of(line.file))))
			return false;
		if (start >= function->size)
			continue;
		frame.line = line.line;

		const struct source_frame *kept = arena_copy(&code->arena, &frame, sizeof(frame));

		if (!kept || !symbols_add_item(&code->lines, function->offset + start,
					       function->size - start, kept))
			return false;
	}
	return true;
}

static bool read_lines(struct jit_code *code, struct names *names)
{
	u64 shift = shift_of_lines(code);

	VECTOR_EACH(&code->functions, range)
		if (!add_lines(code, range->item, shift, names))
			return false;
	return symbols_finish_as_log(&code->lines);
}

const struct source_frame *jit_source_at(struct binary *binary, u64 offset)
{
	struct binary_state *state = binary->state;
	struct binary_store *store = state->binaries->store;
	struct jit_code *code = state->jit_code;

	if (code && once_begin(&code->lines_read, &state->lock)) {
		store_note_memory(store, read_lines(code, store->names));
		once_end(&code->lines_read, &state->lock);
	}
	return code ? symbols_find_item(&code->lines, offset) : NULL;
}
