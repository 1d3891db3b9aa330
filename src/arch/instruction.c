#include "arch/instruction.h"

#include "arch/arch.h"

struct cursor code_at(const struct arch *arch, const struct code *code, u64 address)
{
	struct cursor cursor =
		cursor_over(code->bytes, code->big_endian && !arch->instructions->little_endian);

	cursor_skip(&cursor, (address & ~(u64)arch->has_mode_bit) - code->address);
	return cursor;
}

bool instruction_decode(const struct arch *arch, const struct code *code, u64 address,
			struct instruction *instruction)
{
	struct cursor bytes = code_at(arch, code, address);
	const u8 *start = bytes.at;

	memset(instruction, 0, offsetof(struct instruction, effects));
	instruction->address = address;
	arch->instructions->decode(&bytes, instruction);
	instruction->size = (u8)(bytes.at - start);
	if (arch->word_size == 4)
		instruction->target = (u32)instruction->target;
	return !bytes.overrun;
}

bool decode_call_before(const struct arch *arch, const struct code *code, u64 return_address,
			struct instruction *call)
{
	const struct instruction_set *set = arch->instructions;

	if ((return_address & ~(u64)arch->has_mode_bit) % set->alignment)
		return false;
	for (unsigned size = set->alignment; size <= set->longest_call; size += set->alignment)
		if (instruction_decode(arch, code, return_address - size, call) &&
		    call->flow == FLOW_CALL && call->size + call->delay == size)
			return true;
	return false;
}

static void add_effect(struct instruction *instruction, struct effect effect)
{
	instruction->effects[instruction->effect_count++] = effect;
}

void does_set(struct instruction *instruction, u8 slot, u8 base, s32 offset)
{
	add_effect(instruction, (struct effect){EFFECT_SET, slot, base, NO_SLOT, offset});
}

void does_add(struct instruction *instruction, u8 slot, u8 base, u8 index)
{
	add_effect(instruction, (struct effect){EFFECT_SET, slot, base, index});
}

void does_spoil(struct instruction *instruction, u8 slot)
{
	add_effect(instruction, (struct effect){EFFECT_SPOIL, slot, NO_SLOT, NO_SLOT});
}

void does_transfer(struct instruction *instruction, bool load, u8 slot, u8 base, s32 offset)
{
	add_effect(instruction,
		   (struct effect){load ? EFFECT_LOAD : EFFECT_STORE, slot, base, NO_SLOT, offset});
}

void does_transfer_many(struct instruction *instruction, bool load, u32 slots, u8 base, s32 offset,
			u8 word_size)
{
	/* The base may be among those that are loaded. */
	does_set(instruction, SCRATCH_SLOT, base, offset);
	for (s32 at = 0; slots; slots &= slots - 1, at += word_size)
		does_transfer(instruction, load, (u8)__builtin_ctz(slots), SCRATCH_SLOT, at);
}

void does_go(struct instruction *instruction, enum flow flow, s64 distance)
{
	instruction->flow = flow;
	instruction->direct = true;
	instruction->target = instruction->address + (u64)distance;
}

void does_link(struct instruction *instruction, s64 distance)
{
	does_go(instruction, FLOW_ON, distance);
	instruction->links = true;
}

void does_return(struct instruction *instruction, u8 slot)
{
	instruction->flow = FLOW_RETURN;
	instruction->return_slot = slot;
}
