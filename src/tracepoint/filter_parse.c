#include <stdlib.h>

#include "base/scan.h"
#include "tracepoint/predicate.h"

/* Each term can add a level to the tree. */
enum { MAX_TERMS = 2000 };

struct filter_parser {
	struct trace_filter *filter;
	const char *text; /* the filter's own copy */
	struct lexer lexer;
};

static struct error *parse_either(struct filter_parser *parser,
				  const struct trace_condition **result);

static const char *position(const struct filter_parser *parser)
{
	return (const char *)parser->lexer.token.text.data;
}

static void move_to(struct filter_parser *parser, const char *at)
{
	parser->lexer = lexer_over(
		(struct bytes){(const u8 *)at, (size_t)(parser->lexer.end - (const u8 *)at)});
}

static struct error *expected(const struct filter_parser *parser, const char *what)
{
	if (parser->lexer.token.kind == TOKEN_END)
		return error_new(ERROR_USAGE, "expected %s at the end of the filter", what);
	return error_new(ERROR_USAGE, "expected %s at column %td of the filter: %.40s", what,
			 position(parser) - parser->text + 1, position(parser));
}

static struct error *make(struct filter_parser *parser, struct trace_condition condition,
			  const struct trace_condition **result)
{
	*result = arena_copy(&parser->filter->arena, &condition, sizeof(condition));
	TRY_ALLOC(*result);
	return NULL;
}

static struct error *parse_relation(struct filter_parser *parser, struct predicate *predicate)
{
	static const char *const marks[] = {
		[IS_EQUAL] = "==",  [IS_UNEQUAL] = "!=",  [IS_LESS] = "<",     [IS_AT_MOST] = "<=",
		[IS_GREATER] = ">", [IS_AT_LEAST] = ">=", [SHARES_BITS] = "&", [MATCHES] = "~",
	};

	for (size_t i = 0; i < COUNT_OF(marks); i++) {
		if (lexer_accept(&parser->lexer, marks[i])) {
			predicate->relation = (enum relation)i;
			return NULL;
		}
	}
	return expected(parser, "one of == != < <= > >= & ~");
}

static bool take_cpu(struct filter_parser *parser, u64 *cpu)
{
	const char *at = position(parser);

	if (!scan_unsigned(&at, cpu) || *cpu >= MAX_FILTER_CPUS)
		return false;
	move_to(parser, at);
	return true;
}

/* 1,4-7} */
static struct error *parse_cpus(struct filter_parser *parser, struct predicate *predicate)
{
	u8 *cpus = arena_alloc(&parser->filter->arena, MAX_FILTER_CPUS / 8);

	TRY_ALLOC(cpus);
	predicate->cpus = cpus;
	do {
		u64 first, last;

		if (!take_cpu(parser, &first))
			return expected(parser, "a CPU's number");
		last = first;
		if (lexer_accept(&parser->lexer, "-") && (!take_cpu(parser, &last) || last < first))
			return expected(parser, "a rising range of CPUs");
		for (u64 cpu = first; cpu <= last; cpu++) {
			predicate->cpu_count += !(cpus[cpu / 8] & BIT(cpu % 8));
			cpus[cpu / 8] |= BIT(cpu % 8);
		}
	} while (lexer_accept(&parser->lexer, ","));
	return lexer_accept(&parser->lexer, "}") ? NULL : expected(parser, "'}'");
}

static void read_number(struct predicate *predicate)
{
	bool has_minus = bytes_start_with(predicate->text, "-");
	struct bytes digits = bytes_from(predicate->text, has_minus);
	u64 magnitude;

	if (!take_number(&digits, &magnitude) || digits.size || (has_minus && magnitude > BIT(63)))
		return;
	predicate->is_number = true;
	predicate->is_negative = has_minus && magnitude;
	predicate->number = has_minus ? -magnitude : magnitude;
}

/* As in the kernel, a string knows no escapes. */
static struct error *parse_operand(struct filter_parser *parser, struct predicate *predicate)
{
	const char *at = position(parser);
	struct lexer ahead = parser->lexer;

	if (lexer_accept(&ahead, "CPUS") && lexer_accept(&ahead, "{")) {
		parser->lexer = ahead;
		return parse_cpus(parser, predicate);
	}
	if (*at == '"' || *at == '\'') {
		const char *end = strchr(at + 1, *at);

		if (!end)
			return expected(parser, "a closing quote for the string");
		predicate->text = (struct bytes){(const u8 *)at + 1, (size_t)(end - at - 1)};
		move_to(parser, end + 1);
		return NULL;
	}
	predicate->text = (struct bytes){(const u8 *)at, strcspn(at, " \t\n()&|=<>")};
	if (!predicate->text.size)
		return expected(parser, "a value");
	read_number(predicate);
	move_to(parser, at + predicate->text.size);
	return NULL;
}

static struct error *parse_predicate(struct filter_parser *parser,
				     const struct trace_condition **result)
{
	struct arena *arena = &parser->filter->arena;
	struct predicate *predicate = ARENA_NEW(arena, struct predicate);

	TRY_ALLOC(predicate);
	if (parser->lexer.token.kind != TOKEN_WORD)
		return expected(parser, "a field's name");
	predicate->field = arena_string(arena, lexer_take(&parser->lexer).text);
	TRY_ALLOC(predicate->field);
	predicate->by_function = lexer_accept(&parser->lexer, ".");
	if (predicate->by_function && !lexer_accept(&parser->lexer, "function"))
		return expected(parser, "'function'");
	TRY(parse_relation(parser, predicate));
	TRY(parse_operand(parser, predicate));
	*parser->filter->last_predicate = predicate;
	parser->filter->last_predicate = &predicate->next;
	return make(parser, (struct trace_condition){CONDITION_UNBOUND, .predicate = predicate},
		    result);
}

static struct error *parse_term(struct filter_parser *parser, const struct trace_condition **result)
{
	if (++parser->filter->term_count > MAX_TERMS)
		return error_new(ERROR_USAGE, "the filter has more than %d terms", MAX_TERMS);
	if (lexer_accept(&parser->lexer, "!")) {
		TRY(parse_term(parser, result));
		return make(parser, (struct trace_condition){CONDITION_NOT, *result}, result);
	}
	if (!lexer_accept(&parser->lexer, "("))
		return parse_predicate(parser, result);
	TRY(parse_either(parser, result));
	return lexer_accept(&parser->lexer, ")") ? NULL : expected(parser, "')'");
}

static struct error *parse_both(struct filter_parser *parser, const struct trace_condition **result)
{
	struct trace_condition both = {CONDITION_BOTH};

	TRY(parse_term(parser, result));
	if (!lexer_accept(&parser->lexer, "&&"))
		return NULL;
	both.left = *result;
	TRY(parse_both(parser, &both.right));
	return make(parser, both, result);
}

static struct error *parse_either(struct filter_parser *parser,
				  const struct trace_condition **result)
{
	struct trace_condition either = {CONDITION_EITHER};

	TRY(parse_both(parser, result));
	if (!lexer_accept(&parser->lexer, "||"))
		return NULL;
	either.left = *result;
	TRY(parse_either(parser, &either.right));
	return make(parser, either, result);
}

struct error *trace_filter_narrow(struct trace_filter *filter, const char *text)
{
	const char *copy = arena_string(&filter->arena, bytes_of(text));

	TRY_ALLOC(copy);

	struct filter_parser parser = {filter, copy, lexer_over(bytes_of(copy))};
	struct trace_condition both = {CONDITION_BOTH, filter->root};

	TRY(parse_either(&parser, &filter->root));
	if (parser.lexer.token.kind != TOKEN_END)
		return expected(&parser, "&& or ||");
	both.right = filter->root;
	return both.left ? make(&parser, both, &filter->root) : NULL;
}

struct error *trace_filter_parse(const char *text, struct trace_filter **result)
{
	struct trace_filter *filter = calloc(1, sizeof(*filter));

	TRY_ALLOC(filter);
	filter->last_predicate = &filter->predicates;

	struct error *error = trace_filter_narrow(filter, text);

	if (error)
		trace_filter_destroy(filter);
	*result = error ? NULL : filter;
	return error;
}

void trace_filter_destroy(struct trace_filter *filter)
{
	if (!filter)
		return;
	arena_free(&filter->arena);
	free(filter);
}
