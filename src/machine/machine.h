/*
 * The recording machine's threads and mappings over time. One thread applies changes, in order,
 * while any number ask how things stood at an earlier moment.
 */
#pragma once

#include "machine/space.h"

struct machine;

/* A place in the order of records, and the epoch of the last change that may be seen from it. */
struct moment {
	u64 order, epoch;
};

/* A thread as it was at some moment. */
struct thread {
	const struct name *comm;
	const struct space *user, *kernel;
	const struct space *before_exec; /* the process's space up to its latest exec */
	struct binaries *binaries;
	u64 from, until; /* the orders, first and last, between which none of this changes */
};

MUST_CHECK struct error *machine_create(struct binaries *binaries, struct names *names,
					struct machine **result);
void machine_destroy(struct machine *machine);

MUST_CHECK struct error *machine_apply(struct machine *machine, const struct record *change,
				       u64 epoch);
MUST_CHECK struct error *machine_thread(struct machine *machine, s32 pid, s32 tid,
					struct moment moment, struct thread *result);
