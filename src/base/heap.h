/* A priority queue of pointers: least key first, and among equal keys least `rank` first. */
#pragma once

#include "base/vector.h"

struct heap_entry {
	u64 key, rank;
	void *item;
};

/* A zeroed heap is empty. The least entry is items[0]. */
struct heap {
	VECTOR_MEMBERS(struct heap_entry);
};

static inline bool heap_precedes(const struct heap_entry *a, const struct heap_entry *b)
{
	return a->key < b->key || (a->key == b->key && a->rank < b->rank);
}

/* Restores the order after the least entry's key has grown. */
static inline void heap_sink(struct heap *heap)
{
	struct heap_entry *items = heap->items, sinking = items[0];
	size_t at = 0;

	for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
		if (child + 1 < heap->count && heap_precedes(&items[child + 1], &items[child]))
			child++;
		if (!heap_precedes(&items[child], &sinking))
			break;
		items[at] = items[child];
	}
	items[at] = sinking;
}

MUST_CHECK static inline bool heap_push(struct heap *heap, struct heap_entry entry)
{
	if (!VECTOR_RESERVE(heap, 1))
		return false;

	size_t at = heap->count++;

	for (; at && heap_precedes(&entry, &heap->items[(at - 1) / 2]); at = (at - 1) / 2)
		heap->items[at] = heap->items[(at - 1) / 2];
	heap->items[at] = entry;
	return true;
}

static inline void *heap_pop(struct heap *heap)
{
	void *least = heap->items[0].item;

	heap->items[0] = heap->items[--heap->count];
	heap_sink(heap);
	return least;
}

/* Whether the least key is below `limit`. */
static inline bool heap_has_below(const struct heap *heap, u64 limit)
{
	return heap->count && heap->items[0].key < limit;
}
