/* Conditions on an event's fields, in the syntax of the kernel's event filters. */
#pragma once

#include "tracepoint/tracepoint.h"

struct trace_filter;

/* Bad syntax gives ERROR_USAGE, with the place and the cause. */
MUST_CHECK struct error *trace_filter_parse(const char *text, struct trace_filter **result);
/* Adds a condition that must hold as well. Call it before the first binding. */
MUST_CHECK struct error *trace_filter_narrow(struct trace_filter *filter, const char *text);
void trace_filter_destroy(struct trace_filter *filter);

/* A filter as it applies to one format. It lives as long as the filter. */
struct trace_condition;

/*
 * A comparison with a field that the format lacks is false. One that does not suit the field's
 * type gives ERROR_USAGE. `format` may be NULL: an event without fields. Not thread-safe.
 */
MUST_CHECK struct error *trace_filter_bind(struct trace_filter *filter,
					   const struct trace_format *format,
					   const struct trace_condition **result);
/* A field that no format bound so far has, which is likely mistyped; NULL if there is none. */
const char *trace_filter_unknown_field(const struct trace_filter *filter);

/* What the kernel's filters know of every event. */
struct trace_occurrence {
	struct bytes payload;
	struct bytes comm;
	s32 cpu;
	const struct trace_symbols *symbols; /* for FIELD.function */
};

/* Thread-safe. */
bool trace_condition_holds(const struct trace_condition *condition,
			   const struct trace_occurrence *occurrence);
