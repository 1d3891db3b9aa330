/* `script`: the samples one by one, in time order, in perf's text. */
#pragma once

#include "base/output.h"
#include "profile/session.h"

struct script_options {
	/* The argument of each -F, in order. A bad one gives ERROR_USAGE. */
	const char *const *field_lists;
	size_t field_list_count;
	bool json;
	bool nanoseconds;
	bool hide_stacks;
	unsigned max_stack; /* 0: no limit */
	bool show_mmap_events, show_task_events, show_switch_events, show_lost_events;
};

MUST_CHECK struct error *script_print(struct session *session, const struct script_options *options,
				      struct output *output);
