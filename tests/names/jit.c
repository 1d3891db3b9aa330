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

TEST(addresses_with_two_names_get_none)
{
	write_text("root/tmp/perf-7.map", "10000 100 old\n"
					  "10020 20 old\n"
					  "10010 8 rival\n"
					  "no such line\n"
					  "0x100f8 0x20 JS:*new a@b.js\r\n"
					  "10200 10 half_a_na");
	record_generated_code(PROBE(), PID, LIST(0x10004, 0x10014, 0x10030, 0x10100, 0x10200));
	assert_names(SCRIPT("--symfs=root"),
		     "old+0x4 [unknown] old+0x10 JS:*new a@b.js+0x8 [unknown]");

	const char *report = OUTPUT(ANYPERF("report", "-n", "--sort=dso,sym", "--symfs=root"));

	assert_squeezed(lines_with(report, "old"), "40.00% 2 [JIT] tid 7 [.] old\n");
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
