/* The help texts, made from the commands' descriptions. */
#pragma once

#include "cli/command.h"

/* Lists `all`, and the first example of each of `featured`. Both end with NULL. */
void usage_overview(struct text *text, const struct command *const *all,
		    const struct command *const *featured);
void usage_of_command(struct text *text, const struct command *command);
