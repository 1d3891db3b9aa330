/* The layout is that of PKWARE's APPNOTE.TXT, section 4.3. */
#include <errno.h>

#include "base/file.h"
#include "base/put.h"
#include "format/packed/zip.h"

enum {
	ALIGNMENT = 64,
	ALIGNMENT_EXTRA = 0xd935, /* as in Android's archives */
	VERSION_PLAIN = 10,
	VERSION_ZIP64 = 45,
	MADE_ON_UNIX = 3 << 8,
	JANUARY_1_1980 = 0x21, /* the same input gives the same bytes */
};

static void put(struct text *out, u64 value, size_t size)
{
	put_sized(out, value, size, false);
}

static bool is_large(const struct zip_member *member, u64 header_offset)
{
	return member->size >= UINT32_MAX || header_offset >= UINT32_MAX;
}

/* What a local header and a directory entry have in common. */
static void put_description(struct text *out, const struct zip_member *member, bool large,
			    size_t extra_size)
{
	put(out, large ? VERSION_ZIP64 : VERSION_PLAIN, 2);
	put(out, 0, 6); /* flags, method, time */
	put(out, JANUARY_1_1980, 2);
	put(out, member->crc, 4);
	put(out, large ? UINT32_MAX : member->size, 4);
	put(out, large ? UINT32_MAX : member->size, 4);
	put(out, strlen(member->name), 2);
	put(out, extra_size, 2);
}

static void put_large_sizes(struct text *out, u64 size, size_t field_size)
{
	put(out, ZIP64_EXTRA, 2);
	put(out, field_size, 2);
	put(out, size, 8);
	put(out, size, 8);
}

static void put_local_header(struct text *out, const struct zip_member *member, u64 offset)
{
	bool large = is_large(member, offset);
	size_t extra_size = (large ? 20 : 0) + 6;
	size_t padding = -(offset + ZIP_LOCAL_SIZE + strlen(member->name) + extra_size) % ALIGNMENT;

	put(out, ZIP_LOCAL_MAGIC, 4);
	put_description(out, member, large, extra_size + padding);
	text_put(out, member->name);
	if (large)
		put_large_sizes(out, member->size, 16);
	put(out, ALIGNMENT_EXTRA, 2);
	put(out, 2 + padding, 2);
	put(out, ALIGNMENT, 2);
	text_repeat(out, 0, padding);
}

static void put_directory_entry(struct text *out, const struct zip_member *member, u64 offset)
{
	bool large = is_large(member, offset);

	put(out, ZIP_ENTRY_MAGIC, 4);
	put(out, MADE_ON_UNIX | VERSION_ZIP64, 2);
	put_description(out, member, large, large ? 28 : 0);
	put(out, 0, 6); /* comment, disk, internal attributes */
	put(out, (u64)(S_IFREG | 0600) << 16, 4);
	put(out, large ? UINT32_MAX : offset, 4);
	text_put(out, member->name);
	if (large) {
		put_large_sizes(out, member->size, 24);
		put(out, offset, 8);
	}
}

static bool write_and_free(struct zip_writer *writer, struct text *text)
{
	errno = ENOMEM;

	bool written = !text->failed && file_write(writer->fd, text->data, text->length);

	writer->offset += text->length;
	text_free(text);
	return written;
}

bool zip_add(struct zip_writer *writer, const char *name, struct bytes content, u32 crc)
{
	const struct zip_member member = {name, .size = content.size, .crc = crc};
	struct text header = {0};

	put_local_header(&header, &member, writer->offset);
	put_directory_entry(&writer->directory, &member, writer->offset);
	writer->count++;
	writer->offset += content.size;
	return write_and_free(writer, &header) &&
	       file_write(writer->fd, content.data, content.size);
}

static void put_large_end(struct text *out, const struct zip_writer *writer, u64 size)
{
	put(out, ZIP64_END_MAGIC, 4);
	put(out, 44, 8);
	put(out, MADE_ON_UNIX | VERSION_ZIP64, 2);
	put(out, VERSION_ZIP64, 2);
	put(out, 0, 8); /* disks */
	put(out, writer->count, 8);
	put(out, writer->count, 8);
	put(out, size, 8);
	put(out, writer->offset, 8);

	put(out, ZIP64_LOCATOR_MAGIC, 4);
	put(out, 0, 4);
	put(out, writer->offset + size, 8);
	put(out, 1, 4);
}

bool zip_finish(struct zip_writer *writer)
{
	struct text *out = &writer->directory;
	u64 size = out->length;

	if (writer->count >= UINT16_MAX || writer->offset + size >= UINT32_MAX)
		put_large_end(out, writer, size);
	put(out, ZIP_END_MAGIC, 4);
	put(out, 0, 4); /* disks */
	put(out, MIN(writer->count, UINT16_MAX), 2);
	put(out, MIN(writer->count, UINT16_MAX), 2);
	put(out, MIN(size, UINT32_MAX), 4);
	put(out, MIN(writer->offset, UINT32_MAX), 4);
	put(out, 0, 2); /* comment */
	return write_and_free(writer, out);
}
