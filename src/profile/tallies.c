#include "profile/tallies.h"

static u64 tally_hash(const struct tally *tally)
{
	u64 hash = (uintptr_t)tally->event + 31 * (uintptr_t)tally->comm +
		   127 * (uintptr_t)tally->fields +
		   ((u64)((u32)tally->tid + 1021 * (u32)tally->cpu) << 32 | (u32)tally->pid);

	for (u32 i = 0; i < tally->depth; i++)
		hash = (hash << 7 | hash >> 57) + hash_number((uintptr_t)tally->stack[i]);
	return hash_number(hash);
}

static bool alike(const void *item, const void *key)
{
	const struct tally *a = item, *b = key;

	return same_origin(a, b) && a->depth == b->depth && a->inlined == b->inlined &&
	       memcmp(a->stack, b->stack, a->depth * sizeof(*a->stack)) == 0;
}

struct tally *tallies_key(struct tallies *tallies, size_t depth)
{
	size_t size = tally_size(depth);

	if (unlikely(tallies->key_capacity < size))
		tallies->key = vector_grow(tallies->key, &tallies->key_capacity, size + KIB(1), 1);
	return tallies->key_capacity < size ? NULL : tallies->key;
}

struct tally *tallies_add(struct tallies *tallies, const struct tally *key)
{
	u64 hash = tally_hash(key);
	struct tally *tally = table_find(&tallies->table, hash, alike, key);

	if (likely(tally)) {
		add_weight(&tally->weight, key->weight);
		return tally;
	}
	tally = arena_alloc(&tallies->arena, tally_size(key->depth));
	if (!tally || !table_add(&tallies->table, hash, tally))
		return NULL;
	return memcpy(tally, key, tally_size(key->depth));
}

bool tallies_merge(struct tallies *into, const struct tallies *from)
{
	struct tally *tally;

	TABLE_EACH(&from->table, tally) {
		u64 hash = tally_hash(tally);
		struct tally *known = table_find(&into->table, hash, alike, tally);

		if (known)
			add_weight(&known->weight, tally->weight);
		else if (!table_add(&into->table, hash, tally))
			return false;
	}
	return true;
}

void tallies_copy_indexes(struct tallies *into, const struct tallies *all)
{
	struct tally *tally;

	TABLE_EACH(&into->table, tally) {
		const struct tally *kept = table_find(&all->table, tally_hash(tally), alike, tally);

		tally->index = kept->index;
	}
}

void tallies_finish(struct tallies *tallies)
{
	table_free(&tallies->table);
	free(tallies->key);
}
