/* Builds bytes in either order: `struct blob blob = {.big_endian = true};`. */
#pragma once

#include "support/test.h"

struct blob {
	u8 *data;
	size_t size, capacity;
	bool big_endian;
};

void blob_bytes(struct blob *blob, const void *data, size_t size);
void blob_append(struct blob *blob, const struct blob *more);
void blob_zeros(struct blob *blob, size_t count);
/* Zeros up to a multiple of `alignment`. */
void blob_align(struct blob *blob, size_t alignment);

void blob_number(struct blob *blob, u64 value, size_t size);
void blob_u16(struct blob *blob, u16 value);
void blob_u32(struct blob *blob, u32 value);
void blob_u64(struct blob *blob, u64 value);
/* Overwrites a number. */
void blob_patch(struct blob *blob, size_t offset, u64 value, size_t size);

/* With its NUL. */
void blob_string(struct blob *blob, const char *string);
/* The bytes that pairs of hexadecimal digits stand for, then zeros up to `size`. */
void blob_hex(struct blob *blob, const char *digits, size_t size);
/* As feature sections hold text: a 32-bit size, then the padded string. */
void blob_sized_string(struct blob *blob, const char *string);
/* `value` placed as a C bit-field of `width` bits that follows `first` bits of a 64-bit word. */
u64 blob_bit_field(const struct blob *blob, u64 value, unsigned first, unsigned width);
