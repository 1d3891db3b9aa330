/* The ZIP archive and its manifest, as they follow a recording. */
#include <stdlib.h>

#include "base/cursor.h"
#include "format/packed/zip.h"
#include "fuzz/views.h"

enum { CRC_AT = 14, SIZE_AT = 18, NAME_SIZE_AT = 26, EXTRA_SIZE_AT = 28 };

/* Without this, no changed byte of a manifest would be parsed. */
static void mend_checksums(u8 *archive, size_t size)
{
	for (size_t at = 0; at + ZIP_LOCAL_SIZE <= size; at++) {
		u8 *header = archive + at;

		if (load_sized(header, 4, false) != ZIP_LOCAL_MAGIC)
			continue;

		struct cursor member = cursor_over((struct bytes){header, size - at}, false);

		cursor_skip(&member, ZIP_LOCAL_SIZE + load_sized(header + NAME_SIZE_AT, 2, false) +
					     load_sized(header + EXTRA_SIZE_AT, 2, false));

		u32 crc = zip_checksum(
			0, cursor_bytes(&member, load_sized(header + SIZE_AT, 4, false)));

		for (unsigned i = 0; i < 4; i++)
			header[CRC_AT + i] = (u8)(crc >> 8 * i);
	}
}

static size_t read_archive(struct bytes input, unsigned way)
{
	u8 *archive = exact_copy(input);

	if (way < NAMING_VIEW_COUNT)
		mend_checksums(archive, input.size);
	input_write_after_scene((struct bytes){archive, input.size});
	free(archive);
	return view_input(way);
}

const struct target target_packed = {"packed", read_archive, VIEW_COUNT};
