/* Reads and writes the header of a perf.data record: its type, `misc` and size. */
#pragma once

#include "base/cursor.h"
#include "base/put.h"
#include "format/perf/types.h"
#include "format/record.h"

static inline u32 record_type(const u8 *record, bool big_endian)
{
	return load_u32(record, big_endian);
}

static inline u16 record_misc(const u8 *record, bool big_endian)
{
	return load_u16(record + 4, big_endian);
}

static inline enum cpu_mode mode_in_misc(u16 misc)
{
	unsigned mode = misc & MISC_MODE_MASK;

	return mode < MODE_COUNT ? (enum cpu_mode)mode : MODE_UNKNOWN;
}

static inline u16 record_size(const u8 *record, bool big_endian)
{
	return load_u16(record + 6, big_endian);
}

static inline struct cursor record_body(struct bytes record, bool big_endian)
{
	struct cursor body = cursor_over(record, big_endian);

	cursor_skip(&body, PERF_HEADER_SIZE);
	return body;
}

/* Returns where the record starts, for record_end(). */
static inline size_t record_begin(struct text *out, u32 type, u16 misc, bool big_endian)
{
	size_t start = out->length;

	put_sized(out, type, 4, big_endian);
	put_sized(out, misc, 2, big_endian);
	put_sized(out, 0, 2, big_endian);
	return start;
}

/* A record that is too long for its header is taken back, and gives false. */
static inline bool record_end(struct text *out, size_t start, bool big_endian)
{
	size_t size = out->length - start;

	if (size > UINT16_MAX)
		out->length = start;
	else if (!out->failed)
		store_sized(out->data + start + 6, size, 2, big_endian);
	return size <= UINT16_MAX;
}
