/* The conversions of the kernel's printf, which differs from C's in details and in %p. */
#pragma once

#include "tracepoint/evaluate.h"

enum { MAX_WIDTH = 8192, NO_PRECISION = -1 };

struct conversion {
	char letter;
	struct c_type type;	/* of the argument */
	struct bytes extension; /* the letters after %p */
	int width, precision;
	bool takes_width, takes_precision; /* from arguments */
	bool pads_right, pads_with_zeros, is_alternate;
	char positive_sign; /* or 0 */
};

/* The text up to the next conversion, or up to and with a per cent sign that stands for itself. */
struct bytes take_literal(struct bytes *format);
/* False if none is next. Then `format` is as it was. */
bool take_conversion(struct bytes *format, unsigned long_size, struct conversion *conversion);
void conversion_set_width(struct conversion *conversion, u64 argument);
void conversion_set_precision(struct conversion *conversion, u64 argument);

/* Fits what was written since `start` to the width. */
static inline void conversion_pad(const struct conversion *conversion, size_t start,
				  struct text *text)
{
	if (conversion->width)
		text_align(text, start,
			   conversion->pads_right ? -conversion->width : conversion->width);
}

/* For any conversion: %s and %p take the number as an address in the kernel. */
void convert_number(const struct conversion *conversion, u64 value,
		    const struct evaluation *evaluation, struct text *text);
/* %s: up to the first NUL. */
void convert_string(const struct conversion *conversion, struct bytes string, struct text *text);

static inline struct trace_symbol find_symbol(const struct trace_symbols *symbols, u64 address)
{
	return symbols && symbols->find ? symbols->find(symbols->context, address)
					: (struct trace_symbol){0};
}

/* As name+0x1b, or without the displacement; as a number if it has no name. */
void print_symbol(u64 address, bool with_displacement, const struct trace_symbols *symbols,
		  struct text *text);
/* At least `digits` digits, and at most 16. */
void print_padded_hex(u64 value, unsigned digits, struct text *text);

/* Takes back what was written since `start`. */
static inline void replace_with_unknown(struct text *text, size_t start)
{
	text->length = start;
	text_char(text, '?');
}
