/*
 * One name for each process and thread, though it may have had several: the one under which it
 * was sampled most. A process prefers its main thread's.
 */
#pragma once

#include "base/table.h"
#include "profile/profile.h"

enum task_kind { TASK_PROCESS, TASK_THREAD };

/* Zeroed, it is empty. */
struct task_names {
	struct table candidates, winners;
	struct arena arena;
};

/* The profile must tell commands and threads apart. */
MUST_CHECK struct error *task_names_choose(struct task_names *names, const struct profile *profile);
void task_names_free(struct task_names *names);
const struct name *task_name(const struct task_names *names, const struct tally *tally,
			     enum task_kind kind);
