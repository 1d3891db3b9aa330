/* The helpers that print formats call: __get_str(), __print_flags() and their kin. */
#include "base/vector.h"
#include "tracepoint/expression.h"

enum { MAX_ARGUMENTS = 8 };

struct call {
	struct parser *parser;
	struct builder *builder;
	int variant;
	const struct node *arguments[MAX_ARGUMENTS];
	size_t count;
};

static const struct node *first_argument(struct call *call)
{
	return call->arguments[0];
}

static const struct node *get_length(struct call *call)
{
	return node_make(call->builder,
			 (struct node){NODE_LENGTH, {{4, false}}, .a = call->arguments[0]});
}

static const struct node *helper_node(struct call *call)
{
	return node_make(call->builder,
			 (struct node){call->variant, .a = call->arguments[0],
				       .b = call->arguments[1], .c = call->arguments[2]});
}

/* (field, item_size) */
static const struct node *print_dynamic_array(struct call *call)
{
	call->arguments[2] = call->arguments[1];
	call->arguments[1] =
		node_binary(call->builder, OP_DIVIDE, get_length(call), call->arguments[2]);
	return helper_node(call);
}

/* (prefix, prefix_type, row_size, group_size, data, size, ascii). An event is one line here. */
static const struct node *print_hex_dump(struct call *call)
{
	return node_make(call->builder,
			 (struct node){NODE_HEX, .a = call->arguments[4], .b = call->arguments[5]});
}

/* { value, "name" }, ... An entry with a name that the kernel left unresolved is passed over. */
static struct labels parse_labels(struct parser *parser, struct c_type type)
{
	VECTOR(struct label) labels = {0};
	struct builder *builder = parser->builder;
	bool has_ended = false;

	for (; parser_accept(parser, "{"); parser_accept(parser, ",")) {
		if (parser_accept(parser, "}"))
			continue;

		const struct node *value = parse_expression(parser);

		parser_expect(parser, ",");

		const struct node *name = parse_expression(parser);

		parser_accept(parser, ",");
		parser_expect(parser, "}");
		has_ended |= name->kind == NODE_CONSTANT;
		builder->is_partial |= value->is_doubtful;
		if (has_ended || value->kind != NODE_CONSTANT || name->kind != NODE_STRING)
			continue;

		struct label label = {c_convert(value->number, type),
				      builder_escape(builder, bytes_before_nul(name->string))};

		builder->out_of_memory |= !VECTOR_PUSH(&labels, label);
	}

	size_t size = labels.count * sizeof(struct label);
	struct label *items = size ? builder_alloc(builder, size) : NULL;
	struct labels result = {0};

	if (items)
		result = (struct labels){memcpy(items, labels.items, size), labels.count};
	VECTOR_FREE(&labels);
	return result;
}

/* The variant is the size of the values, or 0 for that of a long. */
static const struct node *print_labels(struct call *call)
{
	struct c_type type = call->variant ? (struct c_type){(u8)call->variant, false}
					   : builder_unsigned_long(call->builder);
	struct node node = {
		call->count == 2 ? NODE_FLAGS : NODE_SYMBOLIC,
		.a = node_convert(call->builder, call->arguments[0], type),
		.b = call->arguments[1],
		.labels = parse_labels(call->parser, type),
	};

	return node_make(call->builder, node);
}

static const struct node *split_nanoseconds(struct call *call)
{
	return node_binary(call->builder, call->variant, call->arguments[0],
			   node_constant(call->builder, NS_PER_SECOND, (struct c_type){8, false}));
}

static const struct node *swap_bytes(struct call *call)
{
	struct node_type type = {{(u8)call->variant, false}};

	return node_make(call->builder, (struct node){NODE_SWAP, type, .a = call->arguments[0]});
}

static const struct node *from_big_endian(struct call *call)
{
	if (!call->builder->target.big_endian)
		return swap_bytes(call);
	return node_convert(call->builder, call->arguments[0],
			    (struct c_type){(u8)call->variant, false});
}

static const struct node *is_constant(struct call *call)
{
	return node_constant(call->builder, call->arguments[0]->kind == NODE_CONSTANT, C_INT);
}

static const struct node *choose(struct call *call)
{
	return node_choice(call->builder, call->arguments[0], call->arguments[1],
			   call->arguments[2]);
}

static const struct helper {
	const char *names;
	const struct node *(*build)(struct call *call);
	size_t argument_count; /* without a list of labels */
	bool names_a_field;    /* the first argument is a field's bare name */
	int variant;
} helpers[] = {
	{"__get_str __get_rel_str __get_dynamic_array __get_rel_dynamic_array __get_sockaddr "
	 "__get_rel_sockaddr",
	 first_argument, 1, true},
	{"__get_dynamic_array_len __get_rel_dynamic_array_len", get_length, 1, true},
	{"__get_bitmask __get_rel_bitmask __get_cpumask __get_rel_cpumask", helper_node, 1, true,
	 NODE_BITMASK},
	{"__print_dynamic_array", print_dynamic_array, 2, true, NODE_ARRAY},
	{"__print_array", helper_node, 3, false, NODE_ARRAY},
	{"__print_hex", helper_node, 2, false, NODE_HEX},
	{"__print_hex_str", helper_node, 2, false, NODE_HEX_STRING},
	{"__print_hex_dump", print_hex_dump, 7},
	{"__print_flags", print_labels, 2},
	{"__print_flags_u64", print_labels, 2, false, 8},
	{"__print_symbolic", print_labels, 1},
	{"__print_symbolic_u64", print_labels, 1, false, 8},
	{"__print_ns_to_secs", split_nanoseconds, 1, false, OP_DIVIDE},
	{"__print_ns_without_secs", split_nanoseconds, 1, false, OP_REMAINDER},
	{"__fswab16 __swab16 __builtin_bswap16", swap_bytes, 1, false, 2},
	{"__fswab32 __swab32 __builtin_bswap32", swap_bytes, 1, false, 4},
	{"__fswab64 __swab64 __builtin_bswap64", swap_bytes, 1, false, 8},
	{"ntohs be16_to_cpu", from_big_endian, 1, false, 2},
	{"ntohl be32_to_cpu", from_big_endian, 1, false, 4},
	{"__builtin_expect", first_argument, 2},
	{"__builtin_constant_p", is_constant, 1},
	{"__builtin_choose_expr", choose, 3},
};

static const struct helper *find_helper(struct bytes name)
{
	for (size_t i = 0; i < COUNT_OF(helpers); i++)
		if (word_is_among(name, helpers[i].names))
			return &helpers[i];
	return NULL;
}

/* A probe's array of strings is a row of __data_loc words. NULL if the index is bad. */
static const struct trace_field *parse_item(struct parser *parser, const struct trace_field *array)
{
	const struct node *index = parse_expression(parser);
	struct trace_field *item = builder_alloc(parser->builder, sizeof(*item));

	parser_expect(parser, "]");
	if (!item || index->kind != NODE_CONSTANT || index->number >= array->size / sizeof(u32))
		return NULL;
	*item = *array;
	item->size = sizeof(u32);
	item->offset += (u32)index->number * item->size;
	return item;
}

static const struct node *parse_bare_field(struct parser *parser)
{
	const struct trace_field *field = parse_field_name(parser);

	if (field && parser_accept(parser, "["))
		field = parse_item(parser, field);
	return field ? node_content(parser->builder, field) : &unknown_node;
}

static void parse_arguments(struct call *call, bool names_a_field)
{
	struct parser *parser = call->parser;

	while (!word_is_among(parser->lexer.token.text, ") {") && call->count < MAX_ARGUMENTS) {
		bool is_field = names_a_field && !call->count;

		call->arguments[call->count++] =
			is_field ? parse_bare_field(parser) : parse_expression(parser);
		if (!parser_accept(parser, ","))
			break;
	}
}

/* It is shown as a call, if its arguments are few and known. */
static const struct node *foreign_call(struct call *call, struct bytes name)
{
	struct node node = {NODE_CALL, .a = call->arguments[0], .b = call->arguments[1],
			    .c = call->arguments[2], .string = name};
	const struct node *made = node_make(call->builder, node);

	return call->count > 3 || made->is_doubtful ? &unknown_node : made;
}

const struct node *parse_call(struct parser *parser, struct bytes name)
{
	const struct helper *helper = find_helper(name);
	struct call call = {parser, parser->builder, helper ? helper->variant : 0};
	const struct node *node = &unknown_node;

	/* The buffer that the kernel prints into. */
	if (!helper && parser_accept(parser, "p"))
		parser_accept(parser, ",");
	parse_arguments(&call, helper && helper->names_a_field);
	if (!helper)
		node = foreign_call(&call, name);
	else if (call.count == helper->argument_count)
		node = helper->build(&call);
	parser_expect(parser, ")");
	return node;
}
