/* The records other than samples that `script` can show, in perf's text. */
#pragma once

#include "base/text.h"
#include "format/record.h"

/* The rest of the line, after its head. */
void print_record(struct text *text, const struct record *record);
