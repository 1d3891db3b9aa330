/* The forms of %p that show what a pointer points to: addresses of networks, UUIDs, bitmaps. */
#pragma once

#include "tracepoint/conversion.h"

/* False, with nothing written, if the form is not known or the memory is too short for it. */
bool convert_memory(const struct conversion *conversion, struct bytes memory,
		    struct trace_target target, struct text *text);

/* `separator` may be 0. */
void print_hex_bytes(struct bytes bytes, char separator, struct text *text);
/* In groups of 32 bits, the highest first. */
void print_bitmap(struct bytes longs, size_t bits, struct trace_target target, struct text *text);

/* A bitmap is an array of the kernel's longs. */
static inline bool bitmap_has(struct bytes longs, u64 bit, struct trace_target target)
{
	u64 byte = target.big_endian ? bit / 8 ^ (target.long_size - 1U) : bit / 8;

	return byte < longs.size && longs.data[byte] >> bit % 8 & 1;
}
