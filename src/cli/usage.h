/* The help texts, made from the commands' descriptions. */
#pragma once

#include "cli/command.h"

void usage_overview(struct text *text);
void usage_of_command(struct text *text, const struct command *command);
