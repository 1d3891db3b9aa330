#include "profile/field_values.h"

struct combination {
	struct bytes key;
	struct field_value values[];
};

const struct trace_field *event_field(const struct event *event, const char *spec)
{
	const struct trace_format *format = event->format;
	const char *dot = strrchr(spec, '.');

	if (!format || !dot)
		return format ? trace_format_field(format, spec) : NULL;

	struct bytes wanted = {(const u8 *)spec, (size_t)(dot - spec)};

	if (!bytes_equal(wanted, bytes_of(format->name)) &&
	    !bytes_equal(wanted, bytes_of(event->name)))
		return NULL;
	return trace_format_field(format, dot + 1);
}

static const struct trace_field **fields_of(struct field_reader *reader, struct arena *arena,
					    const struct profile_options *options,
					    const struct event *event)
{
	const struct trace_field **fields = table_get(&reader->by_event, (uintptr_t)event);

	if (fields)
		return fields;
	fields = arena_array(arena, options->field_count, sizeof(const struct trace_field *));
	for (size_t i = 0; fields && i < options->field_count; i++)
		fields[i] = event_field(event, options->fields[i]);
	return fields && table_set(&reader->by_event, (uintptr_t)event, (void *)fields) ? fields
											: NULL;
}

static bool is_whole_text(const char *spec)
{
	return strcmp(spec, WHOLE_TRACE_TEXT) == 0;
}

/* The value in a form that is quick to make and to compare. */
static void add_to_key(struct text *key, const struct trace_field *field, const char *spec,
		       const struct visit *visit)
{
	struct trace_value value = {0};

	if (field)
		value = trace_field_value(field, visit_payload(visit));
	else if (is_whole_text(spec))
		visit_print_trace(visit, key);
	text_add(key, (u64[]){value.kind, value.number, value.bytes.size}, 3 * sizeof(u64));
	if (value.bytes.size)
		text_add(key, value.bytes.data, value.bytes.size);
}

static bool make_value(struct field_value *result, struct names *names,
		       const struct trace_field *field, const char *spec, const struct visit *visit)
{
	struct trace_value value = {0};
	struct trace_symbol symbol = {0};
	struct text text = {0};

	if (field)
		value = trace_field_value(field, visit_payload(visit));
	if (value.number && trace_field_points_to_code(field))
		symbol = visit_kernel_symbol((void *)visit, value.number);
	if (symbol.name) {
		value.kind = TRACE_STRING;
		text_add(&text, symbol.name->raw, symbol.name->raw_length);
		if (symbol.displacement)
			text_printf(&text, "+%#" PRIx64, symbol.displacement);
	} else if (value.kind == TRACE_STRING) {
		text_add(&text, value.bytes.data, value.bytes.size);
	} else if (value.kind != TRACE_ABSENT) {
		trace_field_print(field, visit_payload(visit), &text);
	} else if (is_whole_text(spec) && visit->record.event->format) {
		value.kind = TRACE_STRING;
		visit_print_trace(visit, &text);
	} else {
		text_put(&text, "N/A");
	}
	*result = (struct field_value){value.kind, value.kind == TRACE_STRING ? 0 : value.number};
	if (!text.failed)
		result->text = names_intern(
			names, (struct bytes){(const u8 *)text_string(&text), text.length});
	text_free(&text);
	return result->text;
}

static bool has_key(const void *combination, const void *key)
{
	return bytes_equal(((const struct combination *)combination)->key,
			   *(const struct bytes *)key);
}

const struct field_value *field_reader_read(struct field_reader *reader, struct arena *arena,
					    struct names *names,
					    const struct profile_options *options,
					    const struct visit *visit)
{
	const struct trace_field **fields = fields_of(reader, arena, options, visit->record.event);

	if (!fields)
		return NULL;
	reader->key.length = 0;
	text_add(&reader->key, (const void *)&fields, sizeof(fields));
	for (size_t i = 0; i < options->field_count; i++)
		add_to_key(&reader->key, fields[i], options->fields[i], visit);
	if (reader->key.failed)
		return NULL;

	struct bytes key = {(const u8 *)reader->key.data, reader->key.length};
	u64 hash = hash_bytes(key.data, key.size);
	struct combination *known = table_find(&reader->combinations, hash, has_key, &key);

	if (known)
		return known->values;
	known = arena_alloc(arena,
			    sizeof(*known) + options->field_count * sizeof(known->values[0]));
	if (!known)
		return NULL;
	known->key = (struct bytes){arena_copy(arena, key.data, key.size), key.size};
	for (size_t i = 0; i < options->field_count; i++)
		if (!make_value(&known->values[i], names, fields[i], options->fields[i], visit))
			return NULL;
	return known->key.data && table_add(&reader->combinations, hash, known) ? known->values
										: NULL;
}

void field_reader_free(struct field_reader *reader)
{
	table_free(&reader->by_event);
	table_free(&reader->combinations);
	text_free(&reader->key);
}
