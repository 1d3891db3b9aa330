#include "format/feed.h"

/* What was just decompressed or read is walked while it is still in the cache. */
#define REFILL_SIZE KIB(256)

void feed_from_input(struct feed *feed, struct block_pool *pool, struct input *input, u64 start,
		     u64 end)
{
	*feed = (struct feed){.pool = pool, .input = input};
	if (input->seekable) {
		feed->end = MIN(end, input->size);
		feed->position = MIN(start, feed->end);
	}
}

struct error *feed_from_compressed(struct feed *feed, struct block_pool *pool,
				   const struct compression *method)
{
	*feed = (struct feed){.pool = pool};
	return decompressor_create(method, &feed->decompressor);
}

void feed_close(struct feed *feed)
{
	block_release(feed->block, true);
	decompressor_destroy(feed->decompressor);
	*feed = (struct feed){0};
}

static void move_to(struct feed *feed, struct block *block, size_t at, size_t filled)
{
	feed->position = feed_offset(feed) - at;
	block_release(feed->block, true);
	feed->block = block;
	feed->at = at;
	feed->filled = filled;
}

static struct error *map_next(struct feed *feed, bool *more)
{
	u64 start = feed_offset(feed) / BLOCK_STRIDE * BLOCK_STRIDE;
	size_t size = (size_t)MIN(feed->end - start, BLOCK_SIZE);
	struct block *block;

	*more = feed->position + feed->filled < feed->end;
	if (!*more)
		return NULL;
	TRY(block_map(feed->input->fd, start, size, &block));
	move_to(feed, block, (size_t)(feed_offset(feed) - start), size);
	return NULL;
}

static struct error *make_room(struct feed *feed)
{
	size_t left = feed_left(feed);
	struct block *block;

	if (feed->block && feed->filled < feed->block->size)
		return NULL;
	TRY(block_allocate(feed->pool, &block));
	if (feed->block)
		memcpy(block->data, feed->block->data + feed->at, left);
	move_to(feed, block, 0, left);
	return NULL;
}

struct error *feed_refill(struct feed *feed, bool *more)
{
	*more = false;
	if (feed->input && feed->input->seekable)
		return map_next(feed, more);
	TRY(make_room(feed));

	u8 *free_space = feed->block->data + feed->filled;
	size_t room = MIN(feed->block->size - feed->filled, REFILL_SIZE), got;
	struct error *error = feed->input ? input_read(feed->input, free_space, room, &got)
					  : decompressor_run(feed->decompressor, &feed->compressed,
							     free_space, room, &got);

	feed->filled += got;
	*more = got > 0;
	return error;
}

struct error *feed_take(struct feed *feed, u64 size, struct text *copy, bool *whole)
{
	for (*whole = true; *whole;) {
		size_t part = (size_t)MIN(size, feed_left(feed));

		if (copy && part)
			text_add(copy, feed->block->data + feed->at, part);
		feed->at += part;
		size -= part;
		if (!size)
			break;
		TRY(feed_refill(feed, whole));
	}
	TRY_ALLOC(!copy || !copy->failed);
	return NULL;
}
