/* Appends numbers to a buffer in either byte order: the opposite of base/cursor.h. */
#pragma once

#include <endian.h>

#include "base/text.h"

#define HOST_BIG_ENDIAN (BYTE_ORDER == BIG_ENDIAN)

/* The opposite of bit_field(): a word that holds only `value`, which fits the field. */
static inline u64 as_bit_field(u64 value, unsigned first, unsigned width, bool big_endian)
{
	return value << (big_endian ? 64 - first - width : first);
}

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
