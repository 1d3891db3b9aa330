/*
 * There are two ways to learn a frame's layout: to walk on to the function's return and see what it
 * takes off the stack, or to walk from the function's start and see what it put there. The first
 * needs no symbol, and the second no return.
 */
#include "arch/guess.h"

#include "arch/walk.h"

enum {
	MOST_STEPS = 8192,
	FARTHEST_START = 8192, /* bytes before the place, when no symbol tells */
	PROLOGUE_GAP = 64,     /* bytes between two of a prologue's steps */
};

enum certainty { NOT_FOUND, PLAUSIBLE, FOUND };

struct search {
	struct walk walk; /* first, so that `arrive` finds the rest */
	const struct uncovered *place;
	struct unwind_rule *rule;
	enum certainty certainty;
};

/* Where calls push the return address, it is recovered into the last slot. */
static u8 return_slot_of(const struct unwinding *unwinding)
{
	return unwinding->link_slot == NO_SLOT ? unwinding->slot_count - 1 : unwinding->link_slot;
}

static bool settle(struct search *search, const struct unwind_rule *rule, enum certainty certainty)
{
	if (certainty > search->certainty) {
		*search->rule = *rule;
		search->certainty = certainty;
	}
	return certainty == FOUND;
}

/* The caller's registers are those of `state`, in which the function has just returned. */
static bool rule_after_return(const struct unwinding *unwinding, const struct walk_state *state,
			      u8 return_slot, struct unwind_rule *rule)
{
	struct value top = state->slots[unwinding->stack_slot], link = state->slots[return_slot];
	s32 cfa = top.offset + unwinding->cfa_bias;

	if (top.kind == VALUE_UNKNOWN || top.base == NO_SLOT || link.kind == VALUE_UNKNOWN ||
	    link.base == NO_SLOT || (link.kind == VALUE_SUM ? link.offset : link.base != top.base))
		return false;
	if (values_equal(state->top_at_call, (struct value){VALUE_SUM, link.base, link.offset}))
		return false;
	*rule = (struct unwind_rule){{top.base, EQUALS_CFA, cfa}, return_slot};
	for (u8 slot = 0; slot < unwinding->slot_count; slot++) {
		struct value value = state->slots[slot];

		if (value.kind == VALUE_LOADED && value.base == top.base)
			rule_add(rule, slot, SAVED_AT_CFA, value.offset - cfa);
		else if (slot == unwinding->stack_slot || values_equal(value, first_value_of(slot)))
			continue;
		else if (value.base != NO_SLOT && values_equal(value, first_value_of(value.base)))
			rule_add(rule, slot, SAVED_IN_SLOT, value.base);
		else
			rule_add(rule, slot, NOT_SAVED, 0);
	}
	return true;
}

/* An indirect jump is a tail call or a switch. Only an epilogue before it tells which. */
static bool arrive_at_exit(struct walk *walk, const struct walk_state *state,
			   const struct instruction *last)
{
	const struct unwinding *unwinding = walk->arch->unwinding;
	struct search *search = (struct search *)walk;
	u8 slot = return_slot_of(unwinding);
	struct walk_state after = *state;
	struct value *top = &after.slots[unwinding->stack_slot];
	struct unwind_rule rule;

	if (!last)
		return false;
	if (last->flow == FLOW_RETURN)
		return rule_after_return(unwinding, state, last->return_slot, &rule) &&
		       settle(search, &rule, FOUND);

	bool after_epilogue = top->base != unwinding->stack_slot || top->offset > 0;

	if (unwinding->link_slot == NO_SLOT) {
		after.slots[slot] = walk_load(state, *top);
		top->offset += walk->arch->word_size;
	}
	return rule_after_return(unwinding, &after, slot, &rule) &&
	       settle(search, &rule, after_epilogue ? FOUND : PLAUSIBLE);
}

static enum certainty walk_to_return(const struct uncovered *place, struct unwind_rule *rule)
{
	struct search search = {
		{place->arch, place->code, 0, arrive_at_exit, MOST_STEPS}, place, rule};
	struct walk_state state;

	walk_state_init(&state);
	/* After a call that never returns, this keeps the next function from being taken for ours.
	 */
	if (!place->interrupted)
		walk_over_call(place->arch, &state);
	walk_from(&search.walk, place->pc, &state);
	return search.certainty;
}

/*
 * The slot that is a known distance from the stack pointer of the function's start, or NO_SLOT. A
 * frame pointer that links its frame comes first: a walk cannot count what a loop pushes.
 */
static u8 frame_base(const struct unwinding *unwinding, const struct walk_state *state)
{
	u64 candidates = BIT(unwinding->stack_slot);
	u8 link = frame_pointer_slot(unwinding);

	if (state->slots[link].base == unwinding->stack_slot &&
	    values_equal(walk_load(state, state->slots[link]), first_value_of(link)))
		return link;
	if (state->slots[unwinding->stack_slot].kind != VALUE_SUM)
		candidates = unwinding->frame_slots;
	for (; candidates; candidates &= candidates - 1) {
		u8 slot = (u8)__builtin_ctzll(candidates);

		if (state->slots[slot].kind == VALUE_SUM &&
		    state->slots[slot].base == unwinding->stack_slot)
			return slot;
	}
	return NO_SLOT;
}

/* The caller's registers are those with which the walk to `state` began. */
static bool rule_after_prologue(const struct uncovered *place, const struct walk_state *state,
				struct unwind_rule *rule)
{
	const struct unwinding *unwinding = place->arch->unwinding;
	u8 base = frame_base(unwinding, state), link = return_slot_of(unwinding);
	s32 cfa = unwinding->link_slot == NO_SLOT ? place->arch->word_size : unwinding->cfa_bias;
	u64 listed = BIT(unwinding->stack_slot);

	if (base == NO_SLOT)
		return false;
	*rule = (struct unwind_rule){{base, EQUALS_CFA, cfa - state->slots[base].offset}, link};
	for (size_t i = 0; i < state->store_count; i++) {
		struct store store = state->stores[i];
		u8 slot = store.value.base;

		if (slot < unwinding->slot_count && !(listed & BIT(slot)) &&
		    values_equal(store.value, first_value_of(slot)) &&
		    store.address.base == unwinding->stack_slot) {
			rule_add(rule, slot, SAVED_AT_CFA, store.address.offset - cfa);
			listed |= BIT(slot);
		}
	}
	/*
	 * A caller has built a frame, and so must have what merely looks like a start. The symbol
	 * of a function's cold part fails here.
	 */
	if (!place->function_start || !place->interrupted)
		return listed & BIT(link) && rule->cfa.value > cfa;
	return listed & BIT(link) || values_equal(state->slots[link], first_value_of(link));
}

/* The cases of a switch cannot be reached, but they have the frame that its jump has. */
static bool arrive_at_place(struct walk *walk, const struct walk_state *state,
			    const struct instruction *last)
{
	struct search *search = (struct search *)walk;
	struct unwind_rule rule;

	if (last && (last->flow == FLOW_RETURN || last->address > walk->goal ||
		     values_equal(state->slots[walk->arch->unwinding->stack_slot],
				  first_value_of(walk->arch->unwinding->stack_slot))))
		return false;
	return rule_after_prologue(search->place, state, &rule) &&
	       settle(search, &rule, last ? PLAUSIBLE : FOUND);
}

static enum certainty walk_to_place(const struct uncovered *place, u64 start, size_t *steps_left,
				    struct unwind_rule *rule)
{
	const struct unwinding *unwinding = place->arch->unwinding;
	struct search search = {
		{place->arch, place->code, place->pc, arrive_at_place, *steps_left}, place, rule};
	struct walk_state state;

	walk_state_init(&state);
	if (unwinding->link_slot == NO_SLOT)
		walk_store(&state, first_value_of(unwinding->stack_slot),
			   first_value_of(return_slot_of(unwinding)));
	walk_from(&search.walk, start, &state);
	*steps_left = search.walk.steps_left;
	return search.certainty;
}

/* It makes room on the stack, or takes the return address out of the link register. */
static bool may_begin_prologue(const struct uncovered *place, u64 address)
{
	const struct unwinding *unwinding = place->arch->unwinding;
	struct instruction first;

	if (!instruction_decode(place->arch, place->code, address, &first))
		return false;
	for (const struct effect *it = first.effects; it < first.effects + first.effect_count; it++)
		if ((it->kind == EFFECT_STORE ? it->slot : it->base) == unwinding->link_slot ||
		    (it->kind == EFFECT_SET && it->slot == unwinding->stack_slot && it->offset < 0))
			return true;
	return false;
}

static bool runs_straight(const struct uncovered *place, u64 from, u64 to)
{
	struct instruction next;

	while (from < to && instruction_decode(place->arch, place->code, from, &next) &&
	       (next.flow == FLOW_ON || next.skipped))
		from += next.size;
	return from == to;
}

/* The nearest prologue that leads to the place, with all of its steps. */
static enum certainty search_prologue(const struct uncovered *place, struct unwind_rule *rule)
{
	u8 alignment = place->arch->instructions->alignment;
	size_t steps_left = 4 * MOST_STEPS;
	enum certainty best = NOT_FOUND;
	u64 found = 0, reach = FARTHEST_START;

	for (u64 back = alignment; back <= reach && steps_left; back += alignment) {
		u64 start = place->pc - back;
		struct unwind_rule candidate;

		if (!may_begin_prologue(place, start) ||
		    (best && !runs_straight(place, start, found)))
			continue;

		enum certainty certainty = walk_to_place(place, start, &steps_left, &candidate);

		if (certainty && certainty >= best) {
			*rule = candidate;
			best = certainty;
			found = start;
			reach = back + PROLOGUE_GAP;
		}
	}
	return best;
}

static enum certainty walk_from_start(const struct uncovered *place, struct unwind_rule *rule)
{
	u64 mode = place->pc & place->arch->has_mode_bit;
	size_t steps_left = MOST_STEPS;

	if (place->function_start)
		return walk_to_place(place, place->function_start | mode, &steps_left, rule);
	/* Where instructions begin at any byte, a prologue cannot be told when reading backwards.
	 */
	return place->arch->instructions->alignment > 1 ? search_prologue(place, rule) : NOT_FOUND;
}

/* Where calls push, a callee may pop its arguments, which a walk does not see. A link is surer. */
static bool is_linked_caller(const struct uncovered *place, struct unwind_rule *rule)
{
	const struct unwinding *unwinding = place->arch->unwinding;

	return unwinding->link_slot == NO_SLOT && !place->interrupted &&
	       walk_from_start(place, rule) && rule->cfa.slot == frame_pointer_slot(unwinding);
}

bool guess_rule(struct uncovered place, struct unwind_rule *rule)
{
	const struct instruction_set *set = place.arch->instructions;
	const struct unwind_rule *linked = place.arch->unwinding->frame_pointer_rule;
	struct unwind_rule from_start;

	if (place.interrupted && set->guess_mode)
		place.pc |= set->guess_mode(place.code, place.pc);
	if (is_linked_caller(&place, rule))
		return true;

	enum certainty ahead = walk_to_return(&place, rule);

	if (ahead == FOUND)
		return true;

	enum certainty behind = walk_from_start(&place, &from_start);

	if (behind && (behind > ahead || place.function_start)) {
		*rule = from_start;
		return true;
	}
	/* A jump with nothing before it, as in a stub. */
	if (ahead && place.interrupted)
		return true;
	if (linked)
		*rule = *linked;
	return linked;
}
