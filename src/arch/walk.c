#include "arch/walk.h"

#include <stdlib.h>

/* No frame is larger, and sums of two such offsets do not overflow. */
enum { LARGEST_OFFSET = 1 << 28 };

static const struct value unknown = {VALUE_UNKNOWN};

void walk_state_init(struct walk_state *state)
{
	for (size_t slot = 0; slot < COUNT_OF(state->slots); slot++)
		state->slots[slot] = first_value_of((u8)slot);
	state->store_count = 0;
	state->has_called = false;
	state->top_at_call = unknown;
}

static struct value value_of(const struct walk_state *state, u8 slot)
{
	return slot == NO_SLOT ? first_value_of(NO_SLOT) : state->slots[slot];
}

static struct value sum(struct value a, struct value b)
{
	s64 offset = (s64)a.offset + b.offset;

	if (values_equal(a, first_value_of(NO_SLOT)))
		return b.kind == VALUE_SUM && llabs(offset) > LARGEST_OFFSET ? unknown : b;
	if (values_equal(b, first_value_of(NO_SLOT)))
		return a;
	if (a.kind != VALUE_SUM || b.kind != VALUE_SUM ||
	    (a.base != NO_SLOT && b.base != NO_SLOT) || llabs(offset) > LARGEST_OFFSET)
		return unknown;
	return (struct value){VALUE_SUM, MIN(a.base, b.base), (s32)offset};
}

static size_t find_store(const struct walk_state *state, struct value address)
{
	size_t i = 0;

	while (i < state->store_count && !values_equal(state->stores[i].address, address))
		i++;
	return i;
}

struct value walk_load(const struct walk_state *state, struct value address)
{
	size_t i = find_store(state, address);

	if (address.kind != VALUE_SUM)
		return unknown;
	return i < state->store_count ? state->stores[i].value
				      : (struct value){VALUE_LOADED, address.base, address.offset};
}

void walk_store(struct walk_state *state, struct value address, struct value value)
{
	size_t i = find_store(state, address);

	if (address.kind != VALUE_SUM || i == MOST_STORES)
		return;
	state->stores[i] = (struct store){address, value};
	state->store_count = MAX(state->store_count, i + 1);
}

void walk_over_call(const struct arch *arch, struct walk_state *state)
{
	const struct unwinding *unwinding = arch->unwinding;

	state->has_called = true;
	if (unwinding->link_slot != NO_SLOT)
		state->slots[unwinding->link_slot] = unknown;
	else if (state->top_at_call.kind == VALUE_UNKNOWN)
		state->top_at_call = state->slots[unwinding->stack_slot];
}

static void apply(const struct arch *arch, struct walk_state *state, struct effect effect)
{
	struct value result = sum(sum(value_of(state, effect.base), value_of(state, effect.index)),
				  (struct value){VALUE_SUM, NO_SLOT, effect.offset});

	if (effect.kind == EFFECT_STORE) {
		if (result.base == state->slots[arch->unwinding->stack_slot].base)
			walk_store(state, result, value_of(state, effect.slot));
	} else if (effect.slot != NO_SLOT) {
		if (effect.kind == EFFECT_LOAD)
			result = walk_load(state, result);
		state->slots[effect.slot] = effect.kind == EFFECT_SPOIL ? unknown : result;
	}
}

static void apply_all(const struct arch *arch, struct walk_state *state,
		      const struct instruction *instruction)
{
	for (size_t i = 0; i < instruction->effect_count; i++)
		apply(arch, state, instruction->effects[i]);
}

static void execute(const struct walk *walk, struct walk_state *state,
		    const struct instruction *instruction)
{
	struct instruction delayed;

	apply_all(walk->arch, state, instruction);
	if (instruction->delay &&
	    instruction_decode(walk->arch, walk->code, instruction->address + instruction->size,
			       &delayed))
		apply_all(walk->arch, state, &delayed);
	if (instruction->flow == FLOW_CALL)
		walk_over_call(walk->arch, state);
}

/*
 * A call that never returns may be followed by another function. That gives itself away by making
 * a frame while the link register holds no return address.
 */
static bool has_strayed(const struct arch *arch, const struct walk_state *state,
			struct value old_top)
{
	const struct unwinding *unwinding = arch->unwinding;
	struct value top = state->slots[unwinding->stack_slot];

	return unwinding->link_slot != NO_SLOT && state->has_called &&
	       state->slots[unwinding->link_slot].kind == VALUE_UNKNOWN && top.kind == VALUE_SUM &&
	       top.base == old_top.base && top.offset < old_top.offset;
}

static bool is_new_label(struct walk *walk, u64 address)
{
	for (size_t i = 0; i < walk->label_count; i++)
		if (walk->labels[i] == address)
			return false;
	if (walk->label_count == MOST_LABELS)
		return false;
	walk->labels[walk->label_count++] = address;
	return true;
}

bool walk_from(struct walk *walk, u64 address, const struct walk_state *first_state)
{
	struct walk_state state = *first_state;
	struct instruction next;

	if (!is_new_label(walk, address))
		return false;
	while (address != walk->goal) {
		if (!walk->steps_left ||
		    !instruction_decode(walk->arch, walk->code, address, &next))
			return false;
		walk->steps_left--;
		if (next.skipped && walk_from(walk, address + next.skipped, &state))
			return true;

		struct value top = state.slots[walk->arch->unwinding->stack_slot];

		execute(walk, &state, &next);
		if (next.flow == FLOW_TRAP || has_strayed(walk->arch, &state, top))
			return false;
		if (next.flow == FLOW_JUMP && next.direct)
			return walk_from(walk, next.target, &state);
		if (next.flow == FLOW_JUMP || next.flow == FLOW_RETURN)
			return walk->arrive(walk, &state, &next);
		address += next.size + next.delay;
	}
	return walk->arrive(walk, &state, NULL);
}
