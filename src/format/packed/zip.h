/* As much of ZIP as a packed file needs: stored members at absolute offsets, after other bytes. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/text.h"
#include "base/vector.h"

enum {
	ZIP_LOCAL_MAGIC = 0x04034b50,
	ZIP_ENTRY_MAGIC = 0x02014b50,
	ZIP_END_MAGIC = 0x06054b50,
	ZIP64_END_MAGIC = 0x06064b50,
	ZIP64_LOCATOR_MAGIC = 0x07064b50,
	ZIP64_EXTRA = 1,
	ZIP_LOCAL_SIZE = 30,
	ZIP_END_SIZE = 22,
};

/* ZIP's CRC-32. Begin with 0. */
u32 zip_checksum(u32 crc, struct bytes bytes);

/* Set `fd` and `offset`, which is where that file stands. */
struct zip_writer {
	int fd;
	u64 offset;
	u64 count;
	struct text directory;
};

/* These give false with errno. The content begins at a multiple of 64 in the file. */
MUST_CHECK bool zip_add(struct zip_writer *writer, const char *name, struct bytes content, u32 crc);
MUST_CHECK bool zip_finish(struct zip_writer *writer);

struct zip_member {
	const char *name;
	u64 offset, size; /* of its content */
	u32 crc;
};

struct zip_listing {
	VECTOR_MEMBERS(struct zip_member);
	bool has_end; /* the file ends as an archive should */
};

/* Lists the members that lie whole between `start` and `end`, by their local headers alone. */
MUST_CHECK struct error *zip_list(int fd, u64 start, u64 end, struct arena *arena,
				  struct zip_listing *listing);
/* Where a member will end that begins after `start` and is cut by `end`; or 0. */
u64 zip_end_of_open_member(int fd, u64 start, u64 end);
