/* The BUILD_ID section and record. */
#include "format/describe/section.h"
#include "format/perf/record_header.h"

enum { ID_FIELD_SIZE = 24 }; /* 20 bytes, then the size and padding */

/* Before Linux 2.6.35 there was no pid, so the path began where the size now is. */
static bool lacks_pid(u16 misc, struct cursor body)
{
	cursor_skip(&body, ID_FIELD_SIZE);
	u8 byte = cursor_u8(&body);

	return !(misc & MISC_BUILD_ID_HAS_SIZE) && (byte == '/' || byte == '[');
}

/* Before Linux 5.10 a shorter id, of MD5 or lld's 8 bytes, was only padded with zeros. */
static u8 size_without_padding(const struct build_id *id)
{
	size_t used = sizeof(id->bytes);

	while (used && !id->bytes[used - 1])
		used--;
	return (u8)MIN(round_up(used, 8), sizeof(id->bytes));
}

bool build_id_record_decode(struct build_id_record *result, u16 misc, struct cursor body)
{
	struct build_id *id = &result->build_id;
	bool guest =
		mode_in_misc(misc) == MODE_GUEST_KERNEL || mode_in_misc(misc) == MODE_GUEST_USER;

	if (lacks_pid(misc, body))
		result->pid = guest ? GUEST_PID : HOST_PID;
	else
		result->pid = (s32)cursor_u32(&body);

	struct bytes field = cursor_bytes(&body, ID_FIELD_SIZE);

	if (body.overrun)
		return false;
	memcpy(id->bytes, field.data, sizeof(id->bytes));
	id->size = misc & MISC_BUILD_ID_HAS_SIZE ? field.data[sizeof(id->bytes)]
						 : size_without_padding(id);
	if (id->size > sizeof(id->bytes))
		return false;
	memset(id->bytes + id->size, 0, sizeof(id->bytes) - id->size);
	result->path = cursor_padded_text(&body, cursor_left(&body));
	return true;
}

static struct error *add_build_id(struct recording *recording, u16 misc,
				  const struct build_id_record *record)
{
	struct recorded_build_id entry = {
		.path = arena_string(&recording->arena, record->path),
		.build_id = record->build_id,
		.mode = mode_in_misc(misc),
		.pid = record->pid,
	};

	TRY_ALLOC(entry.path && VECTOR_PUSH(&recording->build_ids, entry));
	return NULL;
}

struct error *apply_build_ids(struct recording *recording, struct cursor *cursor)
{
	for (size_t entry = 1; cursor_left(cursor); entry++) {
		struct build_id_record record;

		cursor_skip(cursor, 4);
		u16 misc = cursor_u16(cursor);
		u16 size = cursor_u16(cursor);
		struct bytes body = cursor_bytes(cursor, size - MIN(size, PERF_HEADER_SIZE));

		if (cursor->overrun)
			break;
		if (!build_id_record_decode(&record, misc, cursor_over(body, cursor->big_endian)))
			return error_new(ERROR_DAMAGED,
					 "entry %zu of the BUILD_ID section has an impossible size",
					 entry);
		TRY(add_build_id(recording, misc, &record));
	}
	return NULL;
}
