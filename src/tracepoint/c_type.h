/* C's integer types, and the kernel's names for them, on the recording machine. */
#pragma once

#include "base/types.h"

struct c_type {
	u8 size; /* 0: unknown */
	bool is_signed;
};

#define C_INT ((struct c_type){4, true})

/* The type that words such as `const unsigned long` or `__u16` name. */
struct c_type c_type_named(struct bytes words, unsigned long_size);

static inline bool is_number_size(u64 size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

/* A value as the type holds it, extended to 64 bits. The size must be known. */
static inline u64 c_convert(u64 value, struct c_type type)
{
	unsigned spare = 64 - 8 * type.size;

	return type.is_signed ? (u64)((s64)(value << spare) >> spare) : value << spare >> spare;
}

static inline struct c_type c_promote(struct c_type type)
{
	return type.size < 4 ? C_INT : type;
}

/* The usual arithmetic conversions. */
static inline struct c_type c_common_type(struct c_type a, struct c_type b)
{
	a = c_promote(a);
	b = c_promote(b);
	if (a.size != b.size)
		return a.size > b.size ? a : b;
	return (struct c_type){a.size, a.is_signed && b.is_signed};
}
