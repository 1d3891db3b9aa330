/* Samples come out in time order and with the names of their time, for any number of threads. */
#include <string.h>

#include "story.h"

/* Long enough to need several windows of records. */
enum { MANY = 150000, CPUS = 4, PID = 7 };

static void check_any_jobs(const char *path, const char *fields, const char *expected)
{
	static const char *const jobs[] = {"2", "3", "16"};
	const char *alone = OUTPUT(ANYPERF("script", "-F", fields, "-i", path, "--jobs", "1"));

	assert_text(squeezed(alone), expected);
	for (size_t i = 0; i < COUNT_OF(jobs); i++)
		assert_text(OUTPUT(ANYPERF("script", "-F", fields, "-i", path, "--jobs", jobs[i])),
			    alone);
}

TEST(long_recordings_in_each_form)
{
	static const struct fake_layout layouts[] = {
		{.big_endian = true},
		{.form = FAKE_PIPE, .zstd = true},
		{.form = FAKE_DIRECTORY},
	};
	const char *expected = story_text(MANY);

	for (size_t i = 0; i < COUNT_OF(layouts); i++) {
		const char *path = formatted("%zu.data", i);

		fake_save(story_create(layouts[i], MANY).fake, path);
		check_any_jobs(path, STORY_FIELD_LIST, expected);
	}
}

/* At each `tick` of a microsecond the process is sampled; now and then it is renamed instead. */
static void add_tick(struct fake *fake, size_t tick, struct blob *expected)
{
	enum { RENAME_EVERY = 997 };
	char *name = formatted("name%zu", tick / RENAME_EVERY);
	char *line = formatted("%s 0.%06zu:\n", name, tick + 1);

	if (tick % RENAME_EVERY == 0) {
		FAKE_COMM(fake, .pid = PID, .time = 1000 * (tick + 1), .name = name);
	} else {
		FAKE_SAMPLE(fake, .pid = PID, .time = 1000 * (tick + 1), .cpu = fake->stream - 1);
		blob_bytes(expected, line, strlen(line));
	}
}

static void drain(struct fake *fake, unsigned cpu)
{
	blob_append(&fake->streams[0], &fake->streams[1 + cpu]);
	fake->streams[1 + cpu].size = 0;
}

/*
 * Acts as the recorder does: it empties one CPU's buffer after another while all of them go on
 * filling, and ends a round after the last. So a record may be older than some of the round before.
 */
static void check_recorder(u64 mean_ticks_per_visit, bool rounds)
{
	struct fake *fake = FAKE(.form = FAKE_FILE);
	struct random random = {mean_ticks_per_visit};
	struct blob expected = {0};
	unsigned visits = 0;

	FAKE_EVENT(fake, .name = "cpu-clock");
	for (size_t tick = 0; tick < MANY; tick++) {
		fake->stream = 1 + (unsigned)random_below(&random, CPUS);
		add_tick(fake, tick, &expected);
		if (random_below(&random, mean_ticks_per_visit))
			continue;
		drain(fake, visits++ % CPUS);
		fake->stream = 0;
		if (rounds && visits % CPUS == 0)
			fake_round(fake);
	}
	for (unsigned cpu = 0; cpu < CPUS; cpu++)
		drain(fake, cpu);
	blob_string(&expected, "");
	fake_save(fake, "perf.data");
	check_any_jobs("perf.data", "comm,time", (const char *)expected.data);
}

TEST(short_rounds_that_overlap)
{
	check_recorder(20, true);
}

TEST(long_rounds_that_overlap)
{
	check_recorder(8000, true);
}

TEST(no_rounds)
{
	check_recorder(30000, false);
}

TEST(equal_times_keep_their_order_in_the_file)
{
	struct fake *fake = FAKE(.form = FAKE_FILE);

	FAKE_EVENT(fake, .name = "cpu-clock");
	FAKE_SAMPLE(fake, .pid = 9, .time = 2000, .cpu = 1);
	FAKE_SAMPLE(fake, .pid = 7, .time = 2000);
	FAKE_SAMPLE(fake, .pid = 6, .time = 1000, .cpu = 2);
	FAKE_SAMPLE(fake, .pid = 8, .time = 2000, .cpu = 2);
	fake_save(fake, "perf.data");
	check_any_jobs("perf.data", "tid", "6\n9\n7\n8\n");
}

TEST(a_sample_that_comes_too_late_is_not_lost)
{
	struct story story = STORY(MANY, .form = FAKE_FILE);

	FAKE_SAMPLE(story.fake, .pid = PID, .time = 1000);
	fake_save(story.fake, "perf.data");
	assert_lines(OUTPUT(script_story("perf.data")), MANY + 1);
}
