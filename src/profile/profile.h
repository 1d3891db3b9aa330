/* The totals of a session's samples, by where and in what stack they were taken. */
#pragma once

#include "profile/session.h"

/* What must be told apart. Samples that differ only in other things are added up. */
struct profile_options {
	bool by_comm, by_pid, by_tid, by_cpu;
	bool stacks;	    /* otherwise only the sampled function is kept */
	unsigned max_stack; /* 0: no limit */
};

struct weight {
	u64 samples, period;
};

/* The samples that passed the filters and are alike. */
struct tally {
	const struct source *source;
	const struct event *event;
	const struct name *comm; /* NULL unless told apart */
	s32 pid, tid, cpu;	 /* -1 unless told apart and recorded */
	u32 depth;		 /* at least 1 */
	struct weight weight;
	const struct function *stack[]; /* the sampled function, then its callers */
};

/* As in perf, shares are of all the samples within --time and --cpu, filtered out or not. */
struct event_total {
	const struct source *source;
	const struct event *event;
	struct weight all;
};

struct profile {
	VECTOR(struct tally *) tallies;	   /* in no particular order */
	VECTOR(struct event_total) events; /* all of them, by source and then as recorded */
	VECTOR(struct arena) arenas;
};

/* Reads the session's records. The profile must be destroyed before the session is closed. */
MUST_CHECK struct error *profile_build(struct session *session,
				       const struct profile_options *options,
				       struct profile **result);
void profile_destroy(struct profile *profile);
