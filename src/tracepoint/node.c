#include "tracepoint/node.h"

#include "base/escape.h"
#include "tracepoint/evaluate.h"

/* Bounds both the depth and the time of an evaluation, in which variables repeat their trees. */
enum { MAX_WEIGHT = 1000 };

const struct node unknown_node = {.kind = NODE_UNKNOWN, .is_doubtful = true, .weight = 1};

void *builder_alloc(struct builder *builder, size_t size)
{
	void *memory = arena_alloc(builder->arena, MAX(size, 1));

	builder->out_of_memory |= !memory;
	return memory;
}

struct bytes builder_escape(struct builder *builder, struct bytes raw)
{
	static const u8 nothing[LITERAL_PADDING];
	struct bytes result = {nothing, 0};
	struct text text = {0};

	text_escaped(&text, raw);
	builder->out_of_memory |= text.failed;

	u8 *copy = text.length ? builder_alloc(builder, text.length + LITERAL_PADDING) : NULL;

	if (copy)
		result = (struct bytes){memcpy(copy, text.data, text.length), text.length};
	text_free(&text);
	return result;
}

struct node_type pointer_to(const struct builder *builder, struct c_type item)
{
	return (struct node_type){builder_unsigned_long(builder), item, true};
}

static struct node folded(struct node node)
{
	static const u8 no_payload[sizeof(u64)];
	struct evaluation evaluation = {.payload = {no_payload, 0}};
	u64 value = evaluate_number(&evaluation, &node);

	if (evaluation.is_unknown)
		return unknown_node;
	return (struct node){NODE_CONSTANT, node.type, .weight = 1, .number = value};
}

const struct node *node_make(struct builder *builder, struct node node)
{
	const struct node *parts[] = {node.a, node.b, node.c};
	bool is_constant = node.kind >= NODE_CAST && node.kind <= NODE_BINARY;

	node.weight = 1;
	node.is_doubtful = false;
	for (size_t i = 0; i < COUNT_OF(parts) && parts[i]; i++) {
		node.weight += parts[i]->weight;
		node.is_doubtful |= parts[i]->is_doubtful;
		is_constant &= parts[i]->kind == NODE_CONSTANT;
	}
	if (node.weight > MAX_WEIGHT)
		return &unknown_node;

	struct node *made = builder_alloc(builder, sizeof(*made));

	if (!made)
		return &unknown_node;
	*made = is_constant ? folded(node) : node;
	return made;
}

const struct node *node_constant(struct builder *builder, u64 value, struct c_type type)
{
	return node_make(builder,
			 (struct node){NODE_CONSTANT, {type}, .number = c_convert(value, type)});
}

const struct node *node_content(struct builder *builder, const struct trace_field *field)
{
	return node_make(builder, (struct node){NODE_CONTENT, pointer_to(builder, field->type),
						.field = field});
}

const struct node *node_field(struct builder *builder, const struct trace_field *field)
{
	const struct node *content = node_content(builder, field);

	return field_is_number(field) ? node_dereference(builder, content) : content;
}

/* A choice has a type if a branch is a number. */
static bool can_be_number(const struct node *node)
{
	return node_is_number(node) || (node->kind == NODE_CHOICE && node->type.number.size);
}

static bool same_type(struct c_type a, struct c_type b)
{
	return a.size == b.size && a.is_signed == b.is_signed;
}

const struct node *node_cast(struct builder *builder, const struct node *value,
			     struct node_type type)
{
	if (node_is_memory(value) && type.is_pointer) {
		struct node retyped = *value;

		retyped.type = type;
		return node_make(builder, retyped);
	}
	if (!can_be_number(value))
		return node_is_memory(value) ? &unknown_node : value;
	/* A cast to a type that we do not know is mostly there to name the value's own. */
	if (!type.number.size || (same_type(type.number, value->type.number) && !type.is_pointer &&
				  !value->type.is_pointer))
		return value;
	return node_make(builder, (struct node){NODE_CAST, type, .a = value});
}

const struct node *node_convert(struct builder *builder, const struct node *value,
				struct c_type type)
{
	return node_cast(builder, value, (struct node_type){type});
}

static const struct node *move_pointer(struct builder *builder, enum operation operation,
				       const struct node *pointer, const struct node *count)
{
	struct c_type wide = {8, true};

	if (!pointer->type.item.size || count->type.is_pointer)
		return &unknown_node;

	u64 step = pointer->type.item.size;
	const struct node *distance =
		node_binary(builder, OP_MULTIPLY, count,
			    node_constant(builder, operation == OP_ADD ? step : -step, wide));

	if (distance->kind == NODE_UNKNOWN)
		return distance;
	if (node_is_memory(pointer))
		return node_make(builder, (struct node){NODE_OFFSET, pointer->type, .a = pointer,
							.b = distance});
	return node_make(builder, (struct node){NODE_BINARY, pointer->type, .a = pointer,
						.b = distance, .operation = OP_ADD});
}

/* A pointer into the payload is never null. */
static const struct node *as_condition(struct builder *builder, const struct node *node)
{
	return node_is_memory(node) ? node_constant(builder, 1, C_INT) : node;
}

const struct node *node_binary(struct builder *builder, enum operation operation,
			       const struct node *left, const struct node *right)
{
	if (left->type.is_pointer && (operation == OP_ADD || operation == OP_SUBTRACT))
		return move_pointer(builder, operation, left, right);
	if (right->type.is_pointer && operation == OP_ADD)
		return move_pointer(builder, operation, right, left);
	if (operation <= OP_BOTH) {
		left = as_condition(builder, left);
		right = as_condition(builder, right);
	}
	if (!can_be_number(left) || !can_be_number(right))
		return &unknown_node;

	struct c_type type = c_common_type(left->type.number, right->type.number);

	if (operation == OP_SHIFT_LEFT || operation == OP_SHIFT_RIGHT) {
		type = c_promote(left->type.number);
	} else if (operation > OP_BOTH) {
		left = node_convert(builder, left, type);
		right = node_convert(builder, right, type);
	}
	return node_make(builder, (struct node){NODE_BINARY,
						{operation <= OP_AT_LEAST ? C_INT : type},
						.a = left,
						.b = right,
						.operation = operation});
}

const struct node *node_choice(struct builder *builder, const struct node *condition,
			       const struct node *yes, const struct node *no)
{
	struct c_type type = {0};

	condition = as_condition(builder, condition);
	if (!can_be_number(condition))
		return &unknown_node;
	if (can_be_number(yes) && can_be_number(no)) {
		type = c_common_type(yes->type.number, no->type.number);
		yes = node_convert(builder, yes, type);
		no = node_convert(builder, no, type);
	} else if (yes->kind == NODE_UNKNOWN || no->kind == NODE_UNKNOWN) {
		const struct node *known = yes->kind == NODE_UNKNOWN ? no : yes;

		if (can_be_number(known))
			type = known->type.number;
	}
	if (condition->kind == NODE_CONSTANT)
		return condition->number ? yes : no;
	return node_make(builder,
			 (struct node){NODE_CHOICE, {type}, .a = condition, .b = yes, .c = no});
}

/* Whether a pointer leads to a place that is the same in every payload. */
static bool has_fixed_offset(const struct node *pointer, u64 *offset)
{
	const struct node *base = pointer;
	u64 distance = 0;

	if (pointer->kind == NODE_OFFSET && pointer->b->kind == NODE_CONSTANT) {
		base = pointer->a;
		distance = pointer->b->number;
	}
	if (base->kind != NODE_CONTENT || base->field->place != FIELD_FIXED ||
	    add_saturating(distance, pointer->type.item.size) > base->field->size)
		return false;
	*offset = base->field->offset + distance;
	return true;
}

const struct node *node_dereference(struct builder *builder, const struct node *pointer)
{
	struct node_type type = {pointer->type.item};
	u64 offset;

	if (!node_is_memory(pointer) || !type.number.size)
		return &unknown_node;
	if (has_fixed_offset(pointer, &offset))
		return node_make(builder,
				 (struct node){NODE_FIELD, type, .a = pointer, .number = offset});
	return node_make(builder, (struct node){NODE_LOAD, type, .a = pointer});
}

const struct node *node_address(const struct node *value)
{
	if (node_is_memory(value))
		return value;
	return value->kind == NODE_FIELD || value->kind == NODE_LOAD ? value->a : &unknown_node;
}
