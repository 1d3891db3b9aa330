#include "tracepoint/formats.h"

void trace_format_print(const struct trace_format *format, struct bytes payload,
			const struct trace_symbols *symbols UNUSED, struct text *text)
{
	const struct trace_fields *fields = format_fields(format);
	size_t start = text->length;

	for (size_t i = 0; fields && i < fields->count && !is_overlong(text, start); i++)
		if (!fields->items[i].is_common)
			field_print_pair(&fields->items[i], payload, start, text);
}

bool trace_format_falls_back(const struct trace_format *format UNUSED)
{
	return true;
}
