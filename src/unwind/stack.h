/* From what a sample recorded of its callers to frames. */
#pragma once

#include "unwind/sites.h"

enum stack_ending {
	ENDS_UNTOLD, /* a recorded chain does not say; or the user's limit was reached */
	ENDS_WHOLE,
	/* The others end early. */
	ENDS_COPY_TOO_SMALL,
	ENDS_BINARY_MISSING,
	ENDS_NO_TABLE,
	ENDS_OTHER_STACK,
	ENDS_CHAIN_LIMIT,
	STACK_ENDINGS,
};

/* A zeroed stack is ready, and serves one sample after another. */
struct stack {
	VECTOR(struct frame) frames; /* the innermost first */
	enum stack_ending ending;
	size_t limit;
	bool out_of_memory;
	struct sites *sites; /* made when first needed */
};

/* Whether the event's samples tell of their callers. */
static inline bool event_has_stacks(const struct event *event)
{
	u64 fields = event->attr.sample_type;

	return fields & SAMPLE_CALLCHAIN ||
	       (fields & SAMPLE_STACK_USER && fields & SAMPLE_REGS_USER);
}

static inline bool stack_is_truncated(const struct stack *stack)
{
	return stack->ending > ENDS_WHOLE;
}

struct stack_request {
	const struct record *record;
	const struct thread *thread;
	const struct thread
		*returning; /* the same when a deferred chain was taken: exec may lie between */
	const struct arch *arch; /* may be NULL */
	size_t limit;		 /* the innermost so many frames are kept */
	bool big_endian;	 /* of stack copies */
};

/* A sample may have no frames. */
MUST_CHECK struct error *stack_build(struct stack *stack, struct locator *locator,
				     const struct stack_request *request);
void stack_free(struct stack *stack);

/* For the files of this folder. */

void stack_add_inlined(struct stack *stack, struct frame frame, u64 address);

/* Adds the frame at `address`, after those of the functions that are inlined there. */
static inline void stack_add(struct stack *stack, const struct locator *locator,
			     const struct frame *frame, u64 address)
{
	if (frame->source && locator->with_inlines) {
		stack_add_inlined(stack, *frame, address);
	} else if (likely(stack->frames.count < stack->limit)) {
		if (likely(VECTOR_PUSH(&stack->frames, *frame)))
			VECTOR_LAST(&stack->frames).address = address;
		else
			stack->out_of_memory = true;
	}
}

/* NULL, and noted, when memory runs out. */
static inline struct site *stack_site(struct stack *stack, const struct process_view *view,
				      u64 address, bool interrupted)
{
	if (unlikely(!stack->sites))
		stack->sites = calloc(1, sizeof(*stack->sites));

	struct site *site =
		stack->sites ? sites_find(stack->sites, view, address, interrupted) : NULL;

	stack->out_of_memory |= !site;
	return site;
}
