#include "cli/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/console.h"
#include "cli/pager.h"
#include "view/browser/terminal.h"

static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGUSR1,
				    SIGUSR2, SIGALRM, SIGXCPU, SIGABRT, SIGBUS,
				    SIGSEGV, SIGILL,  SIGFPE,  SIGTRAP, SIGSYS};

/* Not in a structure of the caller's, since signal handlers need them. */
static struct terminal_undo *guarded_terminal;
static struct sigaction unguarded[NSIG];

/* The call fails with EPIPE or EFBIG instead. Unlike SIG_IGN, this is not passed on to a pager. */
static void let_write_fail(int number)
{
	(void)number;
}

static void fail_at_once(const char *message)
{
	static atomic_flag reported = ATOMIC_FLAG_INIT;

	/* Several threads may fault at once. */
	while (atomic_flag_test_and_set(&reported))
		pause();
	pager_finish();
	(void)!file_write(STDERR_FILENO, message, strlen(message));
	_exit(STATUS_FAILED);
}

static void report_lost_mapping(int number)
{
	(void)number;
	fail_at_once(MESSAGE_PREFIX
		     "an input file shrank or became unreadable while it was being read\n");
}

/* LLVM aborts when an allocation fails. */
static void report_lack_of_memory(int number)
{
	if (errno == ENOMEM)
		fail_at_once(MESSAGE_PREFIX "out of memory\n");
	(void)raise(number);
}

/* Otherwise the shell and the pager would both read the terminal. */
static void die_after_pager(int number)
{
	pager_finish();
	(void)raise(number);
}

static void handle(int number, void (*handler)(int), int flags)
{
	sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

void signals_install(void)
{
	struct sigaction inherited;

	handle(SIGPIPE, let_write_fail, SA_RESTART);
	handle(SIGXFSZ, let_write_fail, SA_RESTART);
	handle(SIGBUS, report_lost_mapping, 0);
	handle(SIGABRT, report_lack_of_memory, (int)SA_RESETHAND);
	if (sigaction(SIGINT, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
		handle(SIGINT, die_after_pager, (int)SA_RESETHAND);
}

static void restore_terminal_first(int number)
{
	terminal_undo(guarded_terminal);
	sigaction(number, &unguarded[number], NULL);
	(void)raise(number);
}

void signals_guard_terminal(struct terminal_undo *undo)
{
	if (undo)
		guarded_terminal = undo;
	for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
		int number = fatal_signals[i];

		if (!undo)
			sigaction(number, &unguarded[number], NULL);
		else if (sigaction(number, NULL, &unguarded[number]) == 0 &&
			 unguarded[number].sa_handler != SIG_IGN)
			handle(number, restore_terminal_first, 0);
	}
	guarded_terminal = undo;
}
