/*
 * Copies a structure into another byte order, led by its layout. A layout is a string of:
 *
 *	1 2 4 8  a number of so many bytes, which becomes the count
 *	b        as many bytes as the count says
 *	m        a bitmap of as many bits as the count says: `long`s, padded to 8 bytes
 *	[...]    as many of these as the count says
 *	{...}    these until the input ends
 *	c        nothing; the count becomes the number of processors
 *	.        four bytes
 *	s        a string that follows its 32-bit length
 *	z        a string that ends with a NUL
 *	?        the end, unless at least 8 bytes are left
 */
#pragma once

#include "base/put.h"
#include "format/recording.h"

struct recoder {
	const struct recording *recording;
	struct cursor in; /* once it has overrun, numbers are written as 0 */
	struct text *out;
	bool big_endian; /* of `out` */
};

void recode(struct recoder *recoder, const char *layout);
/* Numbers of `size` bytes each. */
void recode_numbers(struct recoder *recoder, u64 count, size_t size);

static inline void recode_put(struct recoder *recoder, u64 value, size_t size)
{
	put_sized(recoder->out, value, size, recoder->big_endian);
}

static inline u64 recode_number(struct recoder *recoder, size_t size)
{
	u64 value = cursor_sized(&recoder->in, size);

	recode_put(recoder, value, size);
	return value;
}

static inline void recode_bytes(struct recoder *recoder, u64 size)
{
	struct bytes bytes = cursor_bytes(&recoder->in, size);

	text_add(recoder->out, bytes.data, bytes.size);
}

static inline void recode_rest(struct recoder *recoder)
{
	recode_bytes(recoder, cursor_left(&recoder->in));
}

static inline bool recoder_swaps(const struct recoder *recoder)
{
	return recoder->big_endian != recoder->in.big_endian;
}
