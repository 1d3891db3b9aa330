/* Open counters, seen as a recording of counts whose rounds are read from the kernel. */
#pragma once

#include "format/describe/counts.h"
#include "record/counters.h"

#define COUNTING_READ_FORMAT (READ_TIME_ENABLED | READ_TIME_RUNNING)

/* A zeroed one is empty. */
struct counting {
	struct recording *recording; /* has only events */
	struct count_round round;
	VECTOR(struct counter_reading) totals; /* parallel to the round's counts */
};

/* Begins a run, and keeps the events of the first. The counters must have COUNTING_READ_FORMAT. */
MUST_CHECK struct error *counting_begin(struct counting *counting, const struct counters *counters);
/* Makes `round` what was counted since the last one. `time` is since the run began. */
MUST_CHECK struct error *counting_read(struct counting *counting, const struct counters *counters,
				       u64 time);
void counting_free(struct counting *counting);
