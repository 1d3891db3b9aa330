#include "arch/landmarks.h"

static bool matches(const struct code_pattern *pattern, struct cursor bytes)
{
	for (size_t i = 0; i < pattern->length; i++)
		if (cursor_sized(&bytes, pattern->unit) != pattern->numbers[i] || bytes.overrun)
			return false;
	return true;
}

void signal_frame_rule(const struct arch *arch, const struct signal_return *known, bool big_endian,
		       struct unwind_rule *rule)
{
	const struct unwinding *unwinding = arch->unwinding;
	const struct signal_context *context = &unwinding->signal_context;
	const u8 *positions = context->positions ? context->positions : unwinding->sample_bit;
	s32 first = known->registers + (big_endian ? context->stride - arch->word_size : 0);

	*rule = (struct unwind_rule){{unwinding->stack_slot, EQUALS_CFA}, RESUME_SLOT, true};
	for (u8 slot = 0; slot < unwinding->slot_count; slot++)
		if (slot >= context->slot_count || positions[slot] == NO_SLOT)
			rule_add(rule, slot, NOT_SAVED, 0);
		else
			rule_add(rule, slot, SAVED_AT_CFA,
				 first + positions[slot] * context->stride);
	rule_add(rule, RESUME_SLOT, SAVED_AT_CFA, first + context->pc * context->stride);
}

/* `done` bytes of it lie before `pc`. */
static bool find_signal_return(const struct arch *arch, const struct code *code, u64 pc,
			       unsigned done, struct unwind_rule *rule)
{
	for (const struct signal_return *known = arch->unwinding->signal_returns;
	     known->code.length; known++)
		if (done <= known->code.length * known->code.unit &&
		    matches(&known->code, code_at(arch, code, pc - done))) {
			signal_frame_rule(arch, known, code->big_endian, rule);
			return true;
		}
	return false;
}

bool signal_return_rule(const struct arch *arch, const struct code *code, u64 pc,
			struct unwind_rule *rule)
{
	return find_signal_return(arch, code, pc, 0, rule);
}

/* The nearest start wins, since what comes before it may have moved the stack pointer. */
bool begun_signal_return_rule(const struct arch *arch, const struct code *code, u64 pc,
			      struct unwind_rule *rule)
{
	u8 step = arch->instructions->alignment;

	for (unsigned done = step; done <= LONGEST_PATTERN; done += step)
		if (find_signal_return(arch, code, pc, done, rule))
			return true;
	return false;
}

bool ends_thread(const struct arch *arch, const struct code *code, u64 return_address)
{
	enum { MOST_STEPS = 3 }; /* to restore a global pointer and pass the result on */
	const struct code_pattern *exits = arch->unwinding->thread_exits;
	struct instruction next;
	u64 address = return_address;

	if (!exits || !decode_call_before(arch, code, return_address, &next) || next.direct)
		return false;
	for (size_t step = 0; step < MOST_STEPS; step++, address += next.size) {
		for (const struct code_pattern *exit = exits; exit->length; exit++)
			if (matches(exit, code_at(arch, code, address)))
				return true;
		if (!instruction_decode(arch, code, address, &next) || next.flow != FLOW_ON)
			break;
	}
	return false;
}
