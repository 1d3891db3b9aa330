#include "cli/console.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "cli/pager.h"

#define PROGRESS_DELAY (NS_PER_SECOND / 2)
#define PROGRESS_INTERVAL (NS_PER_SECOND / 10)
#define ERASE_LINE "\r\033[K"

static bool is_capable_terminal(int fd)
{
	const char *kind = getenv("TERM");

	return isatty(fd) && !(kind && strcmp(kind, "dumb") == 0);
}

static bool is_our_terminal(int fd)
{
	return is_capable_terminal(fd) && tcgetpgrp(fd) == getpgrp();
}

bool console_is_interactive(void)
{
	return getenv("TERM") && is_our_terminal(STDOUT_FILENO);
}

void console_init(struct console *console)
{
	*console = (struct console){.output.fd = STDOUT_FILENO};
	if (is_our_terminal(STDERR_FILENO))
		console->progress_due = monotonic_time() + PROGRESS_DELAY;
}

void console_progress(void *context, u64 bytes_done, u64 total)
{
	struct console *console = context;

	if (!console->progress_due || monotonic_time() < console->progress_due)
		return;
	console->progress_due = monotonic_time() + PROGRESS_INTERVAL;
	console->progress_visible = true;
	if (total)
		dprintf(STDERR_FILENO, ERASE_LINE "Reading: %.0f%% of %" PRIu64 " MiB",
			100.0 * (double)MIN(bytes_done, total) / (double)total, total / MIB(1));
	else
		dprintf(STDERR_FILENO, ERASE_LINE "Reading: %" PRIu64 " MiB", bytes_done / MIB(1));
}

static void end_progress(struct console *console)
{
	if (console->progress_visible)
		dprintf(STDERR_FILENO, ERASE_LINE);
	console->progress_visible = false;
	console->progress_due = 0;
}

static bool wants_colour(const struct console *console)
{
	const char *no_colour = getenv("NO_COLOR");

	if (console->colour != COLOUR_AUTO)
		return console->colour == COLOUR_ALWAYS;
	return is_capable_terminal(STDOUT_FILENO) && !(no_colour && no_colour[0]);
}

struct error *console_begin_output(struct console *console)
{
	bool terminal = isatty(STDOUT_FILENO);

	/* What goes into a pipe may well end on the terminal, where progress would garble it. */
	if (terminal || lseek(STDOUT_FILENO, 0, SEEK_CUR) < 0)
		end_progress(console);
	/* A reader then takes whole batches, instead of waking us for every 64 KiB. */
	fcntl(STDOUT_FILENO, F_SETPIPE_SZ, (int)MIB(1));
	console->output.colour = wants_colour(console);
	return terminal && !console->no_pager ? pager_start() : NULL;
}

void console_add_error(struct console *console, struct error *error)
{
	notes_add(&console->notes, "%s", error->message);
	console->failed = true;
	error_free(error);
}

static void print_notes(const struct notes *notes)
{
	const char *line = notes->lines.data;

	for (size_t left = notes->lines.length; left;) {
		const char *newline = memchr(line, '\n', left);

		if (!newline)
			break;
		dprintf(STDERR_FILENO, MESSAGE_PREFIX "%.*s\n", (int)(newline - line), line);
		left -= (size_t)(newline + 1 - line);
		line = newline + 1;
	}
	if (notes->lines.failed)
		dprintf(STDERR_FILENO, MESSAGE_PREFIX "out of memory\n");
}

static struct error *close_output(void)
{
	if (pager_is_running())
		return pager_finish()
			       ? NULL
			       : error_new(ERROR_FAILED, "cannot run the pager; see "
							 "PERF_PAGER and PAGER, or use --no-pager");
	/* Some file systems admit only now that they are full. */
	if (close(STDOUT_FILENO) < 0 && errno != EBADF)
		return error_from_errno("cannot write the output");
	return NULL;
}

int console_finish(struct console *console, struct error *error)
{
	end_progress(console);
	error = error_first(error, output_flush(&console->output));
	if (error && error->kind == ERROR_PIPE_CLOSED) {
		/* `| head` wants silence, but not at the price of trusting a damaged file. */
		if (!pager_is_running() && !console->notes.damaged && !console->failed)
			console->notes.lines.length = 0;
		error_free(error);
		error = NULL;
	}
	error = error_first(error, close_output());

	bool misused = error && error->kind == ERROR_USAGE;

	if (error)
		console_add_error(console, error);
	print_notes(&console->notes);
	console->failed |= console->notes.lines.failed;
	text_free(&console->notes.lines);
	text_free(&console->output.text);
	if (console->passed_status)
		return console->passed_status;
	if (console->failed)
		return misused ? STATUS_USAGE : STATUS_FAILED;
	return console->notes.damaged ? STATUS_DAMAGED : STATUS_DONE;
}

static bool find_colour_use(const char *word, enum colour_use *use)
{
	static const char *const words[] = {
		[COLOUR_AUTO] = "auto", [COLOUR_ALWAYS] = "always", [COLOUR_NEVER] = "never"};

	for (size_t i = 0; i < COUNT_OF(words); i++) {
		if (strcmp(word, words[i]) == 0) {
			*use = (enum colour_use)i;
			return true;
		}
	}
	return false;
}

bool console_is_colour_use(const char *word)
{
	return find_colour_use(word, &(enum colour_use){0});
}

struct error *console_set_colour(struct console *console, const char *word)
{
	if (find_colour_use(*word ? word : "always", &console->colour))
		return NULL;
	return error_new(ERROR_USAGE, "--stdio-color needs always, never or auto, not '%s'", word);
}
