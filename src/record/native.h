/* Writes records in this machine's byte order. */
#pragma once

#include "base/put.h"
#include "event/attr.h"
#include "format/perf/record_header.h"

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

static inline size_t begin_record(struct text *out, u32 type, u16 misc)
{
	return record_begin(out, type, misc, HOST_BIG_ENDIAN);
}

static inline bool end_record(struct text *out, size_t start)
{
	return record_end(out, start, HOST_BIG_ENDIAN);
}

/* What ends a record like the kernel's, with the time 0: before all of those. */
static inline void put_trailer(struct text *out, u64 sample_type, u64 id)
{
	text_repeat(out, 0, sample_type & SAMPLE_CPU ? 24 : 16);
	if (sample_type & SAMPLE_IDENTIFIER)
		put_u64(out, id);
}
