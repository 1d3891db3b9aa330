/* The values of a print format's arguments for one payload. */
#pragma once

#include "tracepoint/node.h"

struct evaluation {
	struct bytes payload;
	struct trace_target target;
	const struct trace_formats *formats;
	const struct trace_symbols *symbols; /* may be NULL */
	bool is_unknown;		     /* set when a result is worthless */
};

u64 evaluate_compound(struct evaluation *evaluation, const struct node *node);

static inline u64 evaluate_number(struct evaluation *evaluation, const struct node *node)
{
	struct c_type type = node->type.number;

	if (node->kind == NODE_FIELD &&
	    likely(node->number + type.size <= evaluation->payload.size))
		return load_typed(evaluation->payload.data + node->number, type,
				  evaluation->target.big_endian);
	return node->kind == NODE_CONSTANT ? node->number : evaluate_compound(evaluation, node);
}

/* The branch that counts, or else the node itself. */
static inline const struct node *evaluate_choices(struct evaluation *evaluation,
						  const struct node *node)
{
	while (node->kind == NODE_CHOICE)
		node = evaluate_number(evaluation, node->a) ? node->b : node->c;
	return node;
}

/* From where a pointer points to the end of its field or string. */
struct bytes evaluate_memory(struct evaluation *evaluation, const struct node *node);
