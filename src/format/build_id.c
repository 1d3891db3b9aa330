#include "format/build_id.h"

#include <elf.h>

struct build_id build_id_from(struct bytes bytes)
{
	struct build_id id = {0};
	size_t size = MIN(bytes.size, sizeof(id.bytes));

	for (size_t i = 0; i < size; i++) {
		id.bytes[i] = bytes.data[i];
		if (id.bytes[i])
			id.size = (u8)size;
	}
	return id;
}

struct build_id build_id_from_notes(struct cursor notes)
{
	while (cursor_left(&notes)) {
		u32 owner_size = cursor_u32(&notes);
		u32 size = cursor_u32(&notes);
		u32 type = cursor_u32(&notes);
		struct bytes owner = cursor_padded_text(&notes, round_up(owner_size, 4));
		struct bytes content = cursor_bytes(&notes, size);

		if (type == NT_GNU_BUILD_ID && bytes_equal(owner, bytes_of(ELF_NOTE_GNU)))
			return build_id_from(content);
		cursor_skip(&notes, -size % 4);
	}
	return (struct build_id){0};
}

bool build_id_equal(const struct build_id *a, const struct build_id *b)
{
	return memcmp(a->bytes, b->bytes, sizeof(a->bytes)) == 0;
}
