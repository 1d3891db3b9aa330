/*
 * A growing output buffer, with number formatting that is fast enough to run per frame. A zeroed
 * text is empty. When memory runs out, `failed` is set and stays set: callers write freely and
 * check once. Widths work as in printf: a negative one pads on the right.
 */
#pragma once

#include <string.h>

#include "base/types.h"

struct text {
	char *data; /* no NUL at the end, but see text_string() */
	size_t length, capacity;
	bool failed;
};

bool text_grow(struct text *text, size_t more);
void text_free(struct text *text);

static inline bool text_reserve(struct text *text, size_t more)
{
	return likely(text->capacity - text->length > more) || text_grow(text, more);
}

/* `data` may be NULL if `size` is 0. */
static inline void text_add(struct text *text, const void *data, size_t size)
{
	if (text_reserve(text, size) && size) {
		memcpy(text->data + text->length, data, size);
		text->length += size;
	}
}

static inline void text_char(struct text *text, char character)
{
	if (text_reserve(text, 1))
		text->data[text->length++] = character;
}

/* For our own words. Anything from a recording or a user goes through base/escape.h. */
static inline void text_put(struct text *text, const char *string)
{
	text_add(text, string, strlen(string));
}

void text_repeat(struct text *text, char character, size_t count);
/* Pads what was written since `start` to `width` bytes. */
void text_align(struct text *text, size_t start, int width);

void text_unsigned(struct text *text, u64 value, int width);
void text_signed(struct text *text, s64 value, int width);
void text_hex(struct text *text, u64 value, int width);

static inline void text_address(struct text *text, u64 address)
{
	text_put(text, "0x");
	text_hex(text, address, 0);
}

/* Exactly `digits` decimal digits (at most 20), with leading zeros. */
void text_digits(struct text *text, u64 value, unsigned digits);
/* Two hexadecimal digits a byte. */
void text_hex_bytes(struct text *text, struct bytes bytes);
/* Nanoseconds as seconds with 6 or 9 `decimals`; `width` is that of the whole seconds. */
void text_seconds(struct text *text, u64 nanoseconds, int width, unsigned decimals);
/* "12 bytes", "3.4 MiB". */
void text_size(struct text *text, double bytes);
/* Not for code that runs per sample. */
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* The ending of a noun that follows the number. */
static inline const char *plural(u64 count)
{
	return count == 1 ? "" : "s";
}

static inline struct bytes text_bytes(const struct text *text)
{
	return (struct bytes){(const u8 *)text->data, text->length};
}

/* The content as a C string, valid until the next write. */
const char *text_string(struct text *text);
