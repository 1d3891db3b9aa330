/* The part of C that the kernel's macros leave in the arguments of print formats. */
#pragma once

#include "tracepoint/node.h"

enum { MAX_VARIABLES = 32 };

struct variable {
	struct bytes name;
	const struct node *value;
};

struct parser {
	struct builder *builder;
	const struct trace_fields *fields;
	struct lexer lexer;
	struct variable variables[MAX_VARIABLES]; /* of the open statement expressions */
	size_t variable_count;
	unsigned depth;
	bool failed;
};

/* One expression, up to a comma. */
const struct node *parse_expression(struct parser *parser);
/* Adjacent string literals as one string, with a NUL that its size leaves out. */
struct bytes parse_strings(struct parser *parser);
/* What follows the opening parenthesis of a call. */
const struct node *parse_call(struct parser *parser, struct bytes name);
/* A field's name. NULL if there is no such field. */
const struct trace_field *parse_field_name(struct parser *parser);

/* Gives up: no tokens are left. */
static inline const struct node *parser_fail(struct parser *parser)
{
	parser->failed = true;
	parser->lexer = lexer_over((struct bytes){parser->lexer.end, 0});
	return &unknown_node;
}

static inline bool parser_accept(struct parser *parser, const char *wanted)
{
	return lexer_accept(&parser->lexer, wanted);
}

static inline void parser_expect(struct parser *parser, const char *wanted)
{
	if (!parser_accept(parser, wanted))
		parser_fail(parser);
}
