#include "base/vector.h"

void *vector_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
	size_t doubled = MAX(*capacity * 2, 4);
	size_t larger = MAX(needed, doubled);
	void *grown = reallocarray(items, larger, item_size);

	if (!grown)
		return items;
	*capacity = larger;
	return grown;
}

void sort_items(void *items, size_t count, size_t item_size,
		int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(items, count, item_size, compare);
}
