/* One round of counts, added up for each processor, core, thread or whatever was asked for. */
#pragma once

#include "base/table.h"
#include "format/describe/counts.h"
#include "format/describe/details.h"

/* What counts are added up over. Numbers that its kind does not use are 0. */
struct stat_unit {
	s32 numbers[3]; /* the most significant first, such as socket, die and core */
	const char *comm;
};

struct stat_sum {
	const struct stat_unit *unit;
	const struct event *event;
	size_t parts;			/* how many counts went into it */
	struct counter_reading reading; /* scaled up, if the round says so */
};

struct stat_sums {
	enum stat_aggregation aggregation;
	VECTOR(struct stat_unit *) units; /* in ascending order */

	const struct recording *recording;
	struct cpu_topology topology;
	struct table units_by_number, by_event, by_kind, counted_events;
	struct arena arena;
};

/* Free the sums even after an error. */
MUST_CHECK struct error *stat_sums_create(struct stat_sums *sums, const struct recording *recording,
					  const struct count_round *round,
					  enum stat_aggregation aggregation);
void stat_sums_free(struct stat_sums *sums);

/* Whether the event has a sum in any unit. */
bool stat_sums_include(const struct stat_sums *sums, const struct event *event);
/* These give NULL if there is no such sum. */
const struct stat_sum *stat_sum_of(const struct stat_sums *sums, const struct stat_unit *unit,
				   const struct event *event);
/* The same unit's sum of another generic event: one that can be compared with `sum`. */
const struct stat_sum *stat_sum_beside(const struct stat_sums *sums, const struct stat_sum *sum,
				       enum event_type type, u64 config);

/* A figure that puts a sum into proportion, such as instructions per cycle. */
struct stat_metric {
	double value;
	int decimals;
	bool percent;
	const char *unit; /* NULL: there is none */
};

/* `elapsed` is in nanoseconds. */
struct stat_metric stat_metric_of(const struct stat_sums *sums, const struct stat_sum *sum,
				  u64 elapsed);
