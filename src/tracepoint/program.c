#include "tracepoint/program.h"

#include "base/vector.h"
#include "tracepoint/entries.h"
#include "tracepoint/expression.h"
#include "tracepoint/formats.h"

/* Ten times the largest real one. */
enum { MAX_PRINT_FORMAT_SIZE = 512 << 10 };

enum { FIELD_SHOWN = 1, FIELD_HIDDEN = 2 };

struct compiler {
	struct builder builder;
	const struct trace_fields *fields;
	struct bytes arguments; /* those not yet taken */
	u8 *field_uses;
	VECTOR(struct step) steps;
	size_t known_count, unknown_count;
};

static const u8 *find_text(struct bytes text, const char *wanted)
{
	return text.size ? memmem(text.data, text.size, wanted, strlen(wanted)) : NULL;
}

static struct bytes text_before(struct bytes text, const char *wanted)
{
	const u8 *found = find_text(text, wanted);

	return found ? bytes_before(text, (u64)(found - text.data)) : text;
}

/* The kernel does not escape the quotes inside a format. Then the last `",` before a field ends it.
 */
static bool take_unescaped_format(struct compiler *compiler, struct bytes *format)
{
	struct bytes all = compiler->arguments;
	struct bytes head =
		text_before(text_before(text_before(all, "REC->"), "__get_"), "__print_");

	while (head.size > 2 && !bytes_end_with(head, "\","))
		head.size--;
	if (head.size <= 2)
		return false;
	*format = without_quotes(bytes_before(head, head.size - 1));
	compiler->arguments = bytes_from(all, head.size);
	return true;
}

static struct parser parser_over(struct compiler *compiler, struct bytes text)
{
	return (struct parser){&compiler->builder, compiler->fields, lexer_over(text)};
}

static bool take_format(struct compiler *compiler, struct bytes text, struct bytes *format)
{
	static const char heading[] = "\nprint fmt:";
	struct parser parser = parser_over(
		compiler, bytes_from(text, text_before(text, heading).size + strlen(heading)));

	compiler->arguments = lexer_rest(&parser.lexer);
	if (parser.lexer.token.kind != TOKEN_STRING ||
	    compiler->arguments.size > MAX_PRINT_FORMAT_SIZE)
		return false;
	*format = parse_strings(&parser);
	if (parser.lexer.token.kind != TOKEN_END && !parser_accept(&parser, ","))
		return take_unescaped_format(compiler, format);
	compiler->arguments = lexer_rest(&parser.lexer);
	return true;
}

/* Up to the next comma outside all brackets, so that a bad argument spoils no other. */
static struct bytes take_argument_text(struct compiler *compiler)
{
	struct lexer lexer = lexer_over(compiler->arguments);
	struct bytes text = lexer_rest(&lexer);

	for (s64 depth = 0; lexer.token.kind != TOKEN_END; lexer_take(&lexer)) {
		u8 first = *lexer.token.text.data;

		if (first == ',' && depth <= 0)
			break;
		depth += (first == '(' || first == '{') - (first == ')' || first == '}');
	}
	compiler->arguments = bytes_from(lexer_rest(&lexer), 1);
	return bytes_before(text, (u64)(lexer.token.text.data - text.data));
}

static void mark_fields(struct compiler *compiler, struct bytes argument, u8 use)
{
	for (struct lexer lexer = lexer_over(argument); lexer.token.kind != TOKEN_END;) {
		if (!word_is_among(lexer_take(&lexer).text, "-> (") ||
		    lexer.token.kind != TOKEN_WORD)
			continue;

		const struct trace_field *field = fields_find(compiler->fields, lexer.token.text);

		if (field)
			compiler->field_uses[field - compiler->fields->items] |= use;
	}
}

/* NULL if none is left. */
static const struct node *take_argument(struct compiler *compiler)
{
	struct bytes text = take_argument_text(compiler);

	if (!text.size)
		return NULL;

	struct parser parser = parser_over(compiler, text);
	const struct node *node = parse_expression(&parser);

	if (parser.failed || parser.lexer.token.kind != TOKEN_END)
		node = &unknown_node;
	mark_fields(compiler, text, node->is_doubtful ? FIELD_HIDDEN : FIELD_SHOWN);
	compiler->builder.is_partial |= node->is_doubtful || node->kind == NODE_CALL;
	if (node->kind == NODE_UNKNOWN)
		compiler->unknown_count++;
	else
		compiler->known_count++;
	return node;
}

static enum step_kind quickest_kind(const struct step *step)
{
	const struct conversion *conversion = &step->conversion;

	if (!node_is_number(step->argument) || step->width || conversion->width ||
	    conversion->precision != NO_PRECISION || conversion->is_alternate ||
	    conversion->positive_sign)
		return STEP_GENERAL;
	if (conversion->letter == 'd')
		return STEP_SIGNED;
	if (conversion->letter == 'u')
		return STEP_UNSIGNED;
	return conversion->letter == 'x' ? STEP_HEX : STEP_GENERAL;
}

static bool take_arguments(struct compiler *compiler, struct step *step)
{
	if (step->conversion.takes_width)
		step->width = take_argument(compiler);
	if (step->conversion.takes_precision)
		step->precision = take_argument(compiler);
	step->argument = take_argument(compiler);
	if (step->argument)
		step->kind = quickest_kind(step);
	return step->argument;
}

static bool compile_steps(struct compiler *compiler, struct bytes text)
{
	struct bytes format;

	if (!take_format(compiler, text, &format))
		return false;
	format = without_last_newline(format);
	while (format.size) {
		struct bytes literal = take_literal(&format);
		struct step step = {STEP_LITERAL, builder_escape(&compiler->builder, literal)};

		if (take_conversion(&format, compiler->builder.target.long_size,
				    &step.conversion)) {
			if (!take_arguments(compiler, &step))
				return false;
		} else if (!literal.size) {
			return false;
		}
		compiler->builder.out_of_memory |= !VECTOR_PUSH(&compiler->steps, step);
	}
	return compiler->known_count || !compiler->unknown_count;
}

static void keep_steps(struct compiler *compiler, struct program *program)
{
	size_t size = compiler->steps.count * sizeof(struct step);
	struct step *steps = size ? builder_alloc(&compiler->builder, size) : NULL;

	if (!steps)
		return;
	program->steps = memcpy(steps, compiler->steps.items, size);
	program->step_count = compiler->steps.count;
	program->is_partial = compiler->builder.is_partial;
}

static void choose_pairs(const struct compiler *compiler, struct program *program)
{
	for (size_t i = 0; i < compiler->fields->count; i++) {
		const struct trace_field *field = &compiler->fields->items[i];

		if (program->falls_back ? !field->is_common
					: compiler->field_uses[i] == FIELD_HIDDEN)
			program->pairs[program->pair_count++] = field;
	}
}

const struct program *program_compile(const struct trace_format *format,
				      const struct trace_fields *fields, struct arena *arena)
{
	struct compiler compiler = {{arena, format->state->set->target}, fields};
	struct builder *builder = &compiler.builder;
	struct program *program = builder_alloc(builder, sizeof(*program));

	if (!program || entry_recognize(format, fields, program))
		return program;
	program->pairs = builder_alloc(builder, fields->count * sizeof(*program->pairs));
	compiler.field_uses = builder_alloc(builder, fields->count);
	if (!program->pairs || !compiler.field_uses)
		return NULL;
	program->falls_back = !compile_steps(&compiler, format->state->text);
	if (!program->falls_back)
		keep_steps(&compiler, program);
	choose_pairs(&compiler, program);
	VECTOR_FREE(&compiler.steps);
	return builder->out_of_memory ? NULL : program;
}
