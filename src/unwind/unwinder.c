#include "unwind/unwinder.h"

#include "unwind/vdso.h"

/* A copy has at most 64 KiB. Steps that take no stack are rare, so many of them mean a loop. */
enum { MOST_FRAMES = 16384, MOST_STEPS_IN_PLACE = 3 };

struct unwinder {
	struct stack *stack;
	const struct process_view *view;
	struct frame_state *state;
	struct stack_copy *copy;
	struct site *site;	     /* of the state's pc */
	const struct binary *callee; /* of the frame before it */
	bool frame_unknown;	     /* of the state, only the pc is right */
	/* So many frames are certain. The rest hang on a return address yet to be checked. */
	size_t proven;
	u64 shortcuts_from; /* up to this stack pointer they have been tried */
	enum stack_ending ending;
};

static bool stop(struct unwinder *self, enum stack_ending ending)
{
	self->ending = ending;
	return false;
}

static bool stop_for_want_of_rule(struct unwinder *self)
{
	return stop(self, self->copy->too_short ? ENDS_COPY_TOO_SMALL : ENDS_NO_TABLE);
}

static struct site *site_of(struct unwinder *self, const struct frame_state *state)
{
	return stack_site(self->stack, self->view, state->pc, state->interrupted);
}

static bool follow_table(struct unwinder *self)
{
	const struct unwind_rule *rule = self->site->rules[0];

	if (rule->outermost)
		return stop(self, ENDS_WHOLE);
	if (!frame_state_step(self->state, self->copy, rule))
		return stop_for_want_of_rule(self);
	/* Where no table marks a thread's first function, its caller's address is 0. */
	if (!self->state->pc)
		return stop(self, ENDS_WHOLE);
	self->site = site_of(self, self->state);
	return (self->site && self->site->may_be_code) || stop_for_want_of_rule(self);
}

/*
 * Generated code cannot be looked at, so a guess that leads there stays unproven until the frames
 * beyond it arrive at an address that does follow a call.
 */
static bool try_guess(struct unwinder *self, const struct unwind_rule *rule)
{
	struct frame_state caller = *self->state;

	if (!rule || !frame_state_step(&caller, self->copy, rule))
		return false;

	struct site *site = site_of(self, &caller);

	if (!site)
		return false;
	if (site->source == RULE_NO_BINARY && site->may_be_code)
		return stop(self, ENDS_BINARY_MISSING);
	if (site->source != RULE_NO_CODE && site_follows_call(site) != FOLLOWS_CALL)
		return false;
	*self->state = caller;
	self->site = site;
	return true;
}

static bool follow_guesses(struct unwinder *self)
{
	const struct unwinding *unwinding = self->view->arch->unwinding;
	const struct site *site = self->site;

	for (size_t i = 0; i < site->rule_count; i++) {
		if (site->rules[i]->outermost)
			return stop(self, ENDS_WHOLE);
		if (try_guess(self, site->rules[i]))
			return true;
	}
	if (site->source == RULE_NO_CODE && (!site->lacks_binary || unwinding->vdso_links_frames) &&
	    try_guess(self, unwinding->frame_pointer_rule))
		return true;
	if (site->lacks_binary || self->ending == ENDS_BINARY_MISSING)
		return stop(self, ENDS_BINARY_MISSING);
	return stop_for_want_of_rule(self);
}

static bool leave_missing_vdso(struct unwinder *self)
{
	const struct binary *vdso = self->site->binary;

	if (self->state->interrupted) {
		enum vdso_caller caller =
			vdso_leave_by_link(self->stack, self->view, vdso, self->state, self->copy);

		if (caller == VDSO_CALLER_NOT_IN_LINK)
			return follow_guesses(self);
		self->frame_unknown = caller == VDSO_CALLER_ALONE;
	} else if (self->callee == vdso) {
		return follow_guesses(self);
	} else if (!vdso_leave_signal_frame(self->stack, self->view, self->state, self->copy)) {
		return stop(self, ENDS_BINARY_MISSING);
	}
	self->site = site_of(self, self->state);
	return self->site;
}

/* A signal handler may have a stack of its own. */
static bool is_on_other_stack(const struct unwinder *self)
{
	u64 stack_pointer = self->state->slots[self->view->arch->unwinding->stack_slot];

	return self->site->source == RULE_OTHER_STACK ||
	       (self->state->interrupted && stack_pointer - self->copy->address > LARGEST_COPY);
}

static bool step(struct unwinder *self)
{
	self->copy->too_short = false;
	self->ending = ENDS_UNTOLD;
	if (self->site->source == RULE_NO_BINARY || self->frame_unknown)
		return stop(self, ENDS_BINARY_MISSING);
	if (is_on_other_stack(self))
		return stop(self, ENDS_OTHER_STACK);
	if (site_lacks_vdso(self->site))
		return leave_missing_vdso(self);
	return self->site->source == RULE_FROM_TABLE ? follow_table(self) : follow_guesses(self);
}

static void add_frame(struct unwinder *self, const struct site *site, u64 pc)
{
	stack_add(self->stack, self->view->locator, &site->frame, pc - site->step_back);
}

/*
 * Goes on through plain callers, minding only the stack pointer, the frame pointer and the pc. True
 * if that arrives at the outermost frame or the end of the copy, as it mostly does. Otherwise it
 * leaves no trace, and the frames must be taken in full, with all their registers.
 */
static bool take_shortcuts(struct unwinder *self)
{
	const struct arch *arch = self->view->arch;
	struct stack *stack = self->stack;
	struct stack_copy copy = *self->copy;
	const struct space *space = self->view->space;
	struct site *site = self->site;
	u8 slot = frame_pointer_slot(arch->unwinding);
	u64 stack_pointer = self->state->slots[arch->unwinding->stack_slot];
	u64 frame_pointer = self->state->known & BIT(slot) ? self->state->slots[slot] : 0, pc;
	size_t start = stack->frames.count;

	copy.too_short = false;
	while (site && site->shortcut.applies) {
		const struct shortcut *shortcut = &site->shortcut;
		u64 cfa = (shortcut->by_frame_pointer ? frame_pointer : stack_pointer) +
			  (u64)(s64)shortcut->cfa;
		u64 saved;

		if (cfa <= stack_pointer)
			break;
		if (!stack_copy_read(&copy, cfa + (u64)(s64)shortcut->return_address,
				     arch->word_size, &pc)) {
			if (copy.too_short)
				return !stop(self, ENDS_COPY_TOO_SMALL);
			break;
		}
		if (!stack_copy_read(&copy,
				     cfa + (u64)(s64)(shortcut->saves_frame_pointer
							      ? shortcut->frame_pointer
							      : shortcut->return_address),
				     arch->word_size, &saved))
			break;
		frame_pointer = shortcut->saves_frame_pointer ? saved : frame_pointer;
		stack_pointer = cfa;
		pc = plain_address(arch, pc);

		struct recent_site *caller = &site->last_caller;

		if (unlikely(caller->address != pc || caller->space != space || !space))
			*caller = (struct recent_site){space, pc,
						       stack_site(stack, self->view, pc, false)};
		site = caller->site;
		if (!site || !site->may_be_code)
			break;
		add_frame(self, site, pc);
		if (!site->shortcut.applies && site->source == RULE_FROM_TABLE &&
		    site->rules[0]->outermost)
			return !stop(self, ENDS_WHOLE);
	}
	self->shortcuts_from = stack_pointer;
	stack->frames.count = start;
	return false;
}

enum stack_ending unwind(struct stack *stack, const struct process_view *view,
			 struct frame_state *state, struct stack_copy *copy)
{
	struct unwinder self = {stack, view, state, copy};
	const u64 *stack_pointer = &state->slots[view->arch->unwinding->stack_slot];
	size_t steps = 0, in_place = 0;
	bool certain = true;

	self.site = site_of(&self, state);
	while (self.site) {
		const struct site *site = self.site;
		u64 before = *stack_pointer;

		add_frame(&self, self.site, state->pc);
		if (certain)
			self.proven = stack->frames.count;
		if (certain && stack->frames.count == stack->limit)
			return ENDS_UNTOLD;
		if (self.site->shortcut.applies && before > self.shortcuts_from &&
		    !self.frame_unknown && !is_on_other_stack(&self) && take_shortcuts(&self))
			return self.ending;
		if (!step(&self))
			break;
		self.callee = site->binary;
		certain = site->source == RULE_FROM_TABLE || self.site->source != RULE_NO_CODE;
		in_place = *stack_pointer == before ? in_place + 1 : 0;
		if (++steps == MOST_FRAMES || in_place > MOST_STEPS_IN_PLACE) {
			self.ending = ENDS_NO_TABLE;
			break;
		}
	}
	if (self.site)
		stack->frames.count = self.proven;
	return self.ending;
}
