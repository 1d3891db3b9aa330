/* Appends numbers to a buffer in either byte order: the opposite of base/cursor.h. */
#pragma once

#include <endian.h>

#include "base/text.h"

/* The low `size` bytes of `value`, at most 8. */
static inline void store_sized(void *at, u64 value, size_t size, bool big_endian)
{
	u64 ordered = big_endian ? htobe64(value << (64 - 8 * size)) : htole64(value);

	memcpy(at, &ordered, size);
}

static inline void put_sized(struct text *out, u64 value, size_t size, bool big_endian)
{
	if (text_reserve(out, size)) {
		store_sized(out->data + out->length, value, size, big_endian);
		out->length += size;
	}
}
