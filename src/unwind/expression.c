#include "unwind/expression.h"

#include <dwarf.h>

/* An expression can loop. */
enum { STACK_DEPTH = 32, MOST_STEPS = 256 };

struct evaluator {
	struct bytes whole;
	struct cursor code; /* its overrun stands for every failure */
	const struct frame_state *state;
	struct stack_copy *copy;
	u64 stack[STACK_DEPTH];
	size_t depth;
};

static void push(struct evaluator *self, u64 value)
{
	if (self->depth == STACK_DEPTH)
		cursor_fail(&self->code);
	else
		self->stack[self->depth++] = value & self->copy->word_mask;
}

static u64 peek(struct evaluator *self, size_t below_top)
{
	if (below_top < self->depth)
		return self->stack[self->depth - 1 - below_top];
	cursor_fail(&self->code);
	return 0;
}

static u64 pop(struct evaluator *self)
{
	u64 value = peek(self, 0);

	self->depth -= self->depth > 0;
	return value;
}

static void swap(struct evaluator *self)
{
	u64 top = pop(self), second = pop(self);

	push(self, top);
	push(self, second);
}

static s64 as_signed(const struct evaluator *self, u64 value)
{
	return self->copy->arch->word_size == 4 ? (s32)value : (s64)value;
}

static void push_register(struct evaluator *self, u64 slot)
{
	if (slot >= UNWIND_SLOTS || !(self->state->known & BIT(slot)))
		cursor_fail(&self->code);
	else
		push(self, self->state->slots[slot] + (u64)cursor_signed_varint(&self->code));
}

static void push_memory(struct evaluator *self, size_t size)
{
	bool is_size = size == 1 || size == 2 || size == 4 || size == 8;
	u64 value = 0;

	if (!is_size || !stack_copy_read(self->copy, pop(self), size, &value))
		cursor_fail(&self->code);
	push(self, value);
}

static void jump_if(struct evaluator *self, bool condition)
{
	u64 distance = sign_extend(cursor_u16(&self->code), 16);
	u64 target = (u64)(self->code.at - self->whole.data) + distance;

	if (condition && !self->code.overrun) {
		self->code.at = self->whole.data;
		cursor_skip(&self->code, target);
	}
}

static u64 combine(struct evaluator *self, u8 operation, u64 a, u64 b)
{
	s64 left = as_signed(self, a), right = as_signed(self, b);

	switch (operation) {
	case DW_OP_and:
		return a & b;
	case DW_OP_or:
		return a | b;
	case DW_OP_xor:
		return a ^ b;
	case DW_OP_plus:
		return a + b;
	case DW_OP_minus:
		return a - b;
	case DW_OP_mul:
		return a * b;
	case DW_OP_shl:
		return b < 64 ? a << b : 0;
	case DW_OP_shr:
		return b < 64 ? a >> b : 0;
	case DW_OP_shra:
		return (u64)(left >> MIN(b, 63));
	case DW_OP_eq:
		return a == b;
	case DW_OP_ne:
		return a != b;
	case DW_OP_lt:
		return left < right;
	case DW_OP_le:
		return left <= right;
	case DW_OP_gt:
		return left > right;
	case DW_OP_ge:
		return left >= right;
	default:
		cursor_fail(&self->code);
		return 0;
	}
}

/* From DW_OP_const1u on, unsigned and signed take turns, and the size doubles. */
static u64 next_constant(struct evaluator *self, u8 operation)
{
	unsigned index = operation - DW_OP_const1u, size = 1U << index / 2;
	u64 value = cursor_sized(&self->code, size);

	return index % 2 && size < 8 ? sign_extend(value, 8 * size) : value;
}

static void run_operation(struct evaluator *self, u8 operation)
{
	u64 top;

	switch (operation) {
	case DW_OP_lit0 ... DW_OP_lit31:
		return push(self, operation - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_const8s:
		return push(self, next_constant(self, operation));
	case DW_OP_constu:
		return push(self, cursor_varint(&self->code));
	case DW_OP_consts:
		return push(self, (u64)cursor_signed_varint(&self->code));
	case DW_OP_breg0 ... DW_OP_breg31:
		return push_register(self, operation - DW_OP_breg0);
	case DW_OP_bregx:
		return push_register(self, cursor_varint(&self->code));
	case DW_OP_deref:
		return push_memory(self, self->copy->arch->word_size);
	case DW_OP_deref_size:
		return push_memory(self, cursor_u8(&self->code));
	case DW_OP_plus_uconst:
		top = pop(self);
		return push(self, top + cursor_varint(&self->code));
	case DW_OP_dup:
	case DW_OP_over:
		return push(self, peek(self, operation == DW_OP_over));
	case DW_OP_pick:
		return push(self, peek(self, cursor_u8(&self->code)));
	case DW_OP_swap:
		return swap(self);
	case DW_OP_neg:
		return push(self, -pop(self));
	case DW_OP_not:
		return push(self, ~pop(self));
	case DW_OP_skip:
	case DW_OP_bra:
		return jump_if(self, operation == DW_OP_skip || pop(self));
	case DW_OP_drop:
		pop(self);
		return;
	case DW_OP_nop:
		return;
	default:
		top = pop(self);
		return push(self, combine(self, operation, pop(self), top));
	}
}

bool expression_evaluate(struct bytes table, s32 offset, const struct frame_state *state,
			 struct stack_copy *copy, const u64 *first, u64 *result)
{
	struct cursor place = cursor_over(table, copy->big_endian);

	cursor_skip(&place, (u32)offset);

	struct bytes whole = cursor_bytes(&place, cursor_varint(&place));
	struct evaluator self = {whole, cursor_over(whole, copy->big_endian), state, copy};

	if (first)
		push(&self, *first);
	for (unsigned steps = 0; cursor_left(&self.code); steps++) {
		if (steps == MOST_STEPS)
			return false;
		run_operation(&self, cursor_u8(&self.code));
	}
	*result = pop(&self);
	return !place.overrun && !self.code.overrun;
}
