#include "unwind/vdso.h"

#include "arch/landmarks.h"

/* A kernel has up to two layouts. The wrong one holds no code address and stack pointer. */
bool vdso_leave_signal_frame(struct stack *stack, const struct process_view *view,
			     struct frame_state *state, struct stack_copy *copy)
{
	const struct unwinding *unwinding = view->arch->unwinding;
	u64 top = state->slots[unwinding->stack_slot];

	for (const struct signal_return *known = unwinding->signal_returns; known->code.length;
	     known++) {
		struct frame_state resumed = *state;
		struct unwind_rule rule;

		signal_frame_rule(view->arch, known, copy->big_endian, &rule);
		if (!frame_state_step(&resumed, copy, &rule))
			continue;

		u64 size = resumed.slots[unwinding->stack_slot] - top;
		const struct site *site = stack_site(stack, view, resumed.pc, true);

		if (size > known->registers && size < LARGEST_COPY && site && site->may_be_code) {
			*state = resumed;
			return true;
		}
	}
	return false;
}

/* Where a rule leads, or 0. */
static u64 pc_after(struct frame_state state, struct stack_copy copy,
		    const struct unwind_rule *rule)
{
	return frame_state_step(&state, &copy, rule) ? state.pc : 0;
}

enum vdso_caller vdso_leave_by_link(struct stack *stack, const struct process_view *view,
				    const struct binary *vdso, struct frame_state *state,
				    struct stack_copy *copy)
{
	const struct unwinding *unwinding = view->arch->unwinding;
	const struct unwind_rule no_frame = {
		{unwinding->stack_slot, EQUALS_CFA, unwinding->cfa_bias}, unwinding->link_slot};
	u64 linked = unwinding->vdso_links_frames
			     ? pc_after(*state, *copy, unwinding->frame_pointer_rule)
			     : 0;
	struct frame_state caller = *state;

	if (!frame_state_step(&caller, copy, &no_frame) || caller.pc == linked)
		return VDSO_CALLER_NOT_IN_LINK;

	struct site *site = stack_site(stack, view, caller.pc, false);

	if (!site || site->binary == vdso || site_follows_call(site) != FOLLOWS_CALL)
		return VDSO_CALLER_NOT_IN_LINK;
	*state = caller;
	/* The vdso made no frame if the caller's rule and frame pointer agree on the next. */
	return linked && site->rule_count && pc_after(caller, *copy, site->rules[0]) == linked
		       ? VDSO_CALLER_WITH_FRAME
		       : VDSO_CALLER_ALONE;
}
