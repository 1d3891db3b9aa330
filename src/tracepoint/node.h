/* The arguments of a print format, as trees whose types are settled and whose constants are folded.
 */
#pragma once

#include "tracepoint/field.h"

enum node_kind {
	NODE_UNKNOWN, /* needs something that the recording lacks */
	NODE_CHOICE,  /* a ? b : c */

	/* Numbers. */
	NODE_CONSTANT,
	NODE_FIELD,  /* from the memory a, which is always at the offset `number` */
	NODE_LENGTH, /* of the memory a */
	NODE_LOAD,   /* from the memory a */
	NODE_CAST,
	NODE_SWAP, /* a's bytes, reversed */
	NODE_BINARY,

	/* Pointers to memory that we have. */
	NODE_STRING,
	NODE_CONTENT, /* of `field` */
	NODE_OFFSET,  /* b bytes into the memory a */

	/* Text that one of the kernel's helpers makes. */
	NODE_FLAGS,	 /* a's bits by `labels`, with b between them */
	NODE_SYMBOLIC,	 /* a by `labels` */
	NODE_HEX,	 /* b bytes of a, with blanks between them */
	NODE_HEX_STRING, /* the same without blanks */
	NODE_ARRAY,	 /* b items of a, of c bytes each */
	NODE_BITMASK,
	NODE_CALL, /* of a function that we lack, named `string` */
};

enum operation {
	OP_EITHER,
	OP_BOTH,
	OP_EQUAL,
	OP_UNEQUAL,
	OP_LESS,
	OP_AT_MOST,
	OP_GREATER,
	OP_AT_LEAST,
	OP_OR,
	OP_XOR,
	OP_AND,
	OP_SHIFT_LEFT,
	OP_SHIFT_RIGHT,
	OP_ADD,
	OP_SUBTRACT,
	OP_MULTIPLY,
	OP_DIVIDE,
	OP_REMAINDER,
};

struct label {
	u64 value;
	struct bytes name; /* escaped */
};

struct labels {
	const struct label *items;
	size_t count;
};

struct node_type {
	struct c_type number; /* a pointer counts as an unsigned long */
	struct c_type item;   /* what a pointer points to */
	bool is_pointer;
};

struct node {
	enum node_kind kind;
	struct node_type type;
	bool is_doubtful; /* it is unknown, or one of its parts is */
	u32 weight;	  /* how many nodes an evaluation can visit */
	const struct node *a, *b, *c;
	union {
		u64 number;
		enum operation operation;
		const struct trace_field *field;
		struct bytes string;
		struct labels labels;
	};
};

static inline bool node_is_number(const struct node *node)
{
	return node->kind >= NODE_CONSTANT && node->kind <= NODE_BINARY;
}

static inline bool node_is_memory(const struct node *node)
{
	return node->kind >= NODE_STRING && node->kind <= NODE_OFFSET;
}

/* No maker of nodes fails: what makes no sense, or finds no memory, is the unknown node. */
struct builder {
	struct arena *arena;
	struct trace_target target;
	bool is_partial; /* something that the recording lacks was needed */
	bool out_of_memory;
};

extern const struct node unknown_node;

void *builder_alloc(struct builder *builder, size_t size);
/* The text as it is safe to print, followed by at least LITERAL_PADDING readable bytes. */
struct bytes builder_escape(struct builder *builder, struct bytes raw);

enum { LITERAL_PADDING = 32 };

static inline void text_literal(struct text *text, struct bytes literal)
{
	/* A copy of fixed size needs no call. */
	if (literal.size <= LITERAL_PADDING && text_reserve(text, LITERAL_PADDING)) {
		memcpy(text->data + text->length, literal.data, LITERAL_PADDING);
		text->length += literal.size;
	} else {
		text_add(text, literal.data, literal.size);
	}
}

static inline struct c_type builder_unsigned_long(const struct builder *builder)
{
	return (struct c_type){builder->target.long_size, false};
}

struct node_type pointer_to(const struct builder *builder, struct c_type item);

const struct node *node_make(struct builder *builder, struct node node);
const struct node *node_constant(struct builder *builder, u64 value, struct c_type type);
const struct node *node_content(struct builder *builder, const struct trace_field *field);
/* What `REC->field` means: a number, or a pointer to an array. */
const struct node *node_field(struct builder *builder, const struct trace_field *field);
const struct node *node_cast(struct builder *builder, const struct node *value,
			     struct node_type type);
const struct node *node_convert(struct builder *builder, const struct node *value,
				struct c_type type);
const struct node *node_binary(struct builder *builder, enum operation operation,
			       const struct node *left, const struct node *right);
const struct node *node_choice(struct builder *builder, const struct node *condition,
			       const struct node *yes, const struct node *no);
const struct node *node_dereference(struct builder *builder, const struct node *pointer);
const struct node *node_address(const struct node *value);
