/* Runs a compiled print format over a payload. */
#include "tracepoint/argument.h"
#include "tracepoint/formats.h"
#include "tracepoint/program.h"

static void print_general(const struct step *step, struct evaluation *evaluation, struct text *text)
{
	if (likely(!step->width && !step->precision)) {
		print_argument(&step->conversion, step->argument, evaluation, text);
		return;
	}

	struct conversion conversion = step->conversion;

	if (step->width)
		conversion_set_width(&conversion, evaluate_number(evaluation, step->width));
	if (step->precision)
		conversion_set_precision(&conversion, evaluate_number(evaluation, step->precision));
	print_argument(&conversion, step->argument, evaluation, text);
}

static inline void print_step(const struct step *step, struct evaluation *evaluation,
			      struct text *text)
{
	text_literal(text, step->literal);

	size_t start = text->length;

	if (step->kind == STEP_GENERAL) {
		print_general(step, evaluation, text);
	} else if (step->kind != STEP_LITERAL) {
		u64 value = c_convert(evaluate_number(evaluation, step->argument),
				      step->conversion.type);

		if (step->kind == STEP_SIGNED)
			text_signed(text, (s64)value, 0);
		else if (step->kind == STEP_UNSIGNED)
			text_unsigned(text, value, 0);
		else
			text_hex(text, value, 0);
	}
	if (unlikely(evaluation->is_unknown)) {
		replace_with_unknown(text, start);
		evaluation->is_unknown = false;
	}
}

void trace_format_print(const struct trace_format *format, struct bytes payload,
			const struct trace_symbols *symbols, struct text *text)
{
	const struct program *program = format_program(format);
	const struct trace_formats *set = format->state->set;
	struct evaluation evaluation = {payload, set->target, set, symbols};
	size_t start = text->length;

	if (unlikely(!program)) {
		text->failed = true;
		return;
	}
	if (program->print_entry)
		program->print_entry(program, &evaluation, text);
	for (size_t i = 0; i < program->step_count && !is_overlong(text, start); i++)
		print_step(&program->steps[i], &evaluation, text);
	for (size_t i = 0; i < program->pair_count && !is_overlong(text, start); i++)
		field_print_pair(program->pairs[i], payload, start, text);
}

bool trace_format_falls_back(const struct trace_format *format)
{
	const struct program *program = format_program(format);

	return !program || program->falls_back;
}
