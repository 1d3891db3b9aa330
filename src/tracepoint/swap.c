/* A payload in the other byte order. */
#include "tracepoint/formats.h"

/* Reverses each whole item of `part`, which lies in `payload`, into the same place in `swapped`. */
static void swap_items(struct bytes part, size_t size, struct bytes payload, u8 *swapped)
{
	for (size_t item = 0; size > 1 && item + size <= part.size; item += size)
		for (size_t i = 0; i < size; i++)
			swapped[part.data - payload.data + item + i] =
				part.data[item + size - 1 - i];
}

bool trace_format_swap(const struct trace_format *format, struct bytes payload, u8 *swapped)
{
	const struct trace_fields *fields = format_fields(format);

	for (size_t i = 0; fields && i < fields->count; i++) {
		const struct trace_field *field = &fields->items[i];

		if (!field_is_present(field, payload))
			continue;
		if (field->place == FIELD_DATA_LOC || field->place == FIELD_REL_LOC)
			swap_items((struct bytes){payload.data + field->offset, field->size},
				   MIN(field->size, 4), payload, swapped);
		swap_items(field_bytes(field, payload), field->swapped_size, payload, swapped);
	}
	return fields;
}
