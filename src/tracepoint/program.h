/* A print format, compiled: a list of literals, each followed by a converted argument. */
#pragma once

#include "tracepoint/conversion.h"

enum step_kind {
	STEP_LITERAL, /* has no argument */
	STEP_GENERAL,
	/* A number without flags, width or precision. */
	STEP_SIGNED,
	STEP_UNSIGNED,
	STEP_HEX,
};

struct step {
	enum step_kind kind;
	struct bytes literal; /* for text_literal() */
	const struct node *argument, *width, *precision;
	struct conversion conversion;
};

/* A printer of one of ftrace's own entries, whose print format does not say it all. */
struct program;
typedef void entry_printer(const struct program *program, struct evaluation *evaluation,
			   struct text *text);

struct program {
	const struct step *steps;
	size_t step_count;
	/* What the steps do not show is added as `field=value`. */
	const struct trace_field **pairs;
	size_t pair_count;
	bool falls_back; /* there are only pairs */
	bool is_partial; /* some argument needs what the recording lacks */

	entry_printer *print_entry; /* takes the place of all the above */
	const struct trace_field *ip, *count, *message, *data;
};

/* NULL when memory runs out. */
const struct program *program_compile(const struct trace_format *format,
				      const struct trace_fields *fields, struct arena *arena);
/* Compiles on first use. NULL when memory runs out. */
const struct program *format_program(const struct trace_format *format);
