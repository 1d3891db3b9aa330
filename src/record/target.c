#include "record/target.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

enum { STATUS_NOT_EXECUTABLE = 126, STATUS_NOT_FOUND = 127, STATUS_SIGNALLED = 128 };

/* Nothing signals the end of a thread that is not our child. */
#define LOOK_FOR_THREADS_EVERY (NS_PER_SECOND / 20)

static struct error *check_online(const struct numbers *chosen, const struct numbers *online,
				  const char *online_list)
{
	VECTOR_EACH(chosen, cpu)
		if (!numbers_have(online, *cpu))
			return error_new(ERROR_USAGE,
					 "-C: processor %d is not online; these are: %s", *cpu,
					 online_list);
	return NULL;
}

static struct error *choose_cpus(struct target *target, const char *list)
{
	struct text content = {0};
	struct error *error = NULL;
	const char *path = "/sys/devices/system/cpu/online";
	const char *online_list = system_line(&content, "%s", path);

	target->cpus_chosen = list;
	if (!online_list || !numbers_parse(&target->online, online_list))
		error = error_from_errno("cannot read %s", path);
	else if (!numbers_parse(&target->cpus, list ?: online_list))
		error = error_new(ERROR_USAGE, "-C takes processors such as 0,2-3, not '%s'",
				  list ?: online_list);
	else
		error = check_online(&target->cpus, &target->online, online_list);
	text_free(&content);
	return error;
}

/* The process of a thread; 0 if there is no such thread, or it has ended. */
static pid_t process_of(pid_t tid)
{
	struct text status = {0};
	pid_t pid = 0;

	if (system_read(&status, "/proc/%d/status", tid)) {
		struct bytes state = system_value(&status, "State");
		struct bytes group = system_value(&status, "Tgid");

		if (state.size && group.size && !strchr("ZX", state.data[0]))
			pid = (pid_t)strtol((const char *)group.data, NULL, 10);
	}
	text_free(&status);
	return pid;
}

static int compare_threads(const void *left, const void *right)
{
	const struct target_thread *a = left, *b = right;

	return a->pid != b->pid ? COMPARE(a->pid, b->pid) : COMPARE(a->tid, b->tid);
}

static struct error *add_task(struct target *target, pid_t number, bool whole_process)
{
	struct numbers tids = {0};
	size_t before = target->threads.count;
	bool ok = whole_process
			  ? numbers_in_folder(&tids, "/proc/%d/task", number) || errno != ENOMEM
			  : VECTOR_PUSH(&tids, number);

	VECTOR_EACH(&tids, tid) {
		pid_t pid = process_of(*tid);

		ok = ok &&
		     (!pid || VECTOR_PUSH(&target->threads, (struct target_thread){pid, *tid}));
	}
	VECTOR_FREE(&tids);
	TRY_ALLOC(ok);
	if (target->threads.count == before)
		return error_new(ERROR_FAILED, "there is no %s %d",
				 whole_process ? "process" : "thread", number);
	return NULL;
}

static struct error *add_tasks(struct target *target, const char *list, bool whole_processes)
{
	struct numbers numbers = {0};
	struct error *error = NULL;

	if (list && !numbers_parse(&numbers, list))
		error = error_new(ERROR_USAGE, "%s takes numbers such as 12,345, not '%s'",
				  whole_processes ? "-p" : "-t", list);
	for (size_t i = 0; !error && i < numbers.count; i++)
		error = add_task(target, numbers.items[i], whole_processes);
	VECTOR_FREE(&numbers);
	return error;
}

static struct error *choose_threads(struct target *target, const struct target_request *request)
{
	size_t kept = 0;

	TRY(add_tasks(target, request->pids, true));
	TRY(add_tasks(target, request->tids, false));
	VECTOR_SORT(&target->threads, compare_threads);
	VECTOR_EACH(&target->threads, thread)
		if (!kept || thread->tid != target->threads.items[kept - 1].tid)
			target->threads.items[kept++] = *thread;
	target->threads.count = kept;
	return NULL;
}

static struct error *catch_signals(struct target *target)
{
	static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
	sigset_t caught;

	sigemptyset(&caught);
	sigaddset(&caught, SIGCHLD);
	for (size_t i = 0; i < COUNT_OF(endings); i++) {
		struct sigaction action;

		/* Under nohup, a hang-up must stay without effect. */
		sigaction(endings[i], NULL, &action);
		if (endings[i] != SIGHUP || action.sa_handler != SIG_IGN)
			sigaddset(&caught, endings[i]);
	}
	signal(SIGCHLD, SIG_DFL); /* if it were ignored, there would be no status to wait for */
	sigprocmask(SIG_BLOCK, &caught, NULL);
	target->signals = signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
	return target->signals < 0 ? error_from_errno("cannot wait for signals") : NULL;
}

static _Noreturn void become_command(const struct target *target,
				     const struct target_request *request, int gate, int report)
{
	char go;

	sigprocmask(SIG_SETMASK, &target->before, NULL);
	if (request->keeps_stdout)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	if (read(gate, &go, 1) == 1) {
		execvp(target->program, request->command);

		int reason = errno;

		(void)!write(report, &reason, sizeof(reason));
	}
	_exit(STATUS_NOT_FOUND);
}

static struct error *hold_command(struct target *target, const struct target_request *request)
{
	int gate[2], report[2];

	if (pipe2(gate, O_CLOEXEC))
		return error_from_errno("cannot start %s", target->program);
	target->gate = gate[1];
	if (pipe2(report, O_CLOEXEC)) {
		close(gate[0]);
		return error_from_errno("cannot start %s", target->program);
	}
	target->report = report[0];

	pid_t child = fork();

	if (!child) {
		close(gate[1]);
		become_command(target, request, gate[0], report[1]);
	}
	close(gate[0]);
	close(report[1]);
	if (child < 0)
		return error_from_errno("cannot start %s", target->program);
	target->child = child;
	return NULL;
}

static struct error *prepare(struct target *target, const struct target_request *request)
{
	if (request->pids || request->tids)
		target->kind = TARGET_TASKS;
	else if (request->all_cpus || request->cpus || !target->program)
		target->kind = TARGET_CPUS;
	if (target->kind == TARGET_TASKS && request->all_cpus)
		return error_new(ERROR_USAGE, "-a cannot be combined with -p or -t");
	TRY(choose_cpus(target, request->cpus));
	TRY(choose_threads(target, request));
	TRY(catch_signals(target));
	if (request->command && target->program)
		TRY(hold_command(target, request));
	if (target->kind != TARGET_TASKS) {
		pid_t pid = target->kind == TARGET_COMMAND ? target->child : -1;

		TRY_ALLOC(VECTOR_PUSH(&target->threads, (struct target_thread){pid, pid}));
	}
	return NULL;
}

struct error *target_open(struct target *target, const struct target_request *request)
{
	*target = (struct target){
		.program = request->command ? request->command[0] : NULL,
		.gate = -1,
		.report = -1,
		.signals = -1,
	};
	sigprocmask(SIG_BLOCK, NULL, &target->before);

	struct error *error = prepare(target, request);

	if (error)
		target_close(target);
	return error;
}

static void close_gate(struct target *target)
{
	if (target->gate >= 0)
		close(target->gate);
	if (target->report >= 0)
		close(target->report);
	target->gate = target->report = -1;
}

struct error *target_start(struct target *target)
{
	int reason = 0;

	if (!target->child)
		return NULL;

	/* A successful exec closes the other end. */
	bool failed = write(target->gate, "", 1) == 1 &&
		      read(target->report, &reason, sizeof(reason)) == sizeof(reason);

	close_gate(target);
	if (!failed)
		return NULL;
	waitpid(target->child, NULL, 0);
	target->child = 0;
	target->status = reason == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE;
	errno = reason;
	return error_from_errno("cannot run %s", target->program);
}

static void take_signals(struct target *target)
{
	struct signalfd_siginfo info;
	int status;

	while (read(target->signals, &info, sizeof(info)) == sizeof(info))
		if (info.ssi_signo != SIGCHLD)
			target->interrupted = (int)info.ssi_signo;
	if (target->child && waitpid(target->child, &status, WNOHANG) > 0) {
		target->child = 0;
		target->status = WIFSIGNALED(status) ? STATUS_SIGNALLED + WTERMSIG(status)
						     : WEXITSTATUS(status);
	}
}

static bool is_over(const struct target *target)
{
	if (target->interrupted || target->program)
		return target->interrupted || !target->child;
	if (target->kind == TARGET_CPUS)
		return false;
	VECTOR_EACH(&target->threads, thread)
		if (process_of(thread->tid))
			return false;
	return true;
}

bool target_wait(struct target *target, u64 nanoseconds)
{
	u64 now = monotonic_time(), end = add_saturating(now, nanoseconds);
	bool looks = target->kind == TARGET_TASKS && !target->program;

	do {
		struct pollfd signals = {.fd = target->signals, .events = POLLIN};
		u64 step = MIN(end - now, looks ? LOOK_FOR_THREADS_EVERY : 3600 * NS_PER_SECOND);
		struct timespec timeout = {(time_t)(step / NS_PER_SECOND),
					   (long)(step % NS_PER_SECOND)};

		if (!step || is_over(target) || ppoll(&signals, 1, &timeout, NULL) > 0)
			take_signals(target);
		if (is_over(target))
			return true;
		now = monotonic_time();
	} while (now < end);
	return false;
}

int target_close(struct target *target)
{
	/* The command never ran, so its process has no status to pass on. */
	if (target->child && target->gate >= 0) {
		kill(target->child, SIGKILL);
		waitpid(target->child, NULL, 0);
		target->child = 0;
	}
	close_gate(target);
	if (target->signals >= 0) {
		take_signals(target);
		close(target->signals);
	}
	/* From here on, another Ctrl-C ends the wait for a command that will not go. */
	sigprocmask(SIG_SETMASK, &target->before, NULL);
	if (target->child) {
		kill(target->child, SIGTERM);
		kill(target->child, SIGCONT);
		waitpid(target->child, NULL, 0);
		target->child = 0;
		target->status = target->interrupted ? STATUS_SIGNALLED + target->interrupted : 0;
	}
	target->signals = -1;
	VECTOR_FREE(&target->threads);
	VECTOR_FREE(&target->cpus);
	VECTOR_FREE(&target->online);
	return target->status;
}
