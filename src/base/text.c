#include "base/text.h"

#include <endian.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/vector.h"

enum { MAX_DIGITS = 20, SHORT_PADDING = 32 };

bool text_grow(struct text *text, size_t more)
{
	if (!text->failed && more < SIZE_MAX / 2)
		text->data = vector_grow(text->data, &text->capacity, text->length + more + 64, 1);
	if (text->capacity - text->length <= more)
		text->failed = true;
	return !text->failed;
}

void text_free(struct text *text)
{
	free(text->data);
	*text = (struct text){0};
}

void text_repeat(struct text *text, char character, size_t count)
{
	if (text_reserve(text, count)) {
		memset(text->data + text->length, character, count);
		text->length += count;
	}
}

void text_align(struct text *text, size_t start, int width)
{
	size_t written = text->length - start, wanted = (size_t)labs(width);

	if (written >= wanted)
		return;
	text_repeat(text, ' ', wanted - written);
	if (width > 0 && !text->failed) {
		memmove(text->data + start + wanted - written, text->data + start, written);
		memset(text->data + start, ' ', wanted - written);
	}
}

/*
 * Appends a blank field and returns where its `length` characters go. There is room to write
 * SHORT_PADDING bytes there: a store of fixed size needs neither a call nor a branch.
 */
static inline char *blank_field(struct text *text, size_t length, int width)
{
	size_t wanted = (size_t)labs(width), total = MAX(wanted, length);

	if (!text_reserve(text, total + SHORT_PADDING))
		return NULL;

	char *field = text->data + text->length;

	memset(field, ' ', SHORT_PADDING);
	if (unlikely(total > SHORT_PADDING))
		memset(field, ' ', total);
	text->length += total;
	return width > 0 ? field + total - length : field;
}

static inline unsigned decimal_length(u64 value)
{
	static const u64 powers[MAX_DIGITS] = {
		1e0,  1e1,  1e2,  1e3,	1e4,  1e5,  1e6,  1e7,	1e8,  1e9,
		1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
	};
	/* 1233 / 4096 is log10(2). */
	unsigned estimate = (unsigned)(64 - __builtin_clzll(value | 1)) * 1233 >> 12;

	return estimate + ((value | 1) >= powers[estimate]);
}

static inline void write_decimal(char *at, u64 value, unsigned digits)
{
	static const char pairs[] = "00010203040506070809101112131415161718192021222324"
				    "25262728293031323334353637383940414243444546474849"
				    "50515253545556575859606162636465666768697071727374"
				    "75767778798081828384858687888990919293949596979899";

	for (; digits >= 2; digits -= 2, value /= 100)
		memcpy(at + digits - 2, pairs + value % 100 * 2, 2);
	if (digits)
		*at = (char)('0' + value % 10);
}

void text_unsigned(struct text *text, u64 value, int width)
{
	unsigned digits = decimal_length(value);
	char *at = blank_field(text, digits, width);

	if (at)
		write_decimal(at, value, digits);
}

void text_signed(struct text *text, s64 value, int width)
{
	if (value >= 0) {
		text_unsigned(text, (u64)value, width);
		return;
	}

	unsigned digits = decimal_length(-(u64)value);
	char *at = blank_field(text, digits + 1, width);

	if (at) {
		*at = '-';
		write_decimal(at + 1, -(u64)value, digits);
	}
}

void text_digits(struct text *text, u64 value, unsigned digits)
{
	char *at = blank_field(text, digits, 0);

	if (at)
		write_decimal(at, value, digits);
}

/* Spreads eight nibbles over eight bytes and turns them into digits all at once. */
static inline void write_hex32(char *at, u32 value)
{
	u64 spread = value;

	spread = (spread | spread << 16) & 0x0000ffff0000ffff;
	spread = (spread | spread << 8) & 0x00ff00ff00ff00ff;
	spread = (spread | spread << 4) & 0x0f0f0f0f0f0f0f0f;

	u64 letters = (spread + 0x0606060606060606) >> 4 & 0x0101010101010101;
	u64 digits = htobe64(spread + 0x3030303030303030 + letters * ('a' - '0' - 10));

	memcpy(at, &digits, sizeof(digits));
}

void text_hex(struct text *text, u64 value, int width)
{
	unsigned digits = (unsigned)(67 - __builtin_clzll(value | 1)) / 4;
	char *at = blank_field(text, digits, width);

	if (!at)
		return;
	value <<= 64 - 4 * digits;
	write_hex32(at, (u32)(value >> 32));
	if (digits > 8)
		write_hex32(at + 8, (u32)value);
	if (width < 0)
		memset(at + digits, ' ', 16);
}

void text_hex_bytes(struct text *text, struct bytes bytes)
{
	for (size_t i = 0; i < bytes.size; i++) {
		text_hex(text, bytes.data[i] >> 4, 0);
		text_hex(text, bytes.data[i] & 0xf, 0);
	}
}

void text_seconds(struct text *text, u64 nanoseconds, int width, unsigned decimals)
{
	u32 fraction = (u32)(nanoseconds % NS_PER_SECOND);

	text_unsigned(text, nanoseconds / NS_PER_SECOND, width);
	text_char(text, '.');
	if (decimals == 9)
		text_digits(text, fraction, 9);
	else
		text_digits(text, fraction / 1000, 6);
}

void text_printf(struct text *text, const char *format, ...)
{
	for (size_t room = 128; text_reserve(text, room);) {
		va_list arguments;

		va_start(arguments, format);
		int length = vsnprintf(text->data + text->length, room + 1, format, arguments);
		va_end(arguments);
		if (length < 0) {
			text->failed = true;
			return;
		}
		if ((size_t)length <= room) {
			text->length += (size_t)length;
			return;
		}
		room = (size_t)length;
	}
}

const char *text_string(struct text *text)
{
	if (!text_reserve(text, 1))
		return "";
	text->data[text->length] = '\0';
	return text->data;
}

void text_size(struct text *text, double bytes)
{
	const char *prefix = "KMGTPE";

	if (bytes < 1024) {
		text_printf(text, "%.0f bytes", bytes);
		return;
	}
	for (bytes /= 1024; bytes >= 1024 && prefix[1]; prefix++)
		bytes /= 1024;
	text_printf(text, "%.1f %ciB", bytes, *prefix);
}
