/*
 * What is measured, and for how long. Call target_open(), open counters, target_start(), then
 * target_wait() until it returns true, and target_close().
 *
 * In between, SIGINT, SIGTERM, SIGHUP and SIGCHLD are blocked in the calling thread, so the
 * process must have no others. The first three end the measurement, not the process.
 */
#pragma once

#include <signal.h>

#include "base/error.h"
#include "base/system.h"

/* As the options give it. With a command and any of the others, the command only sets the time. */
struct target_request {
	const char *pids, *tids; /* -p, -t */
	const char *cpus;	 /* -C */
	bool all_cpus;		 /* -a, which is also what an empty request means */
	char *const *command;	 /* ends with NULL; NULL or empty for none */
	bool keeps_stdout;	 /* our standard output carries data: the command's goes to 2 */
};

enum target_kind { TARGET_COMMAND, TARGET_TASKS, TARGET_CPUS };

struct target_thread {
	pid_t pid, tid;
};

struct target {
	enum target_kind kind;
	VECTOR(struct target_thread) threads; /* for TARGET_CPUS, one with the numbers -1 */
	struct numbers cpus;		      /* those of -C, or else all that are online */
	struct numbers online;
	bool cpus_chosen;

	const char *program;
	pid_t child;	 /* until it has been waited for */
	int gate;	 /* a byte written here lets the child go on to exec */
	int report;	 /* brings back exec's errno */
	int signals;	 /* becomes readable when target_wait() has something to look at */
	sigset_t before; /* the signal mask */
	int interrupted; /* the signal that ended the measurement, or 0 */
	int status;	 /* the command's, as a shell gives it */
};

/* Starts the command, if there is one, and holds it. On failure there is nothing to close. */
MUST_CHECK struct error *target_open(struct target *target, const struct target_request *request);
/* Lets the command run. If it cannot be executed, `status` is 126 or 127. */
MUST_CHECK struct error *target_start(struct target *target);
/*
 * Waits up to `nanoseconds`, which may be 0 or UINT64_MAX. True once the command has ended, or a
 * signal has come, or without a command all threads of -p and -t are gone.
 */
bool target_wait(struct target *target, u64 nanoseconds);
/*
 * Ends a command that still runs with SIGTERM and waits for it. Returns the exit status to pass
 * on: the command's if it ended by itself, 128 + `interrupted` if that cut it short, else 0.
 */
int target_close(struct target *target);
