/* Tracepoints as Perfetto's FtraceEvent messages. */
#pragma once

#include "profile/profile.h"

enum { MAX_TYPED_FIELDS = 7 };

/* How to write one event's samples. */
struct ftrace_plan {
	const struct ftrace_message *message; /* NULL: Perfetto gets names and values */
	const struct trace_field *fields[MAX_TYPED_FIELDS];
};

struct ftrace_plan ftrace_plan_for(const struct trace_format *format);
/* Whether the sample is a sched_switch, and between which threads. */
bool ftrace_is_switch(const struct ftrace_plan *plan, const struct timed_sample *sample, u64 *from,
		      u64 *to);
/*
 * Appends the content of an FtraceEventBundle. `is_open_ended` is for a switch to a thread whose
 * leaving the CPU is not recorded: that thread gets no slice.
 */
void ftrace_put(struct text *out, const struct ftrace_plan *plan, const struct timed_sample *sample,
		bool is_open_ended);
