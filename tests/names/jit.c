/* Names of generated code, from /tmp/perf-PID.map. */
#include <stdio.h>
#include <unistd.h>

#include "names/probe.h"

static void record_generated_code(struct fake *fake, u32 pid, struct fake_list addresses)
{
	FAKE_MMAP(fake, .pid = pid, .start = 0x10000, .size = 0x1000, .offset = 0x10000,
		  .path = "//anon");
	for (size_t i = 0; i < addresses.count; i++)
		FAKE_SAMPLE(fake, .pid = pid, .time = 1000 + i, .ip = addresses.items[i]);
	fake_save(fake, "perf.data");
}

TEST(addresses_with_two_names_get_both)
{
	write_text("root/tmp/perf-7.map", "10000 100 old\n"
					  "10020 20 old\n"
					  "10010 8 rival\n"
					  "no such line\n"
					  "0x100f8 0x20 JS:*new a@b.js\r\n"
					  "10200 10 half_a_na");
	record_generated_code(PROBE(), PID, LIST(0x10004, 0x10014, 0x10030, 0x10100, 0x10200));
	assert_names(SCRIPT("--symfs=root"),
		     "old+0x4 old OR rival+0x4 old+0x10 JS:*new a@b.js+0x8 [unknown]");

	const char *report = OUTPUT(ANYPERF("report", "-n", "--sort=dso,sym", "--symfs=root"));

	assert_squeezed(lines_with(report, "40.00%"), "40.00% 2 [JIT] tid 7 [.] old\n");
}

enum { LINES = 16, BYTES = 64, MOST_NAMES = 4 };

/* Line i has the letter i / 2. The two lines of a name are neighbours, so that its age is plain. */
static const char *names_at(const u64 starts[LINES], const u64 sizes[LINES], u64 offset)
{
	const char *names = "";
	unsigned count = 0;

	for (int i = 0; i < LINES; i += 2)
		if (offset - starts[i] < sizes[i] || offset - starts[i + 1] < sizes[i + 1])
			names = formatted("%s%s%c", names, count++ ? " OR " : "", 'a' + i / 2);
	return count && count <= MOST_NAMES ? names : "[unknown]";
}

TEST(an_address_gets_all_its_names_or_none)
{
	struct random random = {1};

	for (int round = 0; round < 20; round++) {
		u64 starts[LINES], sizes[LINES], addresses[BYTES];
		const char *lines = "", *expected = "";

		for (int i = 0; i < LINES; i++) {
			starts[i] = random_below(&random, BYTES);
			sizes[i] = 1 + random_below(&random, BYTES * 2 / 3);
			lines = formatted("%s%" PRIx64 " %" PRIx64 " %c\n", lines,
					  0x10000 + starts[i], sizes[i], 'a' + i / 2);
		}
		for (u64 i = 0; i < BYTES; i++) {
			addresses[i] = 0x10000 + i;
			expected = formatted("%s%s%s", expected, i ? " " : "",
					     names_at(starts, sizes, i));
		}
		write_text("root/tmp/perf-7.map", lines);
		record_generated_code(PROBE(), PID,
				      (struct fake_list){.items = addresses, .count = BYTES});
		assert_names(ANYPERF("script", "-F", "ip,sym", "--symfs=root"), expected);
	}
}

/* The map of our own process is the only one in /tmp that is surely nobody else's. */
static char map[32];

__attribute__((destructor)) static void remove_map(void)
{
	unlink(map);
}

static void record_with_own_map(struct fake *fake)
{
	snprintf(map, sizeof(map), "/tmp/perf-%d.map", getpid());
	remove_map();
	write_text(map, "10000 100 generated\n");
	record_generated_code(fake, (u32)getpid(), LIST(0x10000));
}

TEST(a_map_must_be_of_the_recordings_machine_and_time)
{
	record_with_own_map(PROBE_HERE());
	assert_names(SCRIPT(), "generated+0x0");
	set_age(map, 3600);
	assert_refused(SCRIPT(), "not last written during");
	set_age("perf.data", 7200);
	assert_refused(SCRIPT(), "not last written during");
	record_with_own_map(PROBE_HERE(.host = "elsewhere"));
	assert_refused(SCRIPT(), "not from the recording machine");
}

TEST(a_map_must_not_be_a_link)
{
	record_with_own_map(PROBE_HERE());
	copy_file(map, "target");
	remove_map();
	assert_refused(SCRIPT(), "no map");
	REQUIRE(symlink(scratch_path("target"), map) == 0);
	assert_refused(SCRIPT(), "is a link");
}

TEST(a_map_must_be_roots_or_the_recorders)
{
	record_with_own_map(PROBE_HERE());
	if (chown(map, 54321, 54321) < 0)
		test_skip("only root can give a file away");
	assert_refused(SCRIPT(), "belongs to neither");
	REQUIRE(chown("perf.data", 54321, 54321) == 0);
	assert_names(SCRIPT(), "generated+0x0");
}
