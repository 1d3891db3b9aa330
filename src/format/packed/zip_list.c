/* Goes from one local header to the next, so that a cut archive needs no directory. */
#include "base/cursor.h"
#include "base/file.h"
#include "format/packed/zip.h"

enum { LONGEST_HEADER = 1024, MAGIC_SIZE = 4, SEARCH_STEP = 4096 };

struct lister {
	int fd;
	u64 end;
	struct arena *arena;
	struct zip_listing *listing;
};

static struct cursor read_at(const struct lister *lister, u64 offset, u8 *buffer, size_t room)
{
	ssize_t got = offset < lister->end ? file_read_at(lister->fd, buffer,
							  MIN(room, lister->end - offset), offset)
					   : 0;

	return cursor_over((struct bytes){buffer, (size_t)MAX(got, 0)}, false);
}

static u32 magic_at(const struct lister *lister, u64 offset)
{
	u8 buffer[MAGIC_SIZE];
	struct cursor cursor = read_at(lister, offset, buffer, sizeof(buffer));

	return cursor_u32(&cursor);
}

static u64 large_size(struct cursor extra)
{
	while (cursor_left(&extra)) {
		u16 id = cursor_u16(&extra);
		struct cursor field = cursor_over(cursor_bytes(&extra, cursor_u16(&extra)), false);

		if (id == ZIP64_EXTRA)
			return cursor_u64(&field);
	}
	return UINT64_MAX;
}

struct local_header {
	u8 buffer[LONGEST_HEADER];
	struct bytes name;
	struct zip_member member; /* without its name */
};

/* Gives where the member claims to end, or 0 if this is no header of a stored one. */
static u64 read_header(const struct lister *lister, u64 offset, struct local_header *result)
{
	struct cursor header = read_at(lister, offset, result->buffer, sizeof(result->buffer));

	cursor_skip(&header, 8);

	bool stored = cursor_u16(&header) == 0;

	cursor_skip(&header, 4);

	struct zip_member member = {.crc = cursor_u32(&header)};

	member.size = cursor_u32(&header);
	cursor_skip(&header, 4);

	u16 name_size = cursor_u16(&header), extra_size = cursor_u16(&header);
	struct bytes name = cursor_bytes(&header, name_size);
	struct cursor extra = cursor_over(cursor_bytes(&header, extra_size), false);

	member.offset = offset + ZIP_LOCAL_SIZE + name_size + extra_size;
	if (member.size == UINT32_MAX)
		member.size = large_size(extra);
	result->name = name;
	result->member = member;
	return header.overrun || !stored ? 0 : add_saturating(member.offset, member.size);
}

/* Sets `next` to the end of the member at `offset`, if there is one. False without memory. */
static bool take_member(const struct lister *lister, u64 offset, u64 *next)
{
	struct local_header header;
	u64 end = read_header(lister, offset, &header);

	if (!end || end > lister->end)
		return true;
	*next = end;
	header.member.name = arena_string(lister->arena, header.name);
	return header.member.name && VECTOR_PUSH(lister->listing, header.member);
}

static u64 find_header(const struct lister *lister, u64 offset)
{
	u8 buffer[SEARCH_STEP + MAGIC_SIZE - 1];

	for (; offset < lister->end; offset += SEARCH_STEP) {
		struct cursor piece = read_at(lister, offset, buffer, sizeof(buffer));
		const u8 *found = memmem(buffer, cursor_left(&piece), "PK\3\4", MAGIC_SIZE);

		if (found)
			return offset + (u64)(found - buffer);
	}
	return lister->end;
}

struct error *zip_list(int fd, u64 start, u64 end, struct arena *arena, struct zip_listing *listing)
{
	const struct lister lister = {fd, end, arena, listing};

	listing->has_end = end - start >= ZIP_END_SIZE &&
			   magic_at(&lister, end - ZIP_END_SIZE) == ZIP_END_MAGIC;
	for (u64 offset = find_header(&lister, start); offset < end;) {
		u64 next = end;

		TRY_ALLOC(take_member(&lister, offset, &next));

		u32 magic = magic_at(&lister, next);

		/*
		 * With no header next, this member's size or that header is damaged. The search
		 * that follows may come upon an archive inside a member, so no directory ends it.
		 */
		if (magic == ZIP_LOCAL_MAGIC)
			offset = next;
		else
			offset = find_header(&lister, magic == ZIP_ENTRY_MAGIC ? next : offset + 1);
	}
	return NULL;
}

u64 zip_end_of_open_member(int fd, u64 start, u64 end)
{
	const struct lister lister = {fd, end};
	struct local_header header;

	for (u64 at = find_header(&lister, start); at < end; at = find_header(&lister, at + 1)) {
		u64 claimed = read_header(&lister, at, &header);

		if (claimed > end)
			return claimed;
	}
	return 0;
}
