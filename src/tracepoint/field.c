#include "tracepoint/field.h"

#include "base/escape.h"
#include "tracepoint/formats.h"

struct bytes field_bytes(const struct trace_field *field, struct bytes payload)
{
	struct bytes rest = bytes_from(payload, field->offset);

	if (field->place == FIELD_FIXED)
		return bytes_before(rest, field->size);
	if (field->place == FIELD_TRAILING)
		return rest;
	if (!field_is_present(field, payload))
		return bytes_before(rest, 0);
	/* Linux 2.6.31 stores no length. */
	if (field->size < 4)
		return bytes_from(payload, load_u16(rest.data, field->big_endian));

	u32 word = load_u32(rest.data, field->big_endian);
	struct bytes base = field->place == FIELD_REL_LOC ? bytes_from(rest, 4) : payload;

	return bytes_before(bytes_from(base, word & 0xffff), word >> 16);
}

struct trace_value trace_field_value(const struct trace_field *field, struct bytes payload)
{
	if (!field_is_present(field, payload))
		return (struct trace_value){TRACE_ABSENT};
	if (field_is_number(field))
		return (struct trace_value){field->kind, field_number(field, payload)};

	struct bytes bytes = field_bytes(field, payload);

	return (struct trace_value){field->kind, 0,
				    field->kind == TRACE_STRING ? bytes_before_nul(bytes) : bytes};
}

static size_t count_items(const struct trace_field *field, struct trace_value array)
{
	return array.bytes.size / field->type.size;
}

/* Items of 64 bits are mostly addresses or masks. */
static struct trace_value item_at(const struct trace_field *field, struct trace_value array,
				  size_t index)
{
	struct c_type type = field->type;
	enum trace_value_kind unsigned_kind = type.size == 8 ? TRACE_ADDRESS : TRACE_UNSIGNED;

	return (struct trace_value){
		type.is_signed ? TRACE_SIGNED : unsigned_kind,
		load_typed(array.bytes.data + index * type.size, type, field->big_endian),
	};
}

static void print_value(const struct trace_field *field, struct trace_value value,
			struct text *text)
{
	switch (value.kind) {
	case TRACE_ABSENT:
		text_char(text, '?');
		break;
	case TRACE_SIGNED:
		text_signed(text, (s64)value.number, 0);
		break;
	case TRACE_UNSIGNED:
		text_unsigned(text, value.number, 0);
		break;
	case TRACE_ADDRESS:
		text_address(text, value.number);
		break;
	case TRACE_STRING:
		text_escaped(text, value.bytes);
		break;
	case TRACE_ARRAY:
		text_char(text, '{');
		for (size_t i = 0; i < count_items(field, value); i++) {
			if (i)
				text_char(text, ',');
			print_value(field, item_at(field, value, i), text);
		}
		text_char(text, '}');
		break;
	}
}

void trace_field_print(const struct trace_field *field, struct bytes payload, struct text *text)
{
	print_value(field, trace_field_value(field, payload), text);
}

void field_print_pair(const struct trace_field *field, struct bytes payload, size_t start,
		      struct text *text)
{
	if (text->length > start)
		text_char(text, ' ');
	text_put(text, field->name);
	text_char(text, '=');
	trace_field_print(field, payload, text);
}

static void write_value(const struct trace_field *field, const char *key, struct trace_value value,
			struct json *json)
{
	switch (value.kind) {
	case TRACE_ABSENT:
		json_string(json, key, NULL);
		break;
	case TRACE_SIGNED:
		json_signed(json, key, (s64)value.number);
		break;
	case TRACE_UNSIGNED:
		json_unsigned(json, key, value.number);
		break;
	case TRACE_ADDRESS:
		json_hex(json, key, value.number);
		break;
	case TRACE_STRING:
		json_bytes(json, key, value.bytes);
		break;
	case TRACE_ARRAY:
		json_begin_array(json, key);
		for (size_t i = 0; i < count_items(field, value); i++)
			write_value(field, NULL, item_at(field, value, i), json);
		json_end_array(json);
		break;
	}
}

void trace_format_json(const struct trace_format *format, struct bytes payload, struct json *json)
{
	const struct trace_fields *fields = format_fields(format);
	size_t start = json->text->length;

	if (!fields) {
		json->text->failed = true;
		return;
	}
	for (size_t i = 0; i < fields->count && !is_overlong(json->text, start); i++) {
		const struct trace_field *field = &fields->items[i];

		if (!field->is_common)
			write_value(field, field->name, trace_field_value(field, payload), json);
	}
}

bool trace_format_load_fields(const struct trace_format *format)
{
	return format_fields(format);
}

const struct trace_field *trace_format_field_at(const struct trace_format *format, size_t index)
{
	const struct trace_fields *fields = format_fields(format);

	return fields && index < fields->count ? &fields->items[index] : NULL;
}

const struct trace_field *trace_format_field(const struct trace_format *format, const char *name)
{
	const struct trace_fields *fields = format_fields(format);

	return fields ? fields_find(fields, bytes_of(name)) : NULL;
}
