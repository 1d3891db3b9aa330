#include "base/notes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"

void notes_add(struct notes *notes, const char *format, ...)
{
	va_list arguments;
	char *line;

	va_start(arguments, format);
	int length = vasprintf(&line, format, arguments);
	va_end(arguments);
	if (length < 0) {
		notes->lines.failed = true;
		return;
	}
	text_escaped_string(&notes->lines, line);
	text_char(&notes->lines, '\n');
	free(line);
}

void notes_append(struct notes *notes, const struct notes *more)
{
	if (more->lines.length)
		text_add(&notes->lines, more->lines.data, more->lines.length);
	notes->lines.failed |= more->lines.failed;
	notes->damaged |= more->damaged;
}
