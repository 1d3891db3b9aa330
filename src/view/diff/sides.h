/* What every form of `diff` starts from: the samples before and after, event by event. */
#pragma once

#include "view/diff/match.h"

enum side { BEFORE, AFTER, SIDES };

/* Events that count the same thing, and that every recording has. */
struct shared_event {
	const struct name *name;
	bool is_time; /* its periods are nanoseconds */
	bool has_stacks;
	VECTOR(const struct tally *) tallies[SIDES]; /* in the profile's order */
	struct weight *all; /* for each recording: with what the filters left out */

	size_t sources; /* that have it */
	const struct event_total *first, *latest;
};

/* Each recording is one run. A side's figure is the mean of its runs: divide by `runs`. */
struct sides {
	const struct session *session;
	size_t runs[SIDES]; /* the session's first sources are those before */
	struct profile *profile;
	VECTOR(struct shared_event *) events; /* at least one; each has samples */
	struct matcher matcher;		      /* ready for any function of the tallies */
	struct arena arena;
};

/*
 * Reads the session's records into zeroed `sides`, which must be freed even after a failure. Fails
 * if no event is in all recordings, and notes those that are only in some.
 */
MUST_CHECK struct error *sides_read(struct sides *sides, struct session *session,
				    size_t runs_before, struct profile_options options,
				    struct notes *notes);
void sides_free(struct sides *sides);

static inline enum side side_of(const struct sides *sides, const struct source *source)
{
	return source->index < sides->runs[BEFORE] ? BEFORE : AFTER;
}
