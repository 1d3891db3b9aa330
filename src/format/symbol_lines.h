/* The lines of the kernel's kallsyms, and of the maps that JIT compilers write. */
#pragma once

#include "base/cursor.h"
#include "base/text.h"

/* `whole` is false for a last line without its newline. Returns false when memory runs out. */
typedef bool line_parser(void *context, struct cursor line, bool whole);

/* These give false with errno. Reading holds only a buffer; an overlong line ends it. */
MUST_CHECK bool symbol_lines_parse(struct bytes text, line_parser *parse, void *context);
MUST_CHECK bool symbol_lines_read(int fd, line_parser *parse, void *context);

/* ADDRESS TYPE NAME, and for a module a tab and [MODULE]. */
struct kallsyms_line {
	u64 address;
	u8 digits; /* of the address; 0 if it has none */
	u8 type;
	struct bytes name; /* with the module; empty if the line is not whole */
};

/* START SIZE NAME */
struct jit_map_line {
	u64 start, size;
	struct bytes name;
};

/* False if the line is none of these. */
bool kallsyms_line_parse(struct cursor line, struct kallsyms_line *result);
bool jit_map_line_parse(struct cursor line, struct jit_map_line *result);

/*
 * These write out the entries of `text` and nothing else, so that a file which only poses as such
 * a list gives nothing away. `keeps` is asked of each "[module]", and may be NULL.
 */
void kallsyms_copy(struct text *out, struct bytes text,
		   bool (*keeps)(void *context, struct bytes module), void *context);
void jit_map_copy(struct text *out, struct bytes text);
