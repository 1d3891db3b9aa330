/* Scripts for the shells' completion, made from the same descriptions as --help. */
#pragma once

#include "base/text.h"

void completion_for_bash(struct text *text);
void completion_for_zsh(struct text *text);
