/*
 * Every outside byte is read through here. A read past the end gives zeros and sets `overrun`,
 * which stays set: a parser reads a whole structure and checks once.
 */
#pragma once

#include <endian.h>

#include "base/bytes.h"

static inline u16 load_u16(const u8 *at, bool big_endian)
{
	u16 value;

	memcpy(&value, at, sizeof(value));
	return big_endian ? be16toh(value) : le16toh(value);
}

static inline u32 load_u32(const u8 *at, bool big_endian)
{
	u32 value;

	memcpy(&value, at, sizeof(value));
	return big_endian ? be32toh(value) : le32toh(value);
}

static inline u64 load_u64(const u8 *at, bool big_endian)
{
	u64 value;

	memcpy(&value, at, sizeof(value));
	return big_endian ? be64toh(value) : le64toh(value);
}

/* An unsigned number of 1, 2, 4 or 8 bytes. */
static inline u64 load_sized(const u8 *at, size_t size, bool big_endian)
{
	if (size == 8)
		return load_u64(at, big_endian);
	if (size == 4)
		return load_u32(at, big_endian);
	return size == 2 ? load_u16(at, big_endian) : *at;
}

/*
 * The C bit-field of `width` bits (below 64) that follows `first` declared bits in a 64-bit
 * word. Big-endian compilers fill the word from the top.
 */
static inline u64 bit_field(u64 word, unsigned first, unsigned width, bool big_endian)
{
	return word >> (big_endian ? 64 - first - width : first) & (BIT(width) - 1);
}

/* The signed number in the low `bits` (1 to 63) of `field`, ready to be added. */
static inline u64 sign_extend(u64 field, unsigned bits)
{
	return ((field & (BIT(bits) - 1)) ^ BIT(bits - 1)) - BIT(bits - 1);
}

struct cursor {
	const u8 *at, *end;
	bool big_endian;
	bool overrun;
};

static inline struct cursor cursor_over(struct bytes bytes, bool big_endian)
{
	const u8 *start = bytes.data ? bytes.data : (const u8 *)"";

	return (struct cursor){start, start + bytes.size, big_endian, false};
}

static inline size_t cursor_left(const struct cursor *cursor)
{
	return (size_t)(cursor->end - cursor->at);
}

static inline void cursor_fail(struct cursor *cursor)
{
	cursor->at = cursor->end;
	cursor->overrun = true;
}

/* The next `size` bytes, or none if they are not all there. */
static inline struct bytes cursor_bytes(struct cursor *cursor, u64 size)
{
	if (unlikely(size > cursor_left(cursor))) {
		cursor_fail(cursor);
		return (struct bytes){cursor->at, 0};
	}
	cursor->at += size;
	return (struct bytes){cursor->at - size, (size_t)size};
}

static inline void cursor_skip(struct cursor *cursor, u64 size)
{
	cursor_bytes(cursor, size);
}

/* `count` if that many items of at least `item_size` bytes can follow; otherwise 0. */
static inline size_t cursor_count(struct cursor *cursor, u64 count, size_t item_size)
{
	u64 size;

	if (unlikely(__builtin_mul_overflow(count, item_size, &size) ||
		     size > cursor_left(cursor))) {
		cursor_fail(cursor);
		return 0;
	}
	return (size_t)count;
}

static inline u64 cursor_sized(struct cursor *cursor, size_t size)
{
	if (unlikely(size > cursor_left(cursor))) {
		cursor_fail(cursor);
		return 0;
	}
	cursor->at += size;
	return load_sized(cursor->at - size, size, cursor->big_endian);
}

static inline u8 cursor_u8(struct cursor *cursor)
{
	return (u8)cursor_sized(cursor, 1);
}

static inline u16 cursor_u16(struct cursor *cursor)
{
	return (u16)cursor_sized(cursor, 2);
}

static inline u32 cursor_u32(struct cursor *cursor)
{
	return (u32)cursor_sized(cursor, 4);
}

static inline u64 cursor_u64(struct cursor *cursor)
{
	return cursor_sized(cursor, 8);
}

/* Seven bits a byte, low bits first: DWARF's ULEB128 and protobuf's varint. */
static inline u64 cursor_varint(struct cursor *cursor)
{
	u64 value = 0;

	for (unsigned shift = 0;; shift += 7) {
		u8 byte = cursor_u8(cursor);

		if (shift < 64)
			value |= (u64)(byte & 0x7f) << shift;
		if (!(byte & 0x80))
			return value;
	}
}

/* DWARF's SLEB128. */
static inline s64 cursor_signed_varint(struct cursor *cursor)
{
	const u8 *start = cursor->at;
	u64 value = cursor_varint(cursor);
	size_t bits = 7 * (size_t)(cursor->at - start);

	return (s64)(bits && bits < 64 ? sign_extend(value, (unsigned)bits) : value);
}

/* The text in a field of `size` bytes: up to its first NUL, or all of it. */
static inline struct bytes cursor_padded_text(struct cursor *cursor, u64 size)
{
	struct bytes field = cursor_bytes(cursor, size);

	return (struct bytes){field.data, strnlen((const char *)field.data, field.size)};
}

/* A NUL-terminated string, in place; "" if it does not end. */
static inline const char *cursor_string(struct cursor *cursor)
{
	const char *string = (const char *)cursor->at;

	cursor_skip(cursor, (u64)strnlen(string, cursor_left(cursor)) + 1);
	return cursor->overrun ? "" : string;
}

/* 64-bit values that stay in the recording, in its byte order. */
struct words {
	const u8 *data;
	size_t count;
	bool big_endian;
};

static inline struct words cursor_words(struct cursor *cursor, u64 count)
{
	size_t checked = cursor_count(cursor, count, 8);

	return (struct words){cursor_bytes(cursor, checked * 8).data, checked, cursor->big_endian};
}

static inline u64 words_at(const struct words *words, size_t index)
{
	return load_u64(words->data + 8 * index, words->big_endian);
}
