/* What lies behind include/anyperf.h. */
#pragma once

#include "anyperf.h"
#include "profile/session.h"

struct anyperf_recording {
	struct session_options options;
	const char *path, *symbols;
	bool with_lines;
	struct arena strings;
	struct session *first; /* describes the recording, and serves the first reading */
	bool was_read;
	struct notes notes;
};

/* A session's records can be read only once, so each further reading has one of its own. */
MUST_CHECK struct error *reading_begin(struct anyperf_recording *recording, unsigned jobs,
				       struct session **result);
void reading_take_notes(struct anyperf_recording *recording, const struct session *session);
void reading_end(const struct anyperf_recording *recording, struct session *session);

static inline struct anyperf_error *public_error(struct error *error)
{
	return (struct anyperf_error *)error;
}
