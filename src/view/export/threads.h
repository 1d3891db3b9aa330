/* The threads of a timed profile, by recording, process and thread id. */
#pragma once

#include "profile/profile.h"

struct sampled_thread {
	const struct tally *const *tallies;
	size_t tally_count;
	const struct timed_sample **samples; /* in time order */
	size_t sample_count;
	const struct tally *last; /* of its last sample: has its ids and its final name */
};

struct sampled_threads {
	VECTOR_MEMBERS(struct sampled_thread);
	struct arena arena;
};

/* Fills zeroed `threads`, which must be freed even after an error. */
MUST_CHECK struct error *threads_gather(struct sampled_threads *threads,
					const struct profile *profile);
void threads_free(struct sampled_threads *threads);
