/* From what a sample recorded of its callers to frames. */
#pragma once

#include "machine/locator.h"

/* A zeroed stack is ready, and serves one sample after another. */
struct stack {
	VECTOR(struct frame) frames; /* the innermost first */
};

/* Whether the event's samples tell of their callers. */
static inline bool event_has_stacks(const struct event *event)
{
	return event->attr.sample_type & SAMPLE_CALLCHAIN;
}

/* Keeps the innermost `limit` frames. A sample may have none. */
MUST_CHECK struct error *stack_build(struct stack *stack, struct locator *locator,
				     const struct thread *thread, const struct record *record,
				     size_t limit);
void stack_free(struct stack *stack);
