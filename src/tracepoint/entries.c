#include "tracepoint/entries.h"

#include "base/escape.h"
#include "tracepoint/formats.h"

/* The declared size of an entry's last member means nothing. */
static struct bytes entry_data(const struct program *program, const struct evaluation *evaluation)
{
	return bytes_from(evaluation->payload, program->data->offset);
}

static void print_origin(const struct program *program, const struct evaluation *evaluation,
			 struct text *text)
{
	if (!program->ip)
		return;
	print_symbol(trace_field_value(program->ip, evaluation->payload).number, false,
		     evaluation->symbols, text);
	text_put(text, ": ");
}

/* The constant string that the entry points to. Lacking that, it prints the address. */
static struct bytes find_message(const struct program *program, const struct evaluation *evaluation,
				 struct text *text)
{
	u64 address = trace_field_value(program->message, evaluation->payload).number;
	const struct bytes *message = formats_string(evaluation->formats, address);

	if (message)
		return without_last_newline(*message);
	field_print_pair(program->message, evaluation->payload, text->length, text);
	return bytes_of("");
}

static void print_written(const struct program *program, struct evaluation *evaluation,
			  struct text *text)
{
	struct bytes written = program->data->place == FIELD_FIXED
				       ? entry_data(program, evaluation)
				       : field_bytes(program->data, evaluation->payload);

	print_origin(program, evaluation, text);
	text_escaped(text, without_last_newline(bytes_before_nul(written)));
}

static void print_constant(const struct program *program, struct evaluation *evaluation,
			   struct text *text)
{
	print_origin(program, evaluation, text);
	text_escaped(text, find_message(program, evaluation, text));
}

/* What vbin_printf() packs: each number is aligned to its size, but to no more than 4 bytes. */
struct packed {
	struct cursor cursor;
	const u8 *start;
};

static u64 unpack_number(struct packed *packed, size_t size)
{
	size_t used = (size_t)(packed->cursor.at - packed->start);

	cursor_skip(&packed->cursor, round_up(used, MIN(size, 4)) - used);
	return cursor_sized(&packed->cursor, size);
}

/* Since Linux 4.17, whatever follows a pointer is formatted at once and packed as a string. */
static bool is_packed_as_string(const struct conversion *conversion)
{
	if (conversion->extension.size)
		return !strchr("SsFfxKe", *conversion->extension.data);
	return conversion->letter == 's';
}

static void print_packed(struct conversion *conversion, struct packed *packed,
			 const struct evaluation *evaluation, struct text *text)
{
	size_t start = text->length;

	if (conversion->takes_width)
		conversion_set_width(conversion, unpack_number(packed, 4));
	if (conversion->takes_precision)
		conversion_set_precision(conversion, unpack_number(packed, 4));
	if (!is_packed_as_string(conversion))
		convert_number(conversion, unpack_number(packed, conversion->type.size), evaluation,
			       text);
	else if (conversion->letter == 's')
		convert_string(conversion, bytes_of(cursor_string(&packed->cursor)), text);
	else
		text_escaped_string(text, cursor_string(&packed->cursor));
	if (packed->cursor.overrun)
		replace_with_unknown(text, start);
}

static void print_formatted(const struct program *program, struct evaluation *evaluation,
			    struct text *text)
{
	struct cursor cursor =
		cursor_over(entry_data(program, evaluation), evaluation->target.big_endian);
	struct packed packed = {cursor, cursor.at};
	size_t start = text->length;

	print_origin(program, evaluation, text);
	for (struct bytes format = find_message(program, evaluation, text);
	     format.size && !is_overlong(text, start);) {
		struct bytes literal = take_literal(&format);
		struct conversion conversion;

		text_escaped(text, literal);
		if (take_conversion(&format, evaluation->target.long_size, &conversion)) {
			print_packed(&conversion, &packed, evaluation, text);
		} else if (!literal.size) {
			text_escaped(text, format);
			return;
		}
	}
}

/* A stack ends with the payload, or with 0 or -1. */
static void print_frames(const struct program *program, const struct evaluation *evaluation,
			 u64 most, const struct trace_symbols *symbols, struct text *text)
{
	struct trace_target target = evaluation->target;
	struct cursor cursor = cursor_over(entry_data(program, evaluation), target.big_endian);
	u64 end_mark = c_convert(UINT64_MAX, (struct c_type){target.long_size, false});
	size_t start = text->length;

	for (u64 i = 0; i < most && !is_overlong(text, start); i++) {
		u64 address = cursor_sized(&cursor, target.long_size);

		if (!address || address == end_mark)
			return;
		text_put(text, "\n\t=> ");
		print_symbol(address, true, symbols, text);
	}
}

static void print_kernel_stack(const struct program *program, struct evaluation *evaluation,
			       struct text *text)
{
	u64 count =
		program->count ? trace_field_value(program->count, evaluation->payload).number : 0;

	text_put(text, "<stack trace>");
	print_frames(program, evaluation, count ? count : UINT64_MAX, evaluation->symbols, text);
}

static void print_user_stack(const struct program *program, struct evaluation *evaluation,
			     struct text *text)
{
	text_put(text, "<user stack trace>");
	print_frames(program, evaluation, UINT64_MAX, NULL, text);
}

static const struct entry {
	const char *system, *name;
	entry_printer *print;
	const char *message, *data; /* the fields that it needs */
} entries[] = {
	{"ftrace", "print", print_written, NULL, "buf"},
	{"ftrace", "bputs", print_constant, "str", NULL},
	{"ftrace", "bprint", print_formatted, "fmt", "buf"},
	{"ftrace", "kernel_stack", print_kernel_stack, NULL, "caller"},
	{"ftrace", "user_stack", print_user_stack, NULL, "caller"},
	{"bpf_trace", "bpf_trace_printk", print_written, NULL, "bpf_string"},
};

static const struct trace_field *find_field(const struct trace_fields *fields, const char *name)
{
	return name ? fields_find(fields, bytes_of(name)) : NULL;
}

bool entry_recognize(const struct trace_format *format, const struct trace_fields *fields,
		     struct program *program)
{
	for (const struct entry *entry = entries; entry < entries + COUNT_OF(entries); entry++) {
		if (strcmp(format->name, entry->name) != 0 ||
		    strcmp(format->system, entry->system) != 0)
			continue;
		program->ip = find_field(fields, "ip");
		program->count = find_field(fields, "size");
		program->message = find_field(fields, entry->message);
		program->data = find_field(fields, entry->data);
		if ((program->message || !entry->message) && (program->data || !entry->data))
			program->print_entry = entry->print;
	}
	return program->print_entry;
}
