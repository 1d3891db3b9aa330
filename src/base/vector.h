/* Growing arrays. A zeroed vector is empty. The macros evaluate `vector` more than once. */
#pragma once

#include <stdlib.h>

#include "base/types.h"

#define VECTOR_MEMBERS(type)     \
	__typeof__(type) *items; \
	size_t count, capacity

#define VECTOR(type)                  \
	struct {                      \
		VECTOR_MEMBERS(type); \
	}

/* Returns the array with room for `needed` items; out of memory, returns it as it was. */
void *vector_grow(void *items, size_t *capacity, size_t needed, size_t item_size);
/* qsort that accepts an empty array. */
void sort_items(void *items, size_t count, size_t item_size,
		int (*compare)(const void *, const void *));

/* Makes room for `more` items; false when memory runs out. */
#define VECTOR_RESERVE(vector, more)                                                         \
	(likely((vector)->capacity - (vector)->count >= (size_t)(more)) ||                   \
	 ((vector)->items = vector_grow((vector)->items, &(vector)->capacity,                \
					(vector)->count + (more), sizeof(*(vector)->items)), \
	  (vector)->capacity - (vector)->count >= (size_t)(more)))

/* Appends an item; false when memory runs out. */
#define VECTOR_PUSH(vector, ...) \
	(VECTOR_RESERVE(vector, 1) && ((vector)->items[(vector)->count++] = (__VA_ARGS__), true))

#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])

#define VECTOR_SORT(vector, compare) \
	sort_items((vector)->items, (vector)->count, sizeof(*(vector)->items), compare)

/* Declares `item` as a pointer to each item in turn. */
#define VECTOR_EACH(vector, item)                                  \
	for (__typeof__(*(vector)->items) *item = (vector)->items; \
	     item && item < (vector)->items + (vector)->count; item++)

#define VECTOR_FREE(vector) \
	(free((vector)->items), (vector)->items = NULL, (vector)->count = (vector)->capacity = 0)
