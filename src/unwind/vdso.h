/*
 * Steps out of a vdso that is not at hand, as is usual for another machine's recording. They rest
 * on one fact: the vdso calls nothing outside itself.
 */
#pragma once

#include "unwind/registers.h"
#include "unwind/stack.h"

static inline bool site_lacks_vdso(const struct site *site)
{
	return site->source == RULE_NO_CODE && site->lacks_binary;
}

/* Other code returns into the vdso only from a signal handler. False leaves `state` as it was. */
bool vdso_leave_signal_frame(struct stack *stack, const struct process_view *view,
			     struct frame_state *state, struct stack_copy *copy);

enum vdso_caller {
	VDSO_CALLER_NOT_IN_LINK, /* only the frame pointer can tell */
	VDSO_CALLER_ALONE, /* `state` has its pc, but the size of the vdso's frame is unknown */
	VDSO_CALLER_WITH_FRAME,
};

/* For an instruction of `vdso` that was interrupted: a link that leads out is its caller's. */
enum vdso_caller vdso_leave_by_link(struct stack *stack, const struct process_view *view,
				    const struct binary *vdso, struct frame_state *state,
				    struct stack_copy *copy);
