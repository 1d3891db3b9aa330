/* Comparing and slicing borrowed bytes, which need not end with a NUL. */
#pragma once

#include <string.h>

#include "base/types.h"

static inline struct bytes bytes_of(const char *string)
{
	return (struct bytes){(const u8 *)string, strlen(string)};
}

static inline bool bytes_equal(struct bytes a, struct bytes b)
{
	return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool bytes_start_with(struct bytes bytes, const char *prefix)
{
	size_t size = strlen(prefix);

	return bytes.size >= size && memcmp(bytes.data, prefix, size) == 0;
}

static inline bool bytes_end_with(struct bytes bytes, const char *suffix)
{
	size_t size = strlen(suffix);

	return bytes.size >= size && memcmp(bytes.data + bytes.size - size, suffix, size) == 0;
}

/* Both accept a position beyond the end. */
static inline struct bytes bytes_from(struct bytes bytes, u64 start)
{
	size_t skipped = (size_t)MIN(start, bytes.size);

	return skipped ? (struct bytes){bytes.data + skipped, bytes.size - skipped} : bytes;
}

static inline struct bytes bytes_before(struct bytes bytes, u64 end)
{
	return (struct bytes){bytes.data, (size_t)MIN(end, bytes.size)};
}

static inline struct bytes bytes_before_nul(struct bytes bytes)
{
	return bytes.size ? bytes_before(bytes, strnlen((const char *)bytes.data, bytes.size))
			  : bytes;
}

/* The bytes before the first `separator`, or all of them. `rest` becomes what follows. */
static inline struct bytes bytes_take_until(struct bytes *rest, char separator)
{
	const u8 *found = rest->size ? memchr(rest->data, separator, rest->size) : NULL;
	struct bytes before = found ? bytes_before(*rest, (u64)(found - rest->data)) : *rest;

	*rest = bytes_from(*rest, (u64)before.size + 1);
	return before;
}
