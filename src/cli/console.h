/* All that a command shows: progress, then the result, then notes and errors, then a status. */
#pragma once

#include "base/notes.h"
#include "base/output.h"

#define MESSAGE_PREFIX "anyperf: "

enum status { STATUS_DONE, STATUS_FAILED, STATUS_USAGE, STATUS_DAMAGED, STATUS_GREW };

enum colour_use { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER };

struct console {
	struct output output;
	struct notes notes;
	bool failed;	   /* an error is among the notes */
	int passed_status; /* a verdict, or that of a command that we ran; unless 0, it is ours */
	bool no_pager;
	enum colour_use colour;
	u64 progress_due; /* on the monotonic clock; 0: show none */
	bool progress_visible;
};

void console_init(struct console *console);
/* Whether the output is a capable terminal, and we are the job that gets its keys. */
bool console_is_interactive(void);
/* For the argument of --stdio-color. As in perf, none means "always". */
bool console_is_colour_use(const char *word);
MUST_CHECK struct error *console_set_colour(struct console *console, const char *word);
/* For session_options.progress, with the console as its context. */
void console_progress(void *context, u64 bytes_done, u64 total);
/* Call it once, before the first output and as late as possible: it starts the pager. */
MUST_CHECK struct error *console_begin_output(struct console *console);
/* Keeps an error for the end, so that the command can go on. Consumes it. */
void console_add_error(struct console *console, struct error *error);
/* Ends the output and says the notes and `error`, which may be NULL and is consumed. */
int console_finish(struct console *console, struct error *error);
