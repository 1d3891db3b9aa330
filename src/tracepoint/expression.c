#include "tracepoint/expression.h"

/* The sets of GFP flags nest some 20 parentheses. */
enum { MAX_DEPTH = 200 };

static const struct binary_operator {
	const char *mark;
	enum operation operation;
	unsigned precedence;
} binary_operators[] = {
	{"||", OP_EITHER, 1},	   {"&&", OP_BOTH, 2},	   {"|", OP_OR, 3},
	{"^", OP_XOR, 4},	   {"&", OP_AND, 5},	   {"==", OP_EQUAL, 6},
	{"!=", OP_UNEQUAL, 6},	   {"<", OP_LESS, 7},	   {"<=", OP_AT_MOST, 7},
	{">", OP_GREATER, 7},	   {">=", OP_AT_LEAST, 7}, {"<<", OP_SHIFT_LEFT, 8},
	{">>", OP_SHIFT_RIGHT, 8}, {"+", OP_ADD, 9},	   {"-", OP_SUBTRACT, 9},
	{"*", OP_MULTIPLY, 10},	   {"/", OP_DIVIDE, 10},   {"%", OP_REMAINDER, 10},
};

/* REC, which is of use only before `->`. */
static const struct node record_node = {.kind = NODE_UNKNOWN, .is_doubtful = true, .weight = 1};

static const struct node *parse_unary(struct parser *parser);

static bool next_is(const struct parser *parser, enum token_kind kind)
{
	return parser->lexer.token.kind == kind;
}

static const struct node *integer(struct parser *parser, s32 value)
{
	return node_constant(parser->builder, (u64)value, C_INT);
}

/* The first type that the suffix allows and that holds the value. */
static const struct node *parse_number(struct parser *parser)
{
	struct bytes text = lexer_take(&parser->lexer).text;
	bool is_decimal = *text.data != '0';
	struct c_type type = C_INT;
	unsigned longs = 0;
	u64 value;

	if (!take_number(&text, &value))
		return parser_fail(parser);
	for (size_t i = 0; i < text.size; i++) {
		if ((text.data[i] | 0x20) == 'u')
			type.is_signed = false;
		else if ((text.data[i] | 0x20) == 'l')
			type.size = longs++ ? 8 : parser->builder->target.long_size;
		else
			return parser_fail(parser);
	}
	if (value > (is_decimal && type.is_signed ? INT32_MAX : UINT32_MAX))
		type.size = 8;
	if (value >> (8 * type.size - 1))
		type.is_signed = false;
	return node_constant(parser->builder, value, type);
}

static const struct node *parse_character(struct parser *parser)
{
	struct bytes escaped = without_quotes(lexer_take(&parser->lexer).text);
	u8 bytes[4];

	if (escaped.size > sizeof(bytes) || unescape(escaped, bytes) != 1)
		return parser_fail(parser);
	return integer(parser, bytes[0]);
}

struct bytes parse_strings(struct parser *parser)
{
	size_t room = 1, size = 0;

	for (struct lexer ahead = parser->lexer; ahead.token.kind == TOKEN_STRING;)
		room += lexer_take(&ahead).text.size;

	u8 *string = builder_alloc(parser->builder, room);

	if (!string) {
		parser_fail(parser);
		return bytes_of("");
	}
	while (next_is(parser, TOKEN_STRING))
		size += unescape(without_quotes(lexer_take(&parser->lexer).text), string + size);
	return (struct bytes){string, size};
}

static const struct node *parse_string(struct parser *parser)
{
	struct node node = {NODE_STRING, pointer_to(parser->builder, (struct c_type){1, false}),
			    .string = parse_strings(parser)};

	node.string.size++;
	return node_make(parser->builder, node);
}

const struct trace_field *parse_field_name(struct parser *parser)
{
	struct bytes name = lexer_take(&parser->lexer).text;

	/* The common fields are those of the member `struct trace_entry ent`. */
	if (word_is(name, "ent") && parser_accept(parser, "."))
		name = parser_accept(parser, "pid") ? bytes_of("common_pid")
						    : lexer_take(&parser->lexer).text;
	return fields_find(parser->fields, name);
}

static const struct node *find_variable(const struct parser *parser, struct bytes name)
{
	for (size_t i = parser->variable_count; i--;)
		if (bytes_equal(name, parser->variables[i].name))
			return parser->variables[i].value;
	return NULL;
}

static const struct node *parse_name(struct parser *parser)
{
	struct bytes name = lexer_take(&parser->lexer).text;
	const struct node *variable = find_variable(parser, name);

	if (variable)
		return variable;
	if (word_is(name, "REC"))
		return &record_node;
	if (parser_accept(parser, "("))
		return parse_call(parser, name);
	if (word_is_among(name, "true false NULL"))
		return integer(parser, word_is(name, "true"));
	return &unknown_node;
}

static bool is_typeof(struct bytes word)
{
	return word_is_among(word, "typeof __typeof __typeof__");
}

/* A type's words and stars. In a declaration, it leaves the last word, which is the name. */
static struct node_type parse_type(struct parser *parser)
{
	struct bytes words = lexer_rest(&parser->lexer);
	struct node_type type;

	if (is_typeof(parser->lexer.token.text)) {
		lexer_take(&parser->lexer);
		type = parse_unary(parser)->type;
	} else {
		for (struct lexer ahead = parser->lexer;
		     lexer_take(&ahead).kind == TOKEN_WORD && !word_is(ahead.token.text, "=");)
			parser->lexer = ahead;
		words = bytes_before(words, (u64)(parser->lexer.token.text.data - words.data));
		type = (struct node_type){c_type_named(words, parser->builder->target.long_size)};
	}
	while (parser_accept(parser, "*")) {
		type = pointer_to(parser->builder, type.number);
		parser_accept(parser, "const");
	}
	return type;
}

/* Without the kernel's typedefs, only what follows tells `(name)` as a cast from a value. */
static bool starts_type_in_parentheses(const struct parser *parser)
{
	struct lexer ahead = parser->lexer;

	if (!lexer_accept(&ahead, "(") || ahead.token.kind != TOKEN_WORD)
		return false;

	struct bytes word = lexer_take(&ahead).text;

	if (word_is(word, "sizeof") || find_variable(parser, word))
		return false;
	if (is_typeof(word) || ahead.token.kind == TOKEN_WORD ||
	    c_type_named(word, parser->builder->target.long_size).size)
		return true;

	bool is_pointer = false;

	while (lexer_accept(&ahead, "*"))
		is_pointer = true;
	if (!lexer_accept(&ahead, ")"))
		return false;
	return is_pointer || word_is_among(ahead.token.text, "( ~ !") ||
	       (ahead.token.kind != TOKEN_MARK && ahead.token.kind != TOKEN_END);
}

static struct node_type parse_type_in_parentheses(struct parser *parser)
{
	parser_expect(parser, "(");

	struct node_type type = parse_type(parser);

	parser_expect(parser, ")");
	return type;
}

static bool starts_declaration(const struct parser *parser)
{
	struct lexer ahead = parser->lexer;
	struct token first = lexer_take(&ahead);

	return first.kind == TOKEN_WORD &&
	       (is_typeof(first.text) || ahead.token.kind == TOKEN_WORD);
}

static void parse_declaration(struct parser *parser)
{
	struct node_type type = parse_type(parser);
	struct bytes name = lexer_take(&parser->lexer).text;

	parser_expect(parser, "=");

	const struct node *value = node_cast(parser->builder, parse_expression(parser), type);

	if (parser->variable_count == MAX_VARIABLES)
		parser_fail(parser);
	else
		parser->variables[parser->variable_count++] = (struct variable){name, value};
}

/* ({ int x = a; int y = b; x < y ? x : y; }): nothing assigns, so a variable is its first value. */
static const struct node *parse_statements(struct parser *parser)
{
	size_t outer_count = parser->variable_count;

	while (starts_declaration(parser)) {
		parse_declaration(parser);
		parser_expect(parser, ";");
	}

	const struct node *value = parse_expression(parser);

	parser_expect(parser, ";");
	parser_expect(parser, "}");
	parser->variable_count = outer_count;
	return value;
}

static const struct node *parse_primary(struct parser *parser)
{
	switch (parser->lexer.token.kind) {
	case TOKEN_NUMBER:
		return parse_number(parser);
	case TOKEN_CHARACTER:
		return parse_character(parser);
	case TOKEN_STRING:
		return parse_string(parser);
	case TOKEN_WORD:
		return parse_name(parser);
	default:
		break;
	}
	if (!parser_accept(parser, "("))
		return parser_fail(parser);

	const struct node *inner =
		parser_accept(parser, "{") ? parse_statements(parser) : parse_expression(parser);

	parser_expect(parser, ")");
	return inner;
}

static const struct node *parse_postfix(struct parser *parser)
{
	struct builder *builder = parser->builder;
	const struct node *node = parse_primary(parser);

	for (;;) {
		if (parser_accept(parser, "[")) {
			node = node_binary(builder, OP_ADD, node, parse_expression(parser));
			node = node_dereference(builder, node);
			parser_expect(parser, "]");
		} else if (parser_accept(parser, "->") || parser_accept(parser, ".")) {
			const struct trace_field *field = parse_field_name(parser);

			node = node == &record_node && field ? node_field(builder, field)
							     : &unknown_node;
		} else {
			return node;
		}
	}
}

static const struct node *parse_sizeof(struct parser *parser)
{
	u64 size;

	if (starts_type_in_parentheses(parser)) {
		size = parse_type_in_parentheses(parser).number.size;
	} else {
		const struct node *value = parse_unary(parser);

		if (value->kind == NODE_CONTENT && value->field->place == FIELD_FIXED)
			size = value->field->size;
		else
			size = value->kind == NODE_STRING ? value->string.size
							  : value->type.number.size;
	}
	return size ? node_constant(parser->builder, size, builder_unsigned_long(parser->builder))
		    : &unknown_node;
}

static const struct node *parse_cast(struct parser *parser)
{
	struct lexer ahead = parser->lexer;

	lexer_take(&ahead);

	bool is_bool = word_is_among(ahead.token.text, "bool _Bool");
	struct node_type type = parse_type_in_parentheses(parser);
	const struct node *value = parse_unary(parser);

	if (is_bool && !type.is_pointer)
		value = node_binary(parser->builder, OP_BOTH, value, integer(parser, 1));
	return node_cast(parser->builder, value, type);
}

static const struct node *parse_prefixed(struct parser *parser)
{
	struct builder *builder = parser->builder;

	if (parser_accept(parser, "-"))
		return node_binary(builder, OP_MULTIPLY, parse_unary(parser), integer(parser, -1));
	if (parser_accept(parser, "+"))
		return node_binary(builder, OP_MULTIPLY, parse_unary(parser), integer(parser, 1));
	if (parser_accept(parser, "~"))
		return node_binary(builder, OP_XOR, parse_unary(parser), integer(parser, -1));
	if (parser_accept(parser, "!"))
		return node_choice(builder, parse_unary(parser), integer(parser, 0),
				   integer(parser, 1));
	if (parser_accept(parser, "*"))
		return node_dereference(builder, parse_unary(parser));
	if (parser_accept(parser, "&"))
		return node_address(parse_unary(parser));
	if (parser_accept(parser, "sizeof"))
		return parse_sizeof(parser);
	return starts_type_in_parentheses(parser) ? parse_cast(parser) : parse_postfix(parser);
}

/* Every recursion of the grammar passes through here. */
static const struct node *nested(struct parser *parser,
				 const struct node *(*parse)(struct parser *parser))
{
	if (parser->depth == MAX_DEPTH)
		return parser_fail(parser);
	parser->depth++;

	const struct node *node = parse(parser);

	parser->depth--;
	return node;
}

static const struct node *parse_unary(struct parser *parser)
{
	return nested(parser, parse_prefixed);
}

static const struct binary_operator *take_operator(struct parser *parser, unsigned least_precedence)
{
	for (size_t i = 0; i < COUNT_OF(binary_operators); i++)
		if (binary_operators[i].precedence >= least_precedence &&
		    parser_accept(parser, binary_operators[i].mark))
			return &binary_operators[i];
	return NULL;
}

static const struct node *parse_binary(struct parser *parser, unsigned least_precedence)
{
	const struct node *left = parse_unary(parser);
	const struct binary_operator *found;

	while ((found = take_operator(parser, least_precedence)))
		left = node_binary(parser->builder, found->operation, left,
				   parse_binary(parser, found->precedence + 1));
	return left;
}

static const struct node *parse_conditional(struct parser *parser)
{
	const struct node *condition = parse_binary(parser, 0), *yes = condition;

	if (!parser_accept(parser, "?"))
		return condition;
	if (!parser_accept(parser, ":")) {
		yes = parse_expression(parser);
		parser_expect(parser, ":");
	}
	return node_choice(parser->builder, condition, yes, parse_expression(parser));
}

const struct node *parse_expression(struct parser *parser)
{
	return nested(parser, parse_conditional);
}
