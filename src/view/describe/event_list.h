/* `anyperf list`: the events of this machine, or of a model of processor. */
#pragma once

#include "base/notes.h"
#include "base/output.h"
#include "event/models.h"

struct event_list_options {
	/* Shell patterns, parts of names, or kinds such as "sw". None lists all. */
	const char *const *patterns;
	size_t pattern_count;
	const struct cpu_model *model; /* NULL: this machine */
	bool names_only;
};

MUST_CHECK struct error *event_list_print(const struct event_list_options *options,
					  struct output *output, struct notes *notes);
void cpu_models_print(struct text *text);
/* "0x1cd", or with config1 "0x1cd/0x3". */
void text_raw_code(struct text *text, u64 config, u64 config1);
/* What the kernel would be asked for, one line for each event of an -e. */
MUST_CHECK struct error *event_attrs_print(const char *events, struct output *output);
