/* The tree of mappings against an array with one entry for each address. */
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
		const struct mapping *mapping = space_find(snapshot->space, address);

		assert_int_equal(mapping ? mapping->placement.bias : 0, snapshot->owner[address]);
	}
}

TEST(every_published_space_stays_as_it_was)
{
	static struct binary binary;

	for (u64 seed = 1; seed <= 20; seed++) {
		struct snapshot *published = test_alloc(STEPS * sizeof(*published)), now = {0};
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
			space_maker_publish(&maker);
			published[count++] = now;
			/* As after a fork, go on from any earlier state. */
			now = published[random_below(&random, count)];
		}
		check_snapshot(&now);
		while (count)
			check_snapshot(&published[--count]);
		arena_free(&maker.arena);
	}
}
