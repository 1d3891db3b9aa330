#include "base/table.h"

#include <stdlib.h>
#include <string.h>

u64 hash_bytes(const void *data, size_t size)
{
	const u8 *at = data;
	u64 hash = size, word;

	for (; size >= sizeof(word); at += sizeof(word), size -= sizeof(word)) {
		memcpy(&word, at, sizeof(word));
		hash = hash_combine(hash, word);
	}
	for (word = 0; size; size--)
		word = word << 8 | *at++;
	return hash_number(hash_combine(hash, word));
}

static void place(struct table *table, struct table_slot slot)
{
	size_t mask = table->capacity - 1, i = (size_t)slot.hash & mask;

	while (table->slots[i].item)
		i = (i + 1) & mask;
	table->slots[i] = slot;
	table->count++;
}

static bool grow(struct table *table)
{
	struct table larger = {.capacity = table->capacity ? table->capacity * 2 : 16};

	larger.slots = calloc(larger.capacity, sizeof(*larger.slots));
	if (!larger.slots)
		return false;
	for (size_t i = 0; i < table->capacity; i++)
		if (table->slots[i].item)
			place(&larger, table->slots[i]);
	free(table->slots);
	*table = larger;
	return true;
}

bool table_add(struct table *table, u64 hash, void *item)
{
	if (table->count >= table->capacity / 2 && !grow(table))
		return false;
	place(table, (struct table_slot){hash, item});
	return true;
}

bool table_set(struct table *table, u64 number, void *item)
{
	struct table_slot *slot = table_slot(table, hash_number(number), NULL, NULL);

	if (!slot)
		return table_add(table, hash_number(number), item);
	slot->item = item;
	return true;
}

/* The items behind the slot are placed anew, since a search would now stop short of them. */
void table_remove(struct table *table, struct table_slot *slot)
{
	size_t mask = table->capacity - 1;

	slot->item = NULL;
	table->count--;
	for (size_t i = (size_t)(slot - table->slots + 1) & mask; table->slots[i].item;
	     i = (i + 1) & mask) {
		struct table_slot moved = table->slots[i];

		table->slots[i].item = NULL;
		table->count--;
		place(table, moved);
	}
}

void *table_next(const struct table *table, size_t *position)
{
	while (*position < table->capacity)
		if (table->slots[(*position)++].item)
			return table->slots[*position - 1].item;
	return NULL;
}

void table_free(struct table *table)
{
	free(table->slots);
	*table = (struct table){0};
}
