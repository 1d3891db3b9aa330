/* Manual pages, made from the same descriptions as --help. */
#pragma once

#include "cli/command.h"

/* The page of one command, or with NULL that of the program. */
void manual_page(struct text *text, const struct command *command);
