/* The DWARF expressions that unwind tables use, as for realigned stacks and signal frames. */
#pragma once

#include "unwind/registers.h"

/* The expression's length is at `offset` in `table`. `first`, if given, is pushed to begin with. */
bool expression_evaluate(struct bytes table, s32 offset, const struct frame_state *state,
			 struct stack_copy *copy, const u64 *first, u64 *result);
