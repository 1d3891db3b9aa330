/* Follows a sample's user registers through its copy of the stack. */
#pragma once

#include "unwind/registers.h"
#include "unwind/stack.h"

/* Adds the frames from `state` outwards, and says why they end. */
enum stack_ending unwind(struct stack *stack, const struct process_view *view,
			 struct frame_state *state, struct stack_copy *copy);
