/* Holds the symbol table against a linear search of what was put into it. */
#include "binary/symbols.h"

#include "support/test.h"

enum { MAX_SYMBOLS = 200, SPAN = 5000 };

struct range {
	u64 start, size;
	const char *name;
};

/* In a log the last that covers the address wins; otherwise the one that starts last. */
static const struct range *expected_at(const struct range *ranges, size_t count, bool log,
				       u64 address)
{
	const struct range *best = NULL;

	for (const struct range *range = ranges; range < ranges + count; range++)
		if (address - range->start < range->size &&
		    (log || !best || range->start > best->start))
			best = range;
	return best;
}

static void check_random_table(struct random *random, bool log)
{
	struct range ranges[MAX_SYMBOLS];
	struct symbols symbols = {0};
	size_t count = random_below(random, MAX_SYMBOLS);
	u64 base = random_next(random) >> (1 + random_below(random, 63));
	u64 longest = 1 + random_below(random, 300);

	for (size_t i = 0; i < count; i++) {
		/* Only a log may have two symbols at one address: the others would be aliases. */
		u64 start = log ? random_below(random, SPAN)
				: random_below(random, SPAN / MAX_SYMBOLS) * MAX_SYMBOLS + i;

		if (!random_below(random, 50))
			start += BIT(40);
		ranges[i] = (struct range){base + start, 1 + random_below(random, longest),
					   formatted("f%zu", i)};
		REQUIRE(symbols_add(&symbols, ranges[i].start, ranges[i].size, ranges[i].name,
				    RANK_SIZED));
	}
	REQUIRE(log ? symbols_finish_as_log(&symbols) : symbols_finish(&symbols));
	for (u64 i = 0; i < 2 * SPAN; i++) {
		u64 address = base + i / 2 - 10 + i % 2 * BIT(40);
		const struct range *expected = expected_at(ranges, count, log, address);
		const struct symbol *found = symbols_find(&symbols, address);

		assert_ptr_equal(found ? found->name : NULL, expected ? expected->name : NULL);
		if (found && expected)
			assert_int_equal(found->start - found->skipped, expected->start);
	}
	symbols_free(&symbols);
}

TEST(an_inner_symbol_interrupts_the_outer)
{
	struct random random = {1};

	for (int i = 0; i < 40; i++)
		check_random_table(&random, false);
}

TEST(in_a_log_later_symbols_hide_earlier_ones)
{
	struct random random = {2};

	for (int i = 0; i < 40; i++)
		check_random_table(&random, true);
}

TEST(a_symbol_does_not_wrap_around)
{
	struct symbols symbols = {0};

	REQUIRE(symbols_add(&symbols, UINT64_MAX - 4, 100, "last", RANK_SIZED));
	REQUIRE(symbols_finish(&symbols));
	assert_non_null(symbols_find(&symbols, UINT64_MAX - 1));
	assert_null(symbols_find(&symbols, 3));
	symbols_free(&symbols);
}
