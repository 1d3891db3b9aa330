/* Prints rounds of counts. */
#pragma once

#include <math.h>

#include "view/stat/stat.h"
#include "view/stat/sums.h"

/* The mean of some values and how they scatter, by Welford's method. A zeroed one has none. */
struct spread {
	double count, mean, squares;
};

static inline void spread_add(struct spread *spread, double value)
{
	double step = value - spread->mean;

	spread->mean += step / ++spread->count;
	spread->squares += step * (value - spread->mean);
}

/* The standard error of the mean. */
static inline double spread_error(const struct spread *spread)
{
	return spread->count > 1 ? sqrt(spread->squares / (spread->count - 1) / spread->count) : 0;
}

static inline double spread_percent(const struct spread *spread)
{
	return spread->mean > 0 ? 100 * spread_error(spread) / spread->mean : 0;
}

struct stat_report {
	const struct recording *recording;
	const struct stat_style *options;
	struct output *output;
	const char *subject; /* what was counted, escaped and in quotes */

	/* Only if the round is the mean of several runs. */
	const struct spread *event_spreads, *time_spread;
	bool has_cpu_times;
	u64 user_time, system_time;

	size_t rounds;
	const struct count_round *round;
	struct stat_sums sums;
	VECTOR(struct stat_sum) rows;
};

MUST_CHECK struct error *stat_print_round(struct stat_report *report,
					  const struct count_round *round);
/* Joined by blanks, escaped, and in quotes. */
void text_subject(struct text *text, const char *const *words, size_t count);
