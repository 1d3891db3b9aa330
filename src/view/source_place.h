/* Places in source code as perf spells them: without the file's folder. */
#pragma once

#include "base/names.h"

static inline void print_source_file(struct text *text, const struct name *path)
{
	const char *slash = memrchr(path->printable, '/', path->printable_length);

	text_put(text, slash ? slash + 1 : path->printable);
}

static inline void print_source_line(struct text *text, const struct name *path, u32 line)
{
	print_source_file(text, path);
	text_char(text, ':');
	text_unsigned(text, line, 0);
}
