/* Writes a session's profile in the formats of other tools. */
#pragma once

#include "profile/session.h"

struct export_format;

struct export_options {
	const struct export_format *format;
	const char *path;  /* "-": standard output */
	const char *event; /* may be NULL */
	unsigned max_stack;
};

/* By its name, or, if that is NULL, by the ending of `path`. */
MUST_CHECK struct error *export_find_format(const char *name, const char *path,
					    const struct export_format **result);
bool export_is_text(const struct export_format *format);

MUST_CHECK struct error *export_write(struct session *session, const struct export_options *options,
				      struct notes *notes);
