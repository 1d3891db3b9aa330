#include "tracepoint/argument.h"

#include "base/escape.h"
#include "tracepoint/memory.h"

static void print_flags(const struct node *node, struct evaluation *evaluation, struct text *text)
{
	u64 flags = evaluate_number(evaluation, node->a);
	struct bytes separator = bytes_before_nul(evaluate_memory(evaluation, node->b));
	size_t start = text->length;
	bool is_first = true;

	for (size_t i = 0; i < node->labels.count && flags; i++) {
		const struct label *label = &node->labels.items[i];

		if ((flags & label->value) != label->value)
			continue;
		if (is_overlong(text, start))
			return;
		if (!is_first)
			text_escaped(text, separator);
		text_literal(text, label->name);
		flags &= ~label->value;
		is_first = false;
	}
	if (flags && !is_first)
		text_escaped(text, separator);
	if (flags)
		text_address(text, flags);
}

static void print_symbolic(const struct node *node, struct evaluation *evaluation,
			   struct text *text)
{
	u64 value = evaluate_number(evaluation, node->a);

	for (size_t i = 0; i < node->labels.count; i++) {
		if (node->labels.items[i].value == value) {
			text_literal(text, node->labels.items[i].name);
			return;
		}
	}
	text_address(text, value);
}

/* The kernel takes counts as an int. */
static u64 evaluate_count(struct evaluation *evaluation, const struct node *node)
{
	s32 count = (s32)evaluate_number(evaluation, node);

	return (u64)MAX(count, 0);
}

static void print_hex(const struct node *node, struct evaluation *evaluation, struct text *text)
{
	struct bytes memory = evaluate_memory(evaluation, node->a);

	print_hex_bytes(bytes_before(memory, evaluate_count(evaluation, node->b)),
			node->kind == NODE_HEX ? ' ' : 0, text);
}

static void print_array(const struct node *node, struct evaluation *evaluation, struct text *text)
{
	struct bytes memory = evaluate_memory(evaluation, node->a);
	u64 count = evaluate_count(evaluation, node->b),
	    size = evaluate_number(evaluation, node->c);

	if (!is_number_size(size)) {
		evaluation->is_unknown = true;
		return;
	}
	text_char(text, '{');
	for (size_t i = 0; i < MIN(count, memory.size / size); i++) {
		if (i)
			text_char(text, ',');
		text_address(text, load_sized(memory.data + i * size, (size_t)size,
					      evaluation->target.big_endian));
	}
	text_char(text, '}');
}

static void print_call_argument(const struct node *node, struct evaluation *evaluation,
				struct text *text)
{
	struct conversion conversion = {'s', .precision = NO_PRECISION};

	node = evaluate_choices(evaluation, node);
	if (node->kind == NODE_CONTENT) {
		trace_field_print(node->field, evaluation->payload, text);
		return;
	}
	if (node_is_number(node)) {
		conversion.type = node->type.number;
		conversion.letter = conversion.type.is_signed ? 'd' : 'u';
	}
	print_argument(&conversion, node, evaluation, text);
}

static void print_call(const struct node *node, struct evaluation *evaluation, struct text *text)
{
	const struct node *arguments[] = {node->a, node->b, node->c};
	size_t start = text->length;

	text_escaped(text, node->string);
	text_char(text, '(');
	for (size_t i = 0; i < COUNT_OF(arguments) && arguments[i]; i++) {
		if (is_overlong(text, start))
			break;
		text_put(text, i ? ", " : "");
		print_call_argument(arguments[i], evaluation, text);
	}
	text_char(text, ')');
}

static void print_helper(const struct node *node, struct evaluation *evaluation, struct text *text)
{
	struct bytes memory;

	switch (node->kind) {
	case NODE_FLAGS:
		print_flags(node, evaluation, text);
		break;
	case NODE_SYMBOLIC:
		print_symbolic(node, evaluation, text);
		break;
	case NODE_HEX:
	case NODE_HEX_STRING:
		print_hex(node, evaluation, text);
		break;
	case NODE_ARRAY:
		print_array(node, evaluation, text);
		break;
	case NODE_BITMASK:
		memory = evaluate_memory(evaluation, node->a);
		print_bitmap(memory, 8 * memory.size, evaluation->target, text);
		break;
	case NODE_CALL:
		print_call(node, evaluation, text);
		break;
	default:
		evaluation->is_unknown = true;
	}
}

static void print_memory(const struct conversion *conversion, const struct node *node,
			 struct evaluation *evaluation, struct text *text)
{
	struct bytes memory = evaluate_memory(evaluation, node);

	if (conversion->letter == 's')
		convert_string(conversion, memory, text);
	else if (conversion->letter == 'p' &&
		 convert_memory(conversion, memory, evaluation->target, text))
		return;
	else if (node->kind == NODE_CONTENT) /* its address would tell nothing */
		trace_field_print(node->field, evaluation->payload, text);
	else
		evaluation->is_unknown = true;
}

void print_argument(const struct conversion *conversion, const struct node *argument,
		    struct evaluation *evaluation, struct text *text)
{
	const struct node *node = evaluate_choices(evaluation, argument);
	size_t start = text->length;

	if (node_is_number(node)) {
		convert_number(conversion, evaluate_number(evaluation, node), evaluation, text);
	} else if (node_is_memory(node)) {
		print_memory(conversion, node, evaluation, text);
	} else {
		print_helper(node, evaluation, text);
		conversion_pad(conversion, start, text);
	}
}
