#include "arch/arm_pools.h"

#include "arch/arch.h"

static struct cursor data_at(const struct code *code, u64 address)
{
	struct cursor data = code_at(&arch_arm, code, address);

	data.big_endian = code->big_endian;
	return data;
}

/* A Thumb switch first compares its index with the highest case. Narrows `end` to the table's. */
static u64 table_end(const struct code *code, u64 user, u32 index, struct data_span first, u64 end)
{
	enum { SHORTLY = 16 }; /* bytes */

	for (u64 back = 2; back <= SHORTLY; back += 2) {
		struct cursor bytes = code_at(&arch_arm, code, user - back);
		u32 half = cursor_u16(&bytes), second = cursor_u16(&bytes);
		bool narrow = index < 8 && half >> 8 == (0x28 | index);

		if (narrow || (half == (0xf1b0 | index) && second >> 8 == 0x0f)) {
			u64 size = first.size * (bits(narrow ? half : second, 7, 0) + 1);

			return MIN(end, first.start + size + size % 2);
		}
	}
	return end;
}

/* The table of tbb or tbh counts halfwords, and cannot reach past any of its cases. */
static struct data_span offset_table(const struct code *code, struct data_span first, u64 end)
{
	struct cursor table = data_at(code, first.start);
	u64 start = first.start, size = 0;

	for (; start + size < end; size += first.size) {
		u64 distance = 2 * cursor_sized(&table, (unsigned)first.size);

		if (distance > size)
			end = MIN(end, start + distance);
	}
	return (struct data_span){start, size};
}

/* Words that lead to code nearby when `base` is added; none if these are other words. */
static struct data_span address_table(const struct code *code, u64 start, u64 base, bool thumb,
				      u64 end)
{
	enum { NEARBY = 1 << 16 };
	struct cursor table = data_at(code, start);
	u64 size = 0;

	for (; start + size < end; size += 4) {
		u64 target = (u32)(base + cursor_u32(&table));

		if ((target & 1) != thumb || target >= end + NEARBY || target + NEARBY < start)
			break;
	}
	return (struct data_span){start, size};
}

/* Bit 23 gives the direction in every load. */
static struct data_span literal(u64 pc, u32 word, u32 distance, unsigned size)
{
	return (struct data_span){bits(word, 23, 23) ? pc + distance : pc - distance, size};
}

/* vldr, which Arm and Thumb encode alike. */
static struct data_span floating_literal(u64 pc, u32 word)
{
	if ((word & 0x0f3f0e00) != 0x0d1f0a00)
		return (struct data_span){0};
	return literal(pc, word, 4 * bits(word, 7, 0), bits(word, 8, 8) ? 8 : 4);
}

/* What Thumb's adr points at shows in how the register is soon used. */
static struct data_span addressed(const struct code *code, const struct instruction *adr, u32 slot,
				  u64 start, u64 end)
{
	enum { SOON = 24 }; /* bytes */
	struct instruction next;

	for (u64 at = adr->address + adr->size;
	     at < adr->address + SOON && instruction_decode(&arch_arm, code, at, &next);
	     at += next.size) {
		struct cursor bytes = code_at(&arch_arm, code, at);
		u32 first = cursor_u16(&bytes), second = cursor_u16(&bytes);

		if (first == (0xe9d0 | slot)) /* ldrd */
			return (struct data_span){start + 4 * (u64)bits(second, 7, 0), 8};
		if (first == (0xf850 | slot) && bits(second, 11, 4) == 2) /* ldr with an index */
			return address_table(code, start, bits(second, 15, 12) == 15 ? 0 : start,
					     true,
					     table_end(code, adr->address, bits(second, 3, 0),
						       (struct data_span){start, 4}, end));
	}
	return (struct data_span){0};
}

static struct data_span used_by_thumb(const struct code *code, const struct instruction *self,
				      u64 end)
{
	struct cursor bytes = code_at(&arch_arm, code, self->address);
	u64 pc = (self->address + 4) & ~(u64)3;
	u32 half = cursor_u16(&bytes), word = half << 16 | cursor_u16(&bytes);

	if (half >> 11 == 0x09) /* ldr */
		return (struct data_span){pc + 4 * (u64)bits(half, 7, 0), 4};
	if (half >> 11 == 0x14) /* adr */
		return addressed(code, self, bits(half, 10, 8), pc + 4 * (u64)bits(half, 7, 0),
				 end);
	if ((word & 0xfbff8000) == 0xf20f0000) /* adr.w */
		return addressed(code, self, bits(word, 11, 8),
				 pc + (bits(word, 26, 26) << 11 | bits(word, 14, 12) << 8 |
				       bits(word, 7, 0)),
				 end);
	if ((half & 0xff7f) == 0xf85f) /* ldr.w */
		return literal(pc, word, bits(word, 11, 0), 4);
	if ((half & 0xff7f) == 0xe95f) /* ldrd */
		return literal(pc, word, 4 * bits(word, 7, 0), 8);
	if ((word & 0xffffffe0) == 0xe8dff000) { /* tbb, tbh */
		struct data_span first = {self->address + 3, 1 + bits(word, 4, 4)};

		return offset_table(code, first,
				    table_end(code, self->address, bits(word, 3, 0), first, end));
	}
	return half >> 12 == 0xe ? floating_literal(pc, word) : (struct data_span){0};
}

struct data_span arm_data_used(const struct code *code, const struct instruction *instruction,
			       u64 end)
{
	if (instruction->address & 1)
		return used_by_thumb(code, instruction, end);

	struct cursor bytes = code_at(&arch_arm, code, instruction->address);
	u64 pc = instruction->address + 8;
	u32 word = cursor_u32(&bytes);

	if ((word & 0x0f7f0000) == 0x051f0000) /* ldr */
		return literal(pc, word, bits(word, 11, 0), 4);
	if ((word & 0x0f7f00f0) == 0x014f00d0) /* ldrd */
		return literal(pc, word, bits(word, 11, 8) << 4 | bits(word, 3, 0), 8);
	if ((word & 0x0ffffff0) == 0x079ff100) /* ldr pc, [pc, INDEX, lsl #2] */
		return address_table(code, pc, 0, false, end);
	return floating_literal(pc, word);
}
