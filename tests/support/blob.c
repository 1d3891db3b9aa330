#include "support/blob.h"

#include <stdlib.h>
#include <string.h>

enum { STRING_ALIGNMENT = 64 };

void blob_zeros(struct blob *blob, size_t count)
{
	if (!blob->data || count > blob->capacity - blob->size) {
		blob->capacity = 2 * (blob->size + count) + 64;

		u8 *larger = test_alloc(blob->capacity);

		if (blob->data)
			memcpy(larger, blob->data, blob->size);
		blob->data = larger;
	}
	memset(blob->data + blob->size, 0, count);
	blob->size += count;
}

void blob_bytes(struct blob *blob, const void *data, size_t size)
{
	blob_zeros(blob, size);
	if (size)
		memcpy(blob->data + blob->size - size, data, size);
}

void blob_append(struct blob *blob, const struct blob *more)
{
	blob_bytes(blob, more->data, more->size);
}

void blob_align(struct blob *blob, size_t alignment)
{
	blob_zeros(blob, (alignment - blob->size % alignment) % alignment);
}

void blob_patch(struct blob *blob, size_t offset, u64 value, size_t size)
{
	REQUIRE(offset + size <= blob->size);
	for (size_t i = 0; i < size; i++, value >>= 8)
		blob->data[offset + (blob->big_endian ? size - 1 - i : i)] = (u8)value;
}

void blob_number(struct blob *blob, u64 value, size_t size)
{
	blob_zeros(blob, size);
	blob_patch(blob, blob->size - size, value, size);
}

void blob_u16(struct blob *blob, u16 value)
{
	blob_number(blob, value, sizeof(value));
}

void blob_u32(struct blob *blob, u32 value)
{
	blob_number(blob, value, sizeof(value));
}

void blob_u64(struct blob *blob, u64 value)
{
	blob_number(blob, value, sizeof(value));
}

void blob_string(struct blob *blob, const char *string)
{
	blob_bytes(blob, string, strlen(string) + 1);
}

void blob_hex(struct blob *blob, const char *digits, size_t size)
{
	size_t count = strlen(digits) / 2;

	REQUIRE(count <= size);
	for (size_t i = 0; i < count; i++)
		blob_number(blob, strtoul(formatted("%.2s", digits + 2 * i), NULL, 16), 1);
	blob_zeros(blob, size - count);
}

void blob_sized_string(struct blob *blob, const char *string)
{
	size_t length = strlen(string), size = round_up(length + 1, STRING_ALIGNMENT);

	blob_u32(blob, (u32)size);
	blob_bytes(blob, string, length);
	blob_zeros(blob, size - length);
}

u64 blob_bit_field(const struct blob *blob, u64 value, unsigned first, unsigned width)
{
	return value << (blob->big_endian ? 64 - first - width : first);
}
