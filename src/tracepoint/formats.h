/* The set of formats from within. A kernel has thousands, so each is parsed when first used. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/table.h"
#include "tracepoint/field.h"

struct trace_formats {
	struct trace_target target;
	struct table by_id;
	struct table strings; /* address -> struct bytes */
	pthread_mutex_t lock; /* over the arena, once formats are in use */
	struct arena arena;
};

struct trace_format_state {
	struct trace_formats *set;
	struct bytes text;
	_Atomic(const struct trace_fields *) fields;
	_Atomic(const struct program *) program;
};

/* NULL when memory runs out. */
const struct trace_fields *format_fields(const struct trace_format *format);
/* The constant string at a kernel address; NULL if the recording lacks it. */
const struct bytes *formats_string(const struct trace_formats *formats, u64 address);
