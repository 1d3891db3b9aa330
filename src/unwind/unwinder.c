#include "unwind/unwinder.h"

/* A copy has at most 64 KiB. Steps that take no stack are rare, so many of them mean a loop. */
enum { MOST_FRAMES = 16384, MOST_STEPS_IN_PLACE = 3 };

struct unwinder {
	struct stack *stack;
	const struct process_view *view;
	struct frame_state *state;
	struct stack_copy *copy;
	struct site *site; /* of the state's pc */
	/* The frames that are certain. Those after them hang on a return address yet to be checked.
	 */
	size_t proven;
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
	const struct site *site = self->site;

	for (size_t i = 0; i < site->rule_count; i++) {
		if (site->rules[i]->outermost)
			return stop(self, ENDS_WHOLE);
		if (try_guess(self, site->rules[i]))
			return true;
	}
	if (site->source == RULE_NO_CODE &&
	    try_guess(self, self->view->arch->unwinding->frame_pointer_rule))
		return true;
	return self->ending == ENDS_BINARY_MISSING ? false : stop_for_want_of_rule(self);
}

static bool step(struct unwinder *self)
{
	self->copy->too_short = false;
	self->ending = ENDS_UNTOLD;
	if (self->site->source == RULE_NO_BINARY)
		return stop(self, ENDS_BINARY_MISSING);
	return self->site->source == RULE_FROM_TABLE ? follow_table(self) : follow_guesses(self);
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
		struct frame frame = self.site->frame;
		bool from_table = self.site->source == RULE_FROM_TABLE;
		u64 before = *stack_pointer;

		frame.address = state->pc - self.site->step_back;
		stack_add(stack, view->locator, frame);
		if (certain)
			self.proven = stack->frames.count;
		if (certain && stack->frames.count == stack->limit)
			return ENDS_UNTOLD;
		if (!step(&self))
			break;
		certain = from_table || self.site->source != RULE_NO_CODE;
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
