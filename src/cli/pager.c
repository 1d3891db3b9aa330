#include "cli/pager.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The exit statuses of a shell that cannot run its command. */
enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127 };

/* Not in a structure of the caller's, since signal handlers need it. */
static volatile sig_atomic_t pager_pid;

static const char *chosen_pager(void)
{
	const char *pager = getenv("PERF_PAGER");

	if (!pager)
		pager = getenv("PAGER");
	return pager ? pager : "command -v less >/dev/null && exec less; exec cat";
}

/* Returns 0 or an errno value. */
static int spawn(const char *pager, int input, pid_t *pid)
{
	/* less: leave if one screen is enough, pass colour, cut long lines, keep the screen. */
	const char *words[] = {"sh", "-c", "export LESS=\"${LESS-FRSX}\"; eval \"$0\"", pager,
			       NULL};
	posix_spawn_file_actions_t actions;
	int failure = posix_spawn_file_actions_init(&actions);

	if (failure)
		return failure;
	failure = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
	if (!failure)
		failure = posix_spawn(pid, "/bin/sh", &actions, NULL, (char **)words, environ);
	posix_spawn_file_actions_destroy(&actions);
	return failure;
}

struct error *pager_start(void)
{
	const char *pager = chosen_pager();
	int ends[2];
	pid_t pid;

	if (!pager[0] || strcmp(pager, "cat") == 0)
		return NULL;
	if (pipe2(ends, O_CLOEXEC) < 0)
		return error_from_errno("cannot start the pager");

	int failure = spawn(pager, ends[0], &pid);

	if (!failure) {
		pager_pid = pid;
		failure = dup2(ends[1], STDOUT_FILENO) < 0 ? errno : 0;
	}
	close(ends[0]);
	close(ends[1]);
	errno = failure;
	return failure ? error_from_errno("cannot start the pager") : NULL;
}

bool pager_is_running(void)
{
	return pager_pid != 0;
}

bool pager_finish(void)
{
	int status = 0;

	if (!pager_pid)
		return true;
	close(STDOUT_FILENO);
	while (waitpid(pager_pid, &status, 0) < 0 && errno == EINTR)
		continue;
	pager_pid = 0;
	return !WIFEXITED(status) ||
	       (WEXITSTATUS(status) != NOT_EXECUTABLE && WEXITSTATUS(status) != NOT_FOUND);
}
