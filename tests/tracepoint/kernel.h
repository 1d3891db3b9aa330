/*
 * The formats of real kernels. $TRACE_FILES names recordings that hold them uncompressed, by
 * an absolute path with wildcards. The default is the fixtures.
 */
#pragma once

#include "support/test.h"
#include "tracepoint/tracepoint.h"

struct kernel {
	const char *path;
	bool big_endian;
	unsigned long_size;
	struct bytes *texts;
	size_t count;
};

void for_each_kernel(void (*visit)(const struct kernel *kernel));

/* A set with one format, or NULL if the text is refused. */
struct trace_formats *set_of(const struct kernel *kernel, struct bytes text,
			     const struct trace_format **format);

/* Where the pointers to text in a plausible payload point. */
enum { CONSTANT_STRING_ADDRESS = 0x7000 };

/* Strings are words, dynamic fields lie inside, and numbers run from 1 to `limit`, if not 0. */
struct bytes plausible_payload(const struct trace_format *format, u64 limit, struct random *random);
