#include "tracepoint/evaluate.h"

static u64 unknown(struct evaluation *evaluation)
{
	evaluation->is_unknown = true;
	return 0;
}

static u64 divide(enum operation operation, u64 a, u64 b, bool is_signed)
{
	if (!is_signed)
		return operation == OP_DIVIDE ? a / b : a % b;
	if ((s64)b == -1) /* the host would trap on the least number */
		return operation == OP_DIVIDE ? -a : 0;
	return (u64)(operation == OP_DIVIDE ? (s64)a / (s64)b : (s64)a % (s64)b);
}

static u64 shift(enum operation operation, u64 a, u64 b, bool is_signed)
{
	if (operation == OP_SHIFT_LEFT)
		return a << b;
	return is_signed ? (u64)((s64)a >> b) : a >> b;
}

static inline bool is_less(u64 a, u64 b, bool is_signed)
{
	return is_signed ? (s64)a < (s64)b : a < b;
}

static u64 evaluate_binary(struct evaluation *evaluation, const struct node *node)
{
	u64 a = evaluate_number(evaluation, node->a);

	if (node->operation <= OP_BOTH && !a == (node->operation == OP_BOTH))
		return a != 0;

	u64 b = evaluate_number(evaluation, node->b);
	bool is_signed = node->a->type.number.is_signed;

	switch (node->operation) {
	case OP_EITHER:
	case OP_BOTH:
		return b != 0;
	case OP_EQUAL:
		return a == b;
	case OP_UNEQUAL:
		return a != b;
	case OP_LESS:
		return is_less(a, b, is_signed);
	case OP_AT_MOST:
		return !is_less(b, a, is_signed);
	case OP_GREATER:
		return is_less(b, a, is_signed);
	case OP_AT_LEAST:
		return !is_less(a, b, is_signed);
	case OP_OR:
		return a | b;
	case OP_XOR:
		return a ^ b;
	case OP_AND:
		return a & b;
	case OP_SHIFT_LEFT:
	case OP_SHIFT_RIGHT:
		if (b >= 8U * node->type.number.size)
			break;
		return shift(node->operation, a, b, is_signed);
	case OP_ADD:
		return a + b;
	case OP_SUBTRACT:
		return a - b;
	case OP_MULTIPLY:
		return a * b;
	case OP_DIVIDE:
	case OP_REMAINDER:
		if (!b)
			break;
		return divide(node->operation, a, b, is_signed);
	}
	return unknown(evaluation);
}

u64 evaluate_compound(struct evaluation *evaluation, const struct node *node)
{
	struct c_type type = node->type.number;
	struct bytes memory;

	switch (node->kind) {
	case NODE_BINARY:
		return c_convert(evaluate_binary(evaluation, node), type);
	case NODE_CAST:
		return c_convert(evaluate_number(evaluation, node->a), type);
	case NODE_CHOICE:
		return evaluate_number(evaluation, evaluate_choices(evaluation, node));
	case NODE_SWAP:
		return __builtin_bswap64(evaluate_number(evaluation, node->a)) >>
		       (64 - 8 * type.size);
	case NODE_LENGTH:
		return evaluate_memory(evaluation, node->a).size;
	case NODE_LOAD:
		memory = evaluate_memory(evaluation, node->a);
		if (memory.size < type.size)
			return unknown(evaluation);
		return load_typed(memory.data, type, evaluation->target.big_endian);
	default:
		return unknown(evaluation);
	}
}

struct bytes evaluate_memory(struct evaluation *evaluation, const struct node *node)
{
	node = evaluate_choices(evaluation, node);
	if (node->kind == NODE_CONTENT && field_is_present(node->field, evaluation->payload))
		return field_bytes(node->field, evaluation->payload);
	if (node->kind == NODE_STRING)
		return node->string;
	if (node->kind == NODE_OFFSET)
		return bytes_from(evaluate_memory(evaluation, node->a),
				  evaluate_number(evaluation, node->b));
	evaluation->is_unknown = true;
	return bytes_of("");
}
