/* The counts that `perf stat record` writes, round by round. */
#pragma once

#include "format/recording.h"

enum stat_aggregation {
	STAT_AS_RECORDED,
	STAT_PER_CPU,	 /* -A, --no-aggr */
	STAT_PER_THREAD, /* --per-thread */
	STAT_PER_CORE,	 /* --per-core */
	STAT_PER_DIE,	 /* --per-die */
	STAT_PER_SOCKET, /* --per-socket */
	STAT_PER_NODE,	 /* --per-node */
	STAT_TOTAL,
};

struct counter_reading {
	u64 value;
	u64 enabled, running; /* nanoseconds; they differ if the counter had to take turns */
};

/* One event on one processor or in one thread. */
struct count {
	const struct event *event;
	s32 cpu;		       /* -1: any */
	s32 tid;		       /* -1: any */
	const char *comm;	       /* "" if not recorded; not escaped */
	struct counter_reading change; /* since the round before */
};

struct count_round {
	u64 time;   /* since counting began */
	u64 length; /* since the round before */
	bool interval;
	bool scaled; /* counters that took turns are to be scaled up; off with --no-scale */
	enum stat_aggregation aggregation; /* as it was asked for when recording */
	VECTOR(struct count) counts;	   /* by event, processor and thread */
};

/* Whether `perf stat record` wrote the recording. Leaves the records unread. */
bool recording_holds_counts(const struct recording *recording);

/* Reads the records and calls `visit` for each whole round. Fails if there is none. */
MUST_CHECK struct error *counts_each_round(struct recording *recording,
					   struct error *(*visit)(void *context,
								  const struct count_round *round),
					   void *context);

/* One of perf 7's own timers, such as duration_time, whose counts it does not store. */
bool event_is_timer(const struct event *event);
