/* No changed byte makes a command crash, hang or drive the terminal. Most telling under ASan. */
#include <stdlib.h>
#include <string.h>

#include "story.h"

enum { USUAL_ROUNDS = 60, EDGE = 600 };

/* Headers and feature sections, at the two ends, get as many changes as all the records. */
static size_t pick_offset(struct random *random, size_t size)
{
	size_t near_edge = random_below(random, MIN(size, EDGE));

	switch (random_below(random, 4)) {
	case 0:
		return near_edge;
	case 1:
		return size - 1 - near_edge;
	default:
		return random_below(random, size);
	}
}

static void write_changed(struct bytes original, u64 seed)
{
	static const u8 extremes[] = {0, 1, 0x1b, 0x7f, 0x80, 0xff};
	struct random random = {seed};
	u8 *copy = memcpy(test_alloc(original.size), original.data, original.size);

	for (u64 changes = 1 + random_below(&random, 8); changes; changes--) {
		size_t offset = pick_offset(&random, original.size);
		size_t length = random_below(&random, 4) ? 1 : MIN(8, original.size - offset);
		u64 choice = random_below(&random, 2 * COUNT_OF(extremes));

		memset(copy + offset,
		       choice < COUNT_OF(extremes) ? extremes[choice] : (u8)random_next(&random),
		       length);
	}
	write_file("perf.data", copy, original.size);
}

static void check_survives(struct bytes original)
{
	static const char *const commands[][2] = {
		{"script", "--show-mmap-events"},
		{"report", "--stdio"},
		{"script", "--header"},
		{"info", "--json"},
	};
	const char *wanted = getenv("MUTATION_ROUNDS");
	u64 rounds = wanted ? strtoull(wanted, NULL, 10) : USUAL_ROUNDS;
	u64 noticed = 0;

	for (u64 seed = 0; seed < rounds; seed++) {
		const char *const *command = commands[seed % COUNT_OF(commands)];

		write_changed(original, seed);

		struct run run = ANYPERF(command[0], command[1], "-i", "perf.data");
		bool explained =
			run.status == 0 || ((run.status == 1 || run.status == 3) && *run.err);

		if (!explained || strchr(run.out, '\033') || strchr(run.err, '\033'))
			FAIL("seed %" PRIu64 ", %s: status %d\n%s", seed, command[0], run.status,
			     run.err);
		noticed += run.status != 0;
	}
	/* Otherwise the changes never reached the reader, or it refuses everything. */
	assert_in_range(noticed, 1, rounds - 1);
}

static void check_story_survives(struct fake_layout layout)
{
	struct blob file = fake_build(story_create(layout, 20).fake);

	check_survives((struct bytes){file.data, file.size});
}

TEST(written_file)
{
	check_story_survives((struct fake_layout){.form = FAKE_FILE});
}

TEST(written_pipe)
{
	check_story_survives((struct fake_layout){.form = FAKE_PIPE, .big_endian = true});
}

TEST(real_call_chains)
{
	check_survives(read_file(fixture("armhf/fp.data")));
}

TEST(real_compressed_records)
{
	check_survives(read_file(fixture("s390x/zstd.data")));
}

TEST(real_tracepoints_in_a_pipe)
{
	check_survives(read_file(fixture("s390x/pipe-sched.data")));
}

TEST(real_counts)
{
	check_survives(read_file(fixture("armhf/stat.data")));
}
