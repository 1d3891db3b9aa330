/* Parts of a whole: ordering them, and printing them as percentages. */
#pragma once

#include "base/output.h"
#include "profile/profile.h"

/* The heavier one comes first. */
static inline int share_compare(struct weight a, struct weight b)
{
	return a.period != b.period ? COMPARE(b.period, a.period) : COMPARE(b.samples, a.samples);
}

static inline double share_percent(u64 part, u64 whole)
{
	return whole ? 100.0 * (double)part / (double)whole : 0;
}

/* The terminal's code for it, or NULL. */
const char *share_colour(double percent);
/* Such as "12.34%", aligned to the right. On a terminal, large shares are green or red. */
void share_print(struct output *output, u64 part, u64 whole, int width);
