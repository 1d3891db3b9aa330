/*
 * A tracepoint's format, a filter, the kernel's constant strings and a payload, in this order and
 * with NULs between them. The way gives the kernel's byte order and word size.
 */
#include <stdlib.h>

#include "base/cursor.h"
#include "fuzz/target.h"
#include "tracepoint/filter.h"

static struct trace_symbol find_symbol(void *context UNUSED, u64 address)
{
	static const char spelling[NAME_COPY_SIZE] = "function";
	static const struct name name = {spelling, spelling, 8, 8};

	return (struct trace_symbol){address & 1 ? NULL : &name, address % 0x100};
}

static const struct trace_symbols symbols = {find_symbol};

static size_t print(const struct trace_format *format, struct bytes payload)
{
	struct text text = {0};
	struct json json = {&text};
	u8 *swapped = exact_copy(payload);
	const struct trace_field *field;

	PROMISE(trace_format_swap(format, payload, swapped));
	free(swapped);
	trace_format_json(format, payload, &json);
	for (size_t i = 0; (field = trace_format_field_at(format, i)); i++)
		trace_field_print(field, payload, &text);
	shown(&text);
	trace_format_print(format, payload, &symbols, &text);
	return shown(&text);
}

static void filter(const struct trace_format *format, struct bytes text, struct bytes payload)
{
	const struct trace_occurrence occurrence = {payload, bytes_of("app"), 1, &symbols};
	const struct trace_condition *condition;
	struct trace_filter *parsed;
	char *string = string_copy(text);

	if (succeeds(trace_filter_parse(string, &parsed))) {
		if (succeeds(trace_filter_bind(parsed, format, &condition)))
			trace_condition_holds(condition, &occurrence);
		trace_filter_unknown_field(parsed);
		trace_filter_destroy(parsed);
	}
	free(string);
}

/* A copy, so that reading past its end shows. */
static struct bytes next_part(struct bytes *rest)
{
	struct bytes part = {rest->data, strnlen((const char *)rest->data, rest->size)};
	size_t taken = MIN(part.size + 1, rest->size);

	*rest = (struct bytes){rest->data + taken, rest->size - taken};
	return (struct bytes){exact_copy(part), part.size};
}

static size_t read_format(struct bytes input, unsigned way)
{
	struct trace_formats *formats = trace_formats_create(way & 1, way & 2 ? 4 : 8);
	struct bytes text = next_part(&input), condition = next_part(&input);
	struct bytes strings = next_part(&input);

	PROMISE(formats);
	/* Only the system "ftrace" has entries that are printed by code of their own. */
	succeeds(trace_formats_add(formats, bytes_of(way & 4 ? "ftrace" : "test"), text));
	succeeds(trace_formats_add_strings(formats, strings));

	const struct trace_format *format = trace_formats_find(formats, 1);
	size_t length = format ? print(format, input) : 0;

	filter(format, condition, input);
	trace_formats_destroy(formats);
	free((u8 *)text.data);
	free((u8 *)condition.data);
	free((u8 *)strings.data);
	return length;
}

const struct target target_formats = {"formats", read_format, 8};
