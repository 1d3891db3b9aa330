#include "support/mutate.h"

#include <stdlib.h>
#include <string.h>

enum { EDGE = 600, LONGEST_RUN = 12, MOST_CHANGES = 8 };

u64 mutation_rounds(u64 usual)
{
	const char *wanted = getenv("MUTATION_ROUNDS");

	return wanted ? strtoull(wanted, NULL, 10) : usual;
}

/* Headers and tables lie at the two ends, and get as many changes as all that is between them. */
static size_t pick_offset(struct random *random, size_t size)
{
	size_t near_edge = (size_t)random_below(random, MIN(size / 4 + 1, EDGE));

	switch (random_below(random, 4)) {
	case 0:
		return near_edge;
	case 1:
		return size - 1 - near_edge;
	default:
		return (size_t)random_below(random, size);
	}
}

void mutate_once(struct random *random, u8 *data, size_t size)
{
	static const u8 extremes[] = {0, 1, '\033', 0x7f, 0x80, 0xff};
	size_t offset = pick_offset(random, size);
	size_t length = random_below(random, 4) ? 1 : 1 + (size_t)random_below(random, LONGEST_RUN);
	u8 value = (u8)random_next(random);

	if (random_below(random, 2))
		value = extremes[value % COUNT_OF(extremes)];
	else if (random_below(random, 2))
		value = data[offset] ^ (u8)BIT(value % 8);
	memset(data + offset, value, MIN(length, size - offset));
}

void mutate(struct random *random, u8 *data, size_t size)
{
	for (u64 left = 1 + random_below(random, MOST_CHANGES); left; left--)
		mutate_once(random, data, size);
}
