#include "base/names.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/cursor.h"
#include "base/escape.h"
#include "base/table.h"

struct names {
	pthread_mutex_t lock;
	struct table table;
	struct arena arena;
	struct text scratch;
};

struct names *names_create(void)
{
	struct names *names = calloc(1, sizeof(*names));

	if (names)
		pthread_mutex_init(&names->lock, NULL);
	return names;
}

void names_destroy(struct names *names)
{
	if (!names)
		return;
	pthread_mutex_destroy(&names->lock);
	table_free(&names->table);
	arena_free(&names->arena);
	text_free(&names->scratch);
	free(names);
}

static bool spells(const void *name, const void *raw)
{
	return bytes_equal(name_bytes(name), *(const struct bytes *)raw);
}

static struct name *add_name(struct names *names, u64 hash, struct bytes raw)
{
	struct text *escaped = &names->scratch;

	escaped->length = 0;
	text_escaped(escaped, raw);

	size_t room = MAX(escaped->length + 1, NAME_COPY_SIZE);
	struct name *name = arena_alloc(&names->arena, sizeof(*name) + room);

	if (!name || escaped->failed || escaped->length > UINT32_MAX)
		return NULL;
	name->printable = memcpy(name + 1, text_string(escaped), escaped->length);
	name->printable_length = (u32)escaped->length;
	name->raw =
		escaped->length == raw.size ? name->printable : arena_string(&names->arena, raw);
	name->raw_length = (u32)raw.size;
	return name->raw && table_add(&names->table, hash, name) ? name : NULL;
}

const struct name *names_intern(struct names *names, struct bytes raw)
{
	u64 hash = hash_bytes(raw.data, raw.size);

	pthread_mutex_lock(&names->lock);

	struct name *name = table_find(&names->table, hash, spells, &raw);

	if (!name)
		name = add_name(names, hash, raw);
	pthread_mutex_unlock(&names->lock);
	return name;
}
