/* Streaming decompression, the same for each method. */
#pragma once

#include "base/error.h"

struct compression;

extern const struct compression compression_deflate; /* gzip, or zlib's own wrapper */
extern const struct compression compression_xz;
extern const struct compression compression_zstd;

/* By a file's first bytes; NULL if they are no method's magic. */
const struct compression *compression_by_magic(struct bytes start);
const char *compression_name(const struct compression *method);

/* The most that compressed debug data may grow to. Real data grows some 3 to 50 times. */
static inline u64 inflation_limit(u64 packed_size)
{
	return MIN(MIB(16) + 256 * packed_size, SIZE_MAX / 2);
}

/* What has been decompressed of one recording so far. */
struct expansion {
	u64 taken, given;
};

/* Refuses a bomb. */
MUST_CHECK struct error *expansion_check(struct expansion expansion, const char *method_name);

struct decompressor;

MUST_CHECK struct error *decompressor_create(const struct compression *method,
					     struct decompressor **result);
void decompressor_destroy(struct decompressor *decompressor);

/*
 * Takes from `input` and gives up to `room` bytes; none means that it needs more input. Streams
 * may follow each other. Bad data gives ERROR_DAMAGED, with what came before it in `produced`.
 */
MUST_CHECK struct error *decompressor_run(struct decompressor *decompressor, struct bytes *input,
					  u8 *output, size_t room, size_t *produced);
/* Whether the input so far ended with the end of a stream. */
bool decompressor_at_end(const struct decompressor *decompressor);
