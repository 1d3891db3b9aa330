/* The help texts, made from the commands' descriptions. */
#pragma once

#include "cli/command.h"

#define PROGRAM_SUMMARY "Record Linux profiles on any machine, and read them on any other"
#define EXIT_STATUSES "0 done, 1 failed, 2 wrong usage, 3 done on damaged input."

/* With its verb, if it has one. */
void usage_name(struct text *text, const struct command *command, const char *between);

/* Lists `all`, and the first example of each of `featured`. Both end with NULL. */
void usage_overview(struct text *text, const struct command *const *all,
		    const struct command *const *featured);
void usage_of_command(struct text *text, const struct command *command);
