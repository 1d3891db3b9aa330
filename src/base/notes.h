/* What the user should know besides the result. The library gathers it; the command prints it. */
#pragma once

#include "base/text.h"

struct notes {
	struct text lines; /* escaped, each with its newline */
	bool damaged;	   /* the result comes from damaged input */
};

/* Adds one line, and escapes it. */
void notes_add(struct notes *notes, const char *format, ...) PRINTF_LIKE(2, 3);
void notes_append(struct notes *notes, const struct notes *more);
