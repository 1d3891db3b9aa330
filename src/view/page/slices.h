/* The page's time is cut into slices. In a long recording, like samples of one slice become one. */
#pragma once

#include "view/annotate/annotation.h"

struct slices {
	u64 start, length; /* in nanoseconds */
	/* How many recorded samples each of the profile's stands for. Empty: one each. */
	VECTOR(u32) counts;
};

/* Joins the samples of a timed profile if they are more than `most_apart`. */
MUST_CHECK struct error *slices_make(struct slices *slices, struct profile *profile,
				     const struct annotator *annotator, size_t most_apart);
void slices_free(struct slices *slices);

/* A sample without a time, or out of its order, goes with the one before. */
static inline u64 slice_of(const struct slices *slices, const struct timed_sample *sample,
			   u64 slice_before)
{
	return MAX(slice_before,
		   (MAX(sample->time, slices->start) - slices->start) / slices->length);
}
