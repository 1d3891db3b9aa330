/* Opens a list of events on a target, and gives way where the kernel is older or stricter. */
#pragma once

#include "base/notes.h"
#include "event/parse.h"
#include "record/target.h"

struct counter {
	int fd;
	int cpu; /* -1: wherever the thread runs */
	pid_t tid;
	u64 id;
};

struct counted_event {
	const struct event_choice *choice;
	const char *name; /* the choice's, unless a fallback changed what is counted */
	struct attr attr; /* as the kernel accepted it */
	size_t leader;	  /* the choice's, unless a weak group was split or its leader skipped */
	VECTOR(struct counter) counters; /* none if the event was skipped */
};

/* One event for each choice, in their order. The caller may set the options in a zeroed list. */
struct counters {
	VECTOR_MEMBERS(struct counted_event);
	struct arena arena;

	bool per_cpu;		/* also for threads, as ring buffers need */
	bool no_inherit;	/* leave out the children of threads */
	bool skips_unsupported; /* an event that this machine lacks is no error */
	bool replaces_cycles;	/* with cpu-clock, where there is no PMU */
};

/*
 * The choices' attributes are taken as they are, but for `size`, `disabled`, `inherit` and
 * `enable_on_exec`. Counters on a command begin with its exec; the others at counters_enable(),
 * which comes just before target_start() in either case. The choices must outlive the counters.
 */
MUST_CHECK struct error *counters_open(struct counters *counters,
				       const struct event_choices *choices,
				       const struct target *target, struct notes *notes);
/* Also after a failure to open. Leaves the list empty, with its options. */
void counters_close(struct counters *counters);

MUST_CHECK struct error *counters_enable(const struct counters *counters);
void counters_disable(const struct counters *counters);
