/*
 * A few megabytes of records: a window of a file, or memory filled from a stream. A block lives
 * while it is held, and its bytes are in memory only while it is also pinned. That keeps the
 * resident size bounded however far the reading has to run ahead. Not thread-safe.
 */
#pragma once

#include "base/error.h"
#include "base/vector.h"

/* Windows begin at multiples of a huge page: the kernel then maps each with one entry. */
#define BLOCK_STRIDE MIB(2)
/* The overlap holds the longest record, so that each lies whole in some window. */
#define BLOCK_OVERLAP KIB(64)
#define BLOCK_SIZE (BLOCK_STRIDE + BLOCK_OVERLAP)

/* What the memory blocks of one reader share. A zeroed pool is ready. */
struct block_pool {
	VECTOR(u8 *) spare; /* fresh pages cost more than filling them does */
	size_t in_memory;
	int spill_fd; /* valid once spill_size is not 0 */
	u64 spill_size;
};

struct block {
	u8 *data; /* valid while pinned */
	size_t size;
	unsigned holds, pins;
	int fd; /* -1 while the bytes are only in memory */
	u64 offset;
	struct block_pool *pool; /* NULL for a window of the input */
};

/* A new block is held and pinned once. */
MUST_CHECK struct error *block_map(int fd, u64 offset, size_t size, struct block **result);
MUST_CHECK struct error *block_allocate(struct block_pool *pool, struct block **result);

MUST_CHECK struct error *block_pin(struct block *block);
/* Gives up one pin if `pinned`, and one hold. Accepts NULL. */
void block_release(struct block *block, bool pinned);

void block_pool_free(struct block_pool *pool);
