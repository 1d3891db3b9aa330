/*
 * A run of bytes seen through one block at a time: a range of a file, a stream, or what a
 * decompressor gives. Up to BLOCK_OVERLAP unread bytes stay contiguous across a refill.
 */
#pragma once

#include "base/text.h"
#include "format/block.h"
#include "format/decompress.h"
#include "format/input.h"

struct feed {
	struct block *block;
	size_t at, filled; /* the unread bytes, in the block */
	u64 position;	   /* of the block's first byte in the whole run */

	struct block_pool *pool;
	struct input *input; /* NULL if the bytes come from the decompressor */
	u64 end;	     /* in a seekable input */
	struct decompressor *decompressor;
	struct bytes compressed; /* the owner supplies these; a refill takes from them */
};

/* An input that is not seekable is read from where it stands to its end. */
void feed_from_input(struct feed *feed, struct block_pool *pool, struct input *input, u64 start,
		     u64 end);
MUST_CHECK struct error *feed_from_compressed(struct feed *feed, struct block_pool *pool,
					      const struct compression *method);
/* Leaves the feed zeroed. */
void feed_close(struct feed *feed);

static inline size_t feed_left(const struct feed *feed)
{
	return feed->filled - feed->at;
}

static inline u64 feed_offset(const struct feed *feed)
{
	return feed->position + feed->at;
}

/* Adds to the unread bytes, of which fewer than BLOCK_OVERLAP are left, if there are more. */
MUST_CHECK struct error *feed_refill(struct feed *feed, bool *more);
/* Passes `size` bytes and appends them to `copy`, if given. `whole`: they were all there. */
MUST_CHECK struct error *feed_take(struct feed *feed, u64 size, struct text *copy, bool *whole);
