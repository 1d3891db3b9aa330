/* The hash table, held against an array of flags. */
#include "base/table.h"

#include "support/test.h"

enum { KEYS = 100, STEPS = 3000 };

struct entry {
	u64 hash;
	bool present;
};

static bool is_same(const void *item, const void *key)
{
	return item == key;
}

static void check_against_model(const struct table *table, const struct entry *entries)
{
	const struct entry *entry;
	size_t present = 0, visited = 0;

	for (entry = entries; entry < entries + KEYS; entry++) {
		assert_ptr_equal(table_find(table, entry->hash, is_same, entry),
				 entry->present ? entry : NULL);
		present += entry->present;
	}
	TABLE_EACH(table, entry)
		visited += entry->present;
	assert_int_equal(visited, present);
	assert_int_equal(table->count, present);
}

/* Hashes just below zero make runs that wrap around the table's end. */
static void add_and_remove(u64 distinct_hashes)
{
	struct random random = {distinct_hashes};
	struct entry entries[KEYS];
	struct table table = {0};

	for (size_t i = 0; i < KEYS; i++)
		entries[i] = (struct entry){-random_below(&random, distinct_hashes), false};
	for (unsigned step = 0; step < STEPS; step++) {
		struct entry *entry = &entries[random_below(&random, KEYS)];

		if (entry->present)
			table_remove(&table, table_slot(&table, entry->hash, is_same, entry));
		else
			REQUIRE(table_add(&table, entry->hash, entry));
		entry->present = !entry->present;
		check_against_model(&table, entries);
	}
	table_free(&table);
}

TEST(with_spread_hashes)
{
	add_and_remove(UINT64_MAX);
}

TEST(with_colliding_hashes)
{
	add_and_remove(16);
}

TEST(number_keys_are_replaced)
{
	struct table table = {0};
	int first, second;

	assert_null(table_get(&table, 0));
	for (u64 key = 0; key < 1000; key++)
		REQUIRE(table_set(&table, key << 40, &first));
	REQUIRE(table_set(&table, 0, &second));
	assert_ptr_equal(table_get(&table, 0), &second);
	assert_ptr_equal(table_get(&table, BIT(40)), &first);
	assert_null(table_get(&table, 1));
	assert_int_equal(table.count, 1000);
	table_free(&table);
}

TEST(every_byte_counts_in_a_hash)
{
	u8 bytes[40] = {0};

	for (size_t size = 1; size <= sizeof(bytes); size++) {
		u64 plain = hash_bytes(bytes, size);

		assert_int_not_equal(hash_bytes(bytes, size - 1), plain);
		for (size_t i = 0; i < size; i++) {
			bytes[i] = 1;
			assert_int_not_equal(hash_bytes(bytes, size), plain);
			bytes[i] = 0;
		}
	}
}
