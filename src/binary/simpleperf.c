#include "binary/simpleperf.h"

#include "format/describe/features.h"

struct entry {
	struct bytes path;
	struct cursor body;
	bool is_protobuf;
};

enum wire_type { WIRE_VARINT, WIRE_64_BITS, WIRE_BYTES, WIRE_32_BITS = 5 };
enum file_field { PATH = 1, TYPE, CODE_ADDRESS, SYMBOL, ELF_DETAILS = 6, MODULE_DETAILS };
enum symbol_field { SYMBOL_START = 1, SYMBOL_SIZE, SYMBOL_NAME };
enum details_field { CODE_OFFSET = 1 };

struct field {
	u64 tag, number;
	struct bytes bytes;
};

static bool next_field(struct cursor *message, struct field *field)
{
	u64 key = cursor_varint(message);

	*field = (struct field){key >> 3};
	if (key % 8 == WIRE_VARINT)
		field->number = cursor_varint(message);
	else if (key % 8 == WIRE_BYTES)
		field->bytes = cursor_bytes(message, cursor_varint(message));
	else if (key % 8 == WIRE_64_BITS || key % 8 == WIRE_32_BITS)
		cursor_skip(message, key % 8 == WIRE_64_BITS ? 8 : 4);
	else
		cursor_fail(message);
	return !message->overrun;
}

/* A field that is left out has the value 0, or no bytes. */
static struct field find_field(struct bytes bytes, u64 tag)
{
	struct cursor message = cursor_over(bytes, false);

	for (struct field field; next_field(&message, &field);)
		if (field.tag == tag)
			return field;
	return (struct field){0};
}

static bool has_path(const void *entry, const void *path)
{
	return bytes_equal(((const struct entry *)entry)->path, *(const struct bytes *)path);
}

static const struct entry *find_entry(const struct simpleperf_index *index, struct bytes path)
{
	return table_find(&index->entries, hash_bytes(path.data, path.size), has_path, &path);
}

static bool index_section(struct simpleperf_index *index, const struct recording *recording,
			  enum feature feature)
{
	struct cursor section = cursor_over(recording->features[feature], recording->big_endian);

	while (cursor_left(&section)) {
		struct bytes body = cursor_bytes(&section, cursor_u32(&section));
		struct entry entry = {.body = cursor_over(body, recording->big_endian),
				      .is_protobuf = feature == FEATURE_SIMPLEPERF_FILE2};

		entry.path = entry.is_protobuf ? find_field(body, PATH).bytes
					       : bytes_of(cursor_string(&entry.body));
		if (!entry.path.size || find_entry(index, entry.path))
			continue;

		struct entry *kept = arena_copy(&index->arena, &entry, sizeof(entry));

		if (!kept ||
		    !table_add(&index->entries, hash_bytes(entry.path.data, entry.path.size), kept))
			return false;
	}
	return true;
}

bool simpleperf_index_build(struct simpleperf_index *index, const struct recording *recording)
{
	return index_section(index, recording, FEATURE_SIMPLEPERF_FILE) &&
	       index_section(index, recording, FEATURE_SIMPLEPERF_FILE2);
}

void simpleperf_index_free(struct simpleperf_index *index)
{
	table_free(&index->entries);
	arena_free(&index->arena);
}

static bool read_plain(struct cursor body, struct simpleperf_file *file, struct symbols *symbols)
{
	file->type = cursor_u32(&body);
	file->code_address = cursor_u64(&body);
	for (u32 count = cursor_u32(&body); count && !body.overrun; count--) {
		u64 start = cursor_u64(&body);
		u32 size = cursor_u32(&body);
		const char *name = cursor_string(&body);

		if (*name && !symbols_add(symbols, start, size, name, RANK_SIZED))
			return false;
	}
	/* Early versions end here. */
	file->code_offset = cursor_u64(&body);
	file->has_code_offset = !body.overrun;
	return true;
}

static bool add_symbol_message(struct symbols *symbols, struct bytes message)
{
	const char *name = arena_string(&symbols->arena, find_field(message, SYMBOL_NAME).bytes);

	if (name && !*name)
		return true;
	return name && symbols_add(symbols, find_field(message, SYMBOL_START).number,
				   find_field(message, SYMBOL_SIZE).number, name, RANK_SIZED);
}

static bool read_protobuf(struct cursor body, struct simpleperf_file *file, struct symbols *symbols)
{
	for (struct field field; next_field(&body, &field);) {
		if (field.tag == TYPE) {
			file->type = (u32)field.number;
		} else if (field.tag == CODE_ADDRESS) {
			file->code_address = field.number;
		} else if (field.tag == ELF_DETAILS || field.tag == MODULE_DETAILS) {
			file->code_offset = find_field(field.bytes, CODE_OFFSET).number;
			file->has_code_offset = true;
		} else if (field.tag == SYMBOL && !add_symbol_message(symbols, field.bytes)) {
			return false;
		}
	}
	return true;
}

bool simpleperf_read_symbols(const struct simpleperf_index *index, struct bytes path,
			     struct simpleperf_file *file, struct symbols *symbols)
{
	const struct entry *entry = find_entry(index, path);

	*file = (struct simpleperf_file){0};
	if (!entry)
		return true;
	if (!(entry->is_protobuf ? read_protobuf : read_plain)(entry->body, file, symbols))
		return false;
	if (file->code_offset == UINT64_MAX)
		file->has_code_offset = false;
	return symbols_finish(symbols);
}
