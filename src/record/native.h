/* Writes records in this machine's byte order. */
#pragma once

#include "base/put.h"
#include "event/attr.h"
#include "format/perf/types.h"

static inline void put_u32(struct text *out, u64 value)
{
	put_sized(out, value, 4, HOST_BIG_ENDIAN);
}

static inline void put_u64(struct text *out, u64 value)
{
	put_sized(out, value, 8, HOST_BIG_ENDIAN);
}

/* With a NUL, and then as many more as make a multiple of 8. */
static inline void put_padded(struct text *out, const char *string)
{
	text_put(out, string);
	text_repeat(out, 0, 8 - strlen(string) % 8);
}

/* Returns where the record starts, for end_record(). */
static inline size_t begin_record(struct text *out, u32 type, u16 misc)
{
	size_t start = out->length;

	put_u32(out, type);
	put_sized(out, misc, 2, HOST_BIG_ENDIAN);
	put_sized(out, 0, 2, HOST_BIG_ENDIAN);
	return start;
}

/* A record that is too long for its header is taken back, and gives false. */
static inline bool end_record(struct text *out, size_t start)
{
	size_t size = out->length - start;

	if (size > UINT16_MAX)
		out->length = start;
	else if (!out->failed)
		store_sized(out->data + start + 6, size, 2, HOST_BIG_ENDIAN);
	return size <= UINT16_MAX;
}

/* What ends a record like the kernel's, with the time 0: before all of those. */
static inline void put_trailer(struct text *out, u64 sample_type, u64 id)
{
	text_repeat(out, 0, sample_type & SAMPLE_CPU ? 24 : 16);
	if (sample_type & SAMPLE_IDENTIFIER)
		put_u64(out, id);
}
