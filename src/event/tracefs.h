/* This machine's tracepoints. $TRACEFS_PATH stands in for the mount point, as in perf. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* Where tracefs is mounted; NULL if nowhere. */
const char *tracefs_root(void);

typedef struct error *tracepoint_visitor(void *context, const char *system, const char *event,
					 u64 id);

/* Visits those that match two shell patterns, by name. It is an error if none can be read. */
MUST_CHECK struct error *tracefs_each(struct arena *arena, const char *systems, const char *events,
				      tracepoint_visitor *visit, void *context);
