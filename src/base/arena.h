/* Memory that is released all at once. A zeroed arena is ready; it is not thread-safe. */
#pragma once

#include "base/types.h"

struct arena {
	struct arena_chunk *chunks;
	u8 *next;
	size_t left;
	size_t total;
};

/* Zeroed memory, aligned for 64-bit values. All of these give NULL when memory runs out. */
void *arena_alloc(struct arena *arena, size_t size);
void *arena_array(struct arena *arena, size_t count, size_t item_size);
/* A copy followed by a NUL. */
void *arena_copy(struct arena *arena, const void *data, size_t size);
char *arena_string(struct arena *arena, struct bytes text);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
/* Leaves the arena empty and ready. */
void arena_free(struct arena *arena);

#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
