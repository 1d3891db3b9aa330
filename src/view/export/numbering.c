#include "view/export/numbering.h"

#include "base/cursor.h"

struct entry {
	struct bytes item;
	u32 number;
};

static bool has_item(const void *entry, const void *item)
{
	return bytes_equal(((const struct entry *)entry)->item, *(const struct bytes *)item);
}

u32 numbering_of(struct numbering *numbering, struct bytes item)
{
	if (!item.size)
		item = bytes_of("");

	u64 hash = hash_bytes(item.data, item.size);
	struct entry *entry = table_find(&numbering->table, hash, has_item, &item);

	numbering->is_new = false;
	if (entry)
		return entry->number;
	item.data = arena_copy(&numbering->arena, item.data, item.size);
	entry = ARENA_NEW(&numbering->arena, struct entry);
	if (!item.data || !entry || !VECTOR_PUSH(&numbering->items, item) ||
	    !table_add(&numbering->table, hash, entry)) {
		numbering->failed = true;
		return 0;
	}
	*entry = (struct entry){item, (u32)numbering->items.count - 1};
	numbering->is_new = true;
	return entry->number;
}

bool numbering_free(struct numbering *numbering)
{
	bool was_whole = !numbering->failed;

	VECTOR_FREE(&numbering->items);
	table_free(&numbering->table);
	arena_free(&numbering->arena);
	*numbering = (struct numbering){0};
	return was_whole;
}
