#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 8 };

struct arena_chunk {
	struct arena_chunk *older;
	_Alignas(ALIGNMENT) u8 data[];
};

/* Chunks grow with the arena, so that small arenas stay small and large ones call malloc rarely. */
static bool add_chunk(struct arena *arena, size_t needed)
{
	size_t usual = MIN(arena->total + KIB(1), KIB(256));
	size_t size = MAX(needed, usual);
	struct arena_chunk *chunk = malloc(sizeof(*chunk) + size);

	if (!chunk)
		return false;
	chunk->older = arena->chunks;
	*arena = (struct arena){chunk, chunk->data, size, arena->total + size};
	return true;
}

void *arena_alloc(struct arena *arena, size_t size)
{
	if (size > SIZE_MAX / 2)
		return NULL;
	size = (size_t)round_up(size ? size : 1, ALIGNMENT);
	if (size > arena->left && !add_chunk(arena, size))
		return NULL;

	void *memory = arena->next;

	arena->next += size;
	arena->left -= size;
	return memset(memory, 0, size);
}

void *arena_array(struct arena *arena, size_t count, size_t item_size)
{
	size_t size;

	return __builtin_mul_overflow(count, item_size, &size) ? NULL : arena_alloc(arena, size);
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
	void *copy = arena_alloc(arena, size + 1);

	return copy && size ? memcpy(copy, data, size) : copy;
}

char *arena_string(struct arena *arena, struct bytes text)
{
	return arena_copy(arena, text.data, text.size);
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	int length = vasprintf(&text, format, arguments);
	va_end(arguments);
	if (length < 0)
		return NULL;

	char *copy = arena_copy(arena, text, (size_t)length);

	free(text);
	return copy;
}

void arena_free(struct arena *arena)
{
	while (arena->chunks) {
		struct arena_chunk *chunk = arena->chunks;

		arena->chunks = chunk->older;
		free(chunk);
	}
	*arena = (struct arena){0};
}
