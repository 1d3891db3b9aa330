/* The layers of mappings against an array with one entry for each address. */
#include "machine/space.h"
#include "support/test.h"

enum { ADDRESSES = 96, STEPS = 300 };

struct snapshot {
	const struct space *space;
	u64 owner[ADDRESSES];
};

static void check_snapshot(const struct snapshot *snapshot)
{
	for (u64 address = 0; address < ADDRESSES; address++) {
		struct mapping mapping = space_find(snapshot->space, address);

		assert_true(mapping.start <= address && address < mapping.end);
		for (u64 other = mapping.start; other < MIN(mapping.end, ADDRESSES); other++)
			assert_int_equal(mapping.placement.bias, snapshot->owner[other]);
	}
}

TEST(every_space_stays_as_it_was)
{
	static struct binary binary;

	for (u64 seed = 1; seed <= 20; seed++) {
		struct snapshot *earlier = test_alloc(STEPS * sizeof(*earlier)), now = {0};
		struct space_maker maker = {0};
		struct random random = {seed};
		size_t count = 0;

		for (u64 step = 1; step <= STEPS; step++) {
			u64 start = random_below(&random, ADDRESSES);
			u64 end = start + 1 + random_below(&random, step % 7 ? 4 : 40);

			assert_null(space_map(&maker, &now.space,
					      (struct mapping){start, end, {&binary, step}}));
			for (u64 address = start; address < MIN(end, ADDRESSES); address++)
				now.owner[address] = step;
			if (random_below(&random, 3))
				continue;
			earlier[count++] = now;
			/* As after a fork, go on from any earlier state. */
			now = earlier[random_below(&random, count)];
		}
		check_snapshot(&now);
		while (count)
			check_snapshot(&earlier[--count]);
		space_maker_free(&maker);
	}
}

TEST(forks_of_a_large_space_cost_little_and_keep_it_shallow)
{
	enum { MAPPINGS = 50000, FORKS = 20000, BYTES_EACH = 400, MOST_LAYERS = 40 };
	static struct binary binary;
	struct space_maker maker = {0};
	const struct space *parent = NULL;
	struct random random = {1};

	for (size_t i = 0; i < MAPPINGS + FORKS; i++) {
		const struct space *space = parent;
		u64 start = random_below(&random, BIT(30)) << 12;
		size_t layers = 0;

		assert_null(
			space_map(&maker, &space, (struct mapping){start, start + 1, {&binary}}));
		if (i < MAPPINGS)
			parent = space;
		for (; space; space = space->older)
			layers++;
		assert_true(layers <= MOST_LAYERS);
	}
	assert_true(maker.arena.total < (size_t)(MAPPINGS + FORKS) * BYTES_EACH);
	space_maker_free(&maker);
}
