/*
 * The hash table: pointers to the caller's items, with open addressing. A zeroed table is empty.
 * It is not thread-safe, and output must never depend on its order.
 */
#pragma once

#include "base/types.h"

/* Multiplying by it carries every bit of a number into the top ones. */
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

/* One-to-one, so that equal hashes mean equal numbers. */
static inline u64 hash_number(u64 number)
{
	number *= GOLDEN_RATIO;
	return number ^ number >> 32;
}

static inline u64 hash_combine(u64 hash, u64 number)
{
	return hash_number(hash ^ number) + 1;
}

static inline u64 hash_pointer(u64 hash, const void *pointer)
{
	return hash_combine(hash, (uintptr_t)pointer);
}

u64 hash_bytes(const void *data, size_t size);

struct table_slot {
	u64 hash;
	void *item; /* NULL: free */
};

struct table {
	struct table_slot *slots;
	size_t capacity; /* a power of two */
	size_t count;
};

typedef bool table_matches(const void *item, const void *key);

/* The slot of the item with this hash that matches `key`. Without `matches`, the hash decides. */
static inline struct table_slot *table_slot(const struct table *table, u64 hash,
					    table_matches *matches, const void *key)
{
	if (!table->count)
		return NULL;
	for (size_t i = (size_t)hash;; i++) {
		struct table_slot *slot = &table->slots[i & (table->capacity - 1)];

		if (!slot->item)
			return NULL;
		if (slot->hash == hash && (!matches || matches(slot->item, key)))
			return slot;
	}
}

static inline void *table_find(const struct table *table, u64 hash, table_matches *matches,
			       const void *key)
{
	struct table_slot *slot = table_slot(table, hash, matches, key);

	return slot ? slot->item : NULL;
}

/* Adds an item that is not there yet; false when memory runs out. */
MUST_CHECK bool table_add(struct table *table, u64 hash, void *item);
void table_remove(struct table *table, struct table_slot *slot);
/* Frees the slots, not the items, and leaves the table empty. */
void table_free(struct table *table);

/* For tables whose key is one number. */
static inline void *table_get(const struct table *table, u64 number)
{
	return table_find(table, hash_number(number), NULL, NULL);
}

/* Adds or replaces. */
MUST_CHECK bool table_set(struct table *table, u64 number, void *item);

/* The first item at or after `*position`, which it moves on; NULL at the end. */
void *table_next(const struct table *table, size_t *position);

/* Sets the declared pointer `item` to each item in turn. */
#define TABLE_EACH(table, item) \
	for (size_t item##_position = 0; ((item) = table_next(table, &item##_position));)
