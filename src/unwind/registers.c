#include "unwind/registers.h"

#include "unwind/expression.h"

bool sample_register(const struct registers *registers, unsigned bit, u64 *value)
{
	if (bit >= 64 || !(registers->mask & BIT(bit)))
		return false;
	*value = words_at(&registers->values,
			  (size_t)__builtin_popcountll(registers->mask & (BIT(bit) - 1)));
	return true;
}

bool frame_state_from_sample(struct frame_state *state, struct stack_copy *copy,
			     const struct arch *arch, const struct sample *sample, bool big_endian)
{
	const struct registers *registers = &sample->user_registers;
	const struct unwinding *unwinding = arch->unwinding;
	u64 word_mask = arch->word_size == 4 ? UINT32_MAX : UINT64_MAX, by_bit[64];
	size_t index = 0;

	for (u64 bits = registers->mask; bits; bits &= bits - 1)
		by_bit[__builtin_ctzll(bits)] = words_at(&registers->values, index++) & word_mask;
	state->known = 0;
	for (unsigned slot = 0; slot < unwinding->slot_count; slot++) {
		u8 bit = unwinding->sample_bit[slot];

		if (bit < 64 && registers->mask & BIT(bit)) {
			state->slots[slot] = by_bit[bit];
			state->known |= BIT(slot);
		}
	}
	if (!sample_register(registers, unwinding->pc_bit, &state->pc) ||
	    !(state->known & BIT(unwinding->stack_slot)))
		return false;
	state->pc &= word_mask;
	state->interrupted = true;
	*copy = (struct stack_copy){arch, sample->user_stack, state->slots[unwinding->stack_slot],
				    big_endian, word_mask};
	return true;
}

static inline bool slot_value(const struct frame_state *state, u32 slot, u64 *value)
{
	if (slot > RESUME_SLOT || !(state->known & BIT(slot)))
		return false;
	*value = state->slots[slot];
	return true;
}

static inline bool read_word(struct stack_copy *copy, u64 address, u64 *value)
{
	return stack_copy_read(copy, address & copy->word_mask, copy->arch->word_size, value);
}

static bool find_cfa(const struct frame_state *state, struct stack_copy *copy,
		     const struct unwind_rule *rule, u64 *cfa)
{
	if (unlikely(rule->cfa.how == EQUALS_EXPRESSION))
		return expression_evaluate(rule->table, rule->cfa.value, state, copy, NULL, cfa);
	if (!slot_value(state, rule->cfa.slot, cfa))
		return false;
	*cfa += (u64)(s64)rule->cfa.value;
	return rule->cfa.how == EQUALS_CFA || read_word(copy, *cfa, cfa);
}

static inline bool recover(const struct frame_state *state, struct stack_copy *copy,
			   const struct unwind_rule *rule, struct saved_register saved, u64 cfa,
			   u64 *value)
{
	u64 address = cfa + (u64)(s64)saved.value;

	if (unlikely(saved.how != SAVED_AT_CFA)) {
		if (saved.how == EQUALS_CFA)
			*value = address & copy->word_mask;
		if (saved.how == EQUALS_CFA || saved.how == NOT_SAVED)
			return saved.how == EQUALS_CFA;
		if (saved.how == SAVED_IN_SLOT)
			return slot_value(state, (u32)saved.value, value);
		if (!expression_evaluate(rule->table, saved.value, state, copy, &cfa, &address))
			return false;
		*value = address;
		if (saved.how == EQUALS_EXPRESSION)
			return true;
	}
	/* Tables go on naming a register's place after an epilogue has popped it from there. */
	if (unlikely(address < copy->address) && state->interrupted)
		return slot_value(state, saved.slot, value);
	return read_word(copy, address, value);
}

bool frame_state_step(struct frame_state *state, struct stack_copy *copy,
		      const struct unwind_rule *rule)
{
	const struct unwinding *unwinding = copy->arch->unwinding;
	u64 values[UNWIND_SLOTS + 1], recovered = 0, listed = 0, cfa;
	u64 *stack_pointer = &state->slots[unwinding->stack_slot],
	    old_stack_pointer = *stack_pointer;

	if (!find_cfa(state, copy, rule, &cfa))
		return false;
	for (size_t i = 0; i < rule->count; i++) {
		listed |= BIT(rule->saved[i].slot);
		values[i] = 0;
		if (recover(state, copy, rule, rule->saved[i], cfa, &values[i]))
			recovered |= BIT(rule->saved[i].slot);
	}
	for (size_t i = 0; i < rule->count; i++)
		state->slots[rule->saved[i].slot] = values[i];
	if (!(recovered & BIT(unwinding->stack_slot)))
		*stack_pointer = (cfa - unwinding->cfa_bias) & copy->word_mask;
	state->known = (state->known & ~listed) | recovered | BIT(unwinding->stack_slot);
	if (!slot_value(state, rule->return_slot, &state->pc))
		return false;
	state->pc = plain_address(copy->arch, state->pc);
	state->interrupted = rule->signal_frame;
	if (rule->signal_frame)
		return true;
	/* The call has overwritten what the caller had there. */
	state->known &= ~BIT(rule->return_slot);
	return *stack_pointer >= old_stack_pointer;
}
