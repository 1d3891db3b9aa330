/* Makes one file of a recording and all that it takes to read it. */
#pragma once

#include "profile/session.h"

struct pack_options {
	const char *output;
	bool without_debug, with_sources;
};

/*
 * The session has one recording, and keeps the evidence of its search. Appends to `summary` what
 * went in; the session's notes tell what is missing.
 */
MUST_CHECK struct error *pack_write(struct session *session, const struct pack_options *options,
				    struct text *summary);

/* Writes the packed files as a tree for perf's --symfs. Nothing is written outside `folder`. */
MUST_CHECK struct error *unpack_write(const struct recording *recording, const char *folder,
				      struct text *summary, struct notes *notes);
