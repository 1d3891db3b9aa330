/* A unit's line table: the file and line of each address. */
#pragma once

#include "binary/dwarf/ranges.h"

enum { MD5_SIZE = 16 };

struct line_row {
	u32 offset; /* from the start of its sequence */
	u32 file, line;
};

/* A file, or the directory of one. */
struct line_path {
	struct value name;
	u64 directory;
	const u8 *checksum; /* MD5_SIZE bytes, or NULL */
};

struct line_paths {
	VECTOR_MEMBERS(struct line_path);
};

struct lines {
	const struct unit *unit;	/* that read it */
	struct value working_directory; /* the compiler's */
	struct line_paths directories, files;
	VECTOR(struct line_row) rows;
	struct symbols sequences;
};

void lines_read(struct lines *lines, const struct unit *unit, struct code_bounds code);
void lines_free(struct lines *lines);

/* NULL if no row covers the address. */
const struct line_row *lines_find(const struct lines *lines, u64 address);
/* Appends the full path of a file, which must be in the table; nothing if it has no name. */
void text_line_file(struct text *text, const struct lines *lines, size_t file);
