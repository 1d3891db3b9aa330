#include "tracepoint/conversion.h"

#include "base/escape.h"
#include "tracepoint/formats.h"

static bool take_byte(struct bytes *rest, char wanted)
{
	if (!rest->size || *rest->data != (u8)wanted)
		return false;
	*rest = bytes_from(*rest, 1);
	return true;
}

struct bytes take_literal(struct bytes *format)
{
	struct bytes rest = *format, literal = bytes_take_until(&rest, '%');

	if (take_byte(&rest, '%')) {
		*format = rest;
		return (struct bytes){literal.data, literal.size + 1};
	}
	*format = bytes_from(*format, literal.size);
	return literal;
}

static void take_flags(struct bytes *rest, struct conversion *conversion)
{
	for (;;) {
		if (take_byte(rest, '-'))
			conversion->pads_right = true;
		else if (take_byte(rest, '0'))
			conversion->pads_with_zeros = true;
		else if (take_byte(rest, '#'))
			conversion->is_alternate = true;
		else if (take_byte(rest, '+'))
			conversion->positive_sign = '+';
		else if (!take_byte(rest, ' '))
			return;
		else if (!conversion->positive_sign)
			conversion->positive_sign = ' ';
	}
}

static int take_width(struct bytes *rest)
{
	int width = 0;

	for (; rest->size && is_digit(*rest->data); *rest = bytes_from(*rest, 1))
		width = MIN(width * 10 + *rest->data - '0', MAX_WIDTH);
	return width;
}

static u8 take_size(struct bytes *rest, unsigned long_size)
{
	if (take_byte(rest, 'h'))
		return take_byte(rest, 'h') ? 1 : 2;
	if (take_byte(rest, 'l'))
		return take_byte(rest, 'l') ? 8 : (u8)long_size;
	if (take_byte(rest, 'L') || take_byte(rest, 'j') || take_byte(rest, 'q'))
		return 8;
	if (take_byte(rest, 'z') || take_byte(rest, 'Z') || take_byte(rest, 't'))
		return (u8)long_size;
	return 4;
}

static struct bytes take_extension(struct bytes *rest)
{
	struct bytes extension = {rest->data, 0};

	for (; rest->size && (is_letter(*rest->data) || is_digit(*rest->data)); extension.size++)
		*rest = bytes_from(*rest, 1);
	return extension;
}

bool take_conversion(struct bytes *format, unsigned long_size, struct conversion *conversion)
{
	struct bytes rest = *format;

	if (!take_byte(&rest, '%'))
		return false;
	*conversion = (struct conversion){.precision = NO_PRECISION};
	take_flags(&rest, conversion);
	conversion->takes_width = take_byte(&rest, '*');
	conversion->width = take_width(&rest);
	if (take_byte(&rest, '.')) {
		conversion->takes_precision = take_byte(&rest, '*');
		conversion->precision = take_width(&rest);
	}

	u8 size = take_size(&rest, long_size);

	if (!rest.size || !*rest.data || !strchr("diuxXocsp", *rest.data))
		return false;

	char letter = (char)*rest.data;

	rest = bytes_from(rest, 1);
	if (letter == 'p')
		conversion->extension = take_extension(&rest);
	if (letter == 'p' || letter == 's')
		size = (u8)long_size;
	conversion->letter = letter == 'i' ? 'd' : letter;
	conversion->type = (struct c_type){letter == 'c' ? 1 : size, conversion->letter == 'd'};
	*format = rest;
	return true;
}

void conversion_set_width(struct conversion *conversion, u64 argument)
{
	s64 width = (s32)argument;

	conversion->pads_right |= width < 0;
	conversion->width = (int)MIN(width < 0 ? -width : width, MAX_WIDTH);
}

void conversion_set_precision(struct conversion *conversion, u64 argument)
{
	conversion->precision = MAX((s32)argument, 0);
}

/* Writes backwards from `end`, and gives the start. */
static char *write_digits(char *end, u64 value, char letter)
{
	const char *digits = letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
	unsigned bits = letter == 'o' ? 3 : 4;
	bool is_decimal = letter == 'd' || letter == 'u';

	do {
		*--end = digits[is_decimal ? value % 10 : value & (BIT(bits) - 1)];
		value = is_decimal ? value / 10 : value >> bits;
	} while (value);
	return end;
}

/* Unlike C, the kernel prints 0 as 0x0 under %#x, and pads with zeros in spite of a precision. */
static void convert_integer(const struct conversion *conversion, u64 value, struct text *text)
{
	char letter = conversion->letter, buffer[24], *end = buffer + sizeof(buffer);
	bool is_negative = letter == 'd' && (s64)value < 0;
	const char *digits = write_digits(end, is_negative ? -value : value, letter);
	size_t start = text->length;

	if (is_negative || (letter == 'd' && conversion->positive_sign))
		text_char(text, is_negative ? '-' : conversion->positive_sign);
	if (conversion->is_alternate && (letter == 'x' || letter == 'X'))
		text_add(text, (char[]){'0', letter}, 2);
	if (conversion->is_alternate && letter == 'o' && value)
		text_char(text, '0');

	int count = (int)(end - digits), least = MIN(conversion->precision, MAX_WIDTH);

	if (conversion->pads_with_zeros && !conversion->pads_right)
		least = MAX(least, conversion->width - (int)(text->length - start));
	for (int i = count; i < least; i++)
		text_char(text, '0');
	for (; digits < end; digits++)
		text_char(text, *digits);
	conversion_pad(conversion, start, text);
}

void print_padded_hex(u64 value, unsigned digits, struct text *text)
{
	for (unsigned i = digits; i > 1 && !(value >> 4 * (i - 1)); i--)
		text_char(text, '0');
	text_hex(text, value, 0);
}

void convert_string(const struct conversion *conversion, struct bytes string, struct text *text)
{
	size_t start = text->length;

	if (conversion->precision != NO_PRECISION)
		string = bytes_before(string, (u64)conversion->precision);
	text_escaped(text, bytes_before_nul(string));
	conversion_pad(conversion, start, text);
}

static void print_found(struct trace_symbol symbol, u64 address, bool with_displacement,
			struct text *text)
{
	if (!symbol.name) {
		text_address(text, address);
		return;
	}
	text_name(text, symbol.name);
	if (with_displacement) {
		text_char(text, '+');
		text_address(text, symbol.displacement);
	}
}

void print_symbol(u64 address, bool with_displacement, const struct trace_symbols *symbols,
		  struct text *text)
{
	print_found(find_symbol(symbols, address), address, with_displacement, text);
}

/* A call can be the last instruction of its function. */
static void print_return_address(u64 address, const struct trace_symbols *symbols,
				 struct text *text)
{
	struct trace_symbol symbol = find_symbol(symbols, address - 1);

	symbol.displacement++;
	print_found(symbol, address, true, text);
}

/* Only these numbers mean the same on all architectures. */
static void print_error_number(u64 number, struct text *text)
{
	static const char names[][8] = {
		"EPERM",   "ENOENT", "ESRCH",  "EINTR",	 "EIO",	    "ENXIO",   "E2BIG",
		"ENOEXEC", "EBADF",  "ECHILD", "EAGAIN", "ENOMEM",  "EACCES",  "EFAULT",
		"ENOTBLK", "EBUSY",  "EEXIST", "EXDEV",	 "ENODEV",  "ENOTDIR", "EISDIR",
		"EINVAL",  "ENFILE", "EMFILE", "ENOTTY", "ETXTBSY", "EFBIG",   "ENOSPC",
		"ESPIPE",  "EROFS",  "EMLINK", "EPIPE",	 "EDOM",    "ERANGE",
	};

	text_char(text, '-');
	if (number <= COUNT_OF(names))
		text_put(text, names[number - 1]);
	else
		text_unsigned(text, number, 0);
}

static void print_pointer(const struct conversion *conversion, u64 address,
			  const struct trace_symbols *symbols, struct text *text)
{
	enum { MAX_ERRNO = 4095 };
	u8 kind = conversion->extension.size ? *conversion->extension.data : 0;
	u64 negated = c_convert(-address, conversion->type);

	if (kind == 'S' || kind == 'F' || kind == 's' || kind == 'f')
		print_symbol(address, kind == 'S' || kind == 'F', symbols, text);
	else if (kind == 'B')
		print_return_address(address, symbols, text);
	else if (!address)
		text_put(text, "(nil)");
	else if (kind == 'e' && negated <= MAX_ERRNO)
		print_error_number(negated, text);
	else
		text_address(text, address);
}

void convert_number(const struct conversion *conversion, u64 value,
		    const struct evaluation *evaluation, struct text *text)
{
	size_t start = text->length;
	const struct bytes *string;

	value = c_convert(value, conversion->type);
	switch (conversion->letter) {
	case 'c':
		text_escaped(text, (struct bytes){&(u8){(u8)value}, value != 0});
		break;
	case 'p':
		print_pointer(conversion, value, evaluation->symbols, text);
		break;
	case 's':
		string = formats_string(evaluation->formats, value);
		if (string || !value)
			convert_string(conversion, string ? *string : bytes_of("(null)"), text);
		else
			text_address(text, value);
		break;
	default:
		convert_integer(conversion, value, text);
		return;
	}
	conversion_pad(conversion, start, text);
}
