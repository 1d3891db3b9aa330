/* Puts right what the kernel's frame-pointer walk gets wrong about the innermost function. */
#pragma once

#include "unwind/stack.h"

/* What to do to the callers of a chain's first user address. */
struct mending {
	u64 missing_caller; /* goes before them; 0: none */
	size_t stale;	    /* which of them, from 1, to leave out; 0: none */
};

struct mending mend_chain(struct stack *stack, const struct process_view *view,
			  const struct sample *sample, u64 first_address);
