/* Threads and mappings over time. */
#include "support/fake.h"
#include "support/run.h"

static struct fake *recording(void)
{
	struct fake *fake = FAKE();

	FAKE_EVENT(fake, .name = "cpu-clock");
	FAKE_COMM(fake, .pid = 10, .time = 1, .name = "shell");
	FAKE_MMAP(fake, .pid = 10, .time = 2, .start = 0x1000, .size = 0x3000, .path = "/no/sh");
	return fake;
}

static const char *places(struct fake *fake)
{
	fake_save(fake, "perf.data");
	return OUTPUT(ANYPERF("script", "-F", "comm,tid,ip,dsoff", "-i", "perf.data"));
}

TEST(a_child_inherits_and_then_goes_its_own_way)
{
	struct fake *fake = recording();

	FAKE_FORK(fake, .pid = 11, .parent_pid = 10, .time = 10);
	FAKE_MMAP(fake, .pid = 10, .time = 20, .start = 0x8000, .size = 0x1000, .path = "/no/a");
	FAKE_MMAP(fake, .pid = 11, .time = 20, .start = 0x9000, .size = 0x1000, .path = "/no/b");
	for (u32 pid = 10; pid <= 11; pid++) {
		FAKE_SAMPLE(fake, .pid = pid, .time = 30, .ip = 0x1010);
		FAKE_SAMPLE(fake, .pid = pid, .time = 30, .ip = 0x8010);
		FAKE_SAMPLE(fake, .pid = pid, .time = 30, .ip = 0x9010);
	}
	assert_squeezed(places(fake), "shell 10 1010 (/no/sh+0x10)\n"
				      "shell 10 8010 (/no/a+0x10)\n"
				      "shell 10 9010 ([unknown]+0x9010)\n"
				      "shell 11 1010 (/no/sh+0x10)\n"
				      "shell 11 8010 ([unknown]+0x8010)\n"
				      "shell 11 9010 (/no/b+0x10)\n");
}

TEST(threads_share_mappings_but_not_names)
{
	struct fake *fake = recording();

	FAKE_FORK(fake, .pid = 10, .tid = 12, .parent_pid = 10, .time = 10);
	FAKE_SAMPLE(fake, .pid = 10, .tid = 12, .time = 11, .ip = 0x1000);
	FAKE_COMM(fake, .pid = 10, .tid = 12, .time = 12, .name = "helper");
	FAKE_MMAP(fake, .pid = 10, .tid = 12, .time = 13, .start = 0x8000, .size = 16,
		  .path = "/no/a");
	FAKE_SAMPLE(fake, .pid = 10, .time = 14, .ip = 0x8000);
	FAKE_EXIT(fake, .pid = 10, .tid = 12, .parent_pid = 10, .time = 15);
	FAKE_SAMPLE(fake, .pid = 10, .tid = 12, .time = 16, .ip = 0x8000);
	assert_squeezed(places(fake), "shell 12 1000 (/no/sh+0x0)\n"
				      "shell 10 8000 (/no/a+0x0)\n"
				      "helper 12 8000 (/no/a+0x0)\n");
}

TEST(exec_drops_the_old_mappings)
{
	struct fake *fake = recording();

	FAKE_SAMPLE(fake, .pid = 10, .time = 5, .ip = 0x3000);
	FAKE_COMM(fake, .pid = 10, .time = 10, .name = "app", .exec = true);
	FAKE_MMAP(fake, .pid = 10, .time = 11, .start = 0x1000, .size = 0x1000, .path = "/no/app");
	FAKE_SAMPLE(fake, .pid = 10, .time = 12, .ip = 0x1000);
	FAKE_SAMPLE(fake, .pid = 10, .time = 13, .ip = 0x3000);
	assert_squeezed(places(fake), "shell 10 3000 (/no/sh+0x2000)\n"
				      "app 10 1000 (/no/app+0x0)\n"
				      "app 10 3000 ([unknown]+0x3000)\n");
}

TEST(a_mapping_in_the_middle_leaves_both_ends)
{
	struct fake *fake = recording();

	FAKE_MMAP(fake, .pid = 10, .time = 10, .start = 0x2000, .size = 0x1000, .offset = 0x7000,
		  .path = "/no/a");
	FAKE_SAMPLE(fake, .pid = 10, .time = 9, .ip = 0x2000);
	FAKE_SAMPLE(fake, .pid = 10, .time = 11, .ip = 0x1fff);
	FAKE_SAMPLE(fake, .pid = 10, .time = 12, .ip = 0x2000);
	FAKE_SAMPLE(fake, .pid = 10, .time = 13, .ip = 0x3000);
	assert_squeezed(places(fake), "shell 10 2000 (/no/sh+0x1000)\n"
				      "shell 10 1fff (/no/sh+0xfff)\n"
				      "shell 10 2000 (/no/a+0x7000)\n"
				      "shell 10 3000 (/no/sh+0x2000)\n");
}

TEST(a_reused_pid_keeps_nothing)
{
	struct fake *fake = recording();

	FAKE_COMM(fake, .pid = 20, .time = 3, .name = "init");
	FAKE_SAMPLE(fake, .pid = 10, .time = 5, .ip = 0x1000);
	FAKE_EXIT(fake, .pid = 10, .parent_pid = 1, .time = 6);
	FAKE_FORK(fake, .pid = 10, .parent_pid = 20, .time = 7);
	FAKE_SAMPLE(fake, .pid = 10, .time = 8, .ip = 0x1000);
	FAKE_FORK(fake, .pid = 10, .parent_pid = 99, .time = 9);
	FAKE_SAMPLE(fake, .pid = 10, .time = 10, .ip = 0x1000);
	FAKE_SAMPLE(fake, .pid = 0, .time = 11, .ip = 0x1000);
	assert_squeezed(places(fake), "shell 10 1000 (/no/sh+0x0)\n"
				      "init 10 1000 ([unknown]+0x1000)\n"
				      ":10 10 1000 ([unknown]+0x1000)\n"
				      "swapper 0 1000 ([unknown]+0x1000)\n");
}

TEST(a_name_cannot_break_a_line_or_drive_the_terminal)
{
	struct fake *fake = recording();

	FAKE_COMM(fake, .pid = 10, .time = 3, .name = "a\nb\033[2J");
	FAKE_SAMPLE(fake, .pid = 10, .time = 5, .ip = 0x1000);
	assert_squeezed(places(fake), "a\\nb\\x1b[2J 10 1000 (/no/sh+0x0)\n");
}

TEST(files_of_different_machines_merge_by_time)
{
	for (u32 i = 0; i < 2; i++) {
		struct fake *fake = FAKE(.big_endian = i, .word_size = i ? 4 : 8);

		FAKE_EVENT(fake, .name = "cpu-clock");
		FAKE_COMM(fake, .pid = 10, .name = i ? "big" : "little");
		FAKE_SAMPLE(fake, .pid = 10, .time = 1000 + 1000 * i);
		FAKE_SAMPLE(fake, .pid = 10, .time = 3000 + 1000 * i);
		fake_save(fake, i ? "b.data" : "a.data");
	}
	assert_squeezed(OUTPUT(ANYPERF("script", "-F", "comm,time", "b.data", "a.data")),
			"a.data: little 0.000001:\nb.data: big 0.000002:\n"
			"a.data: little 0.000003:\nb.data: big 0.000004:\n");
	assert_squeezed(
		OUTPUT(ANYPERF("script", "-F", "time", "a.data", "b.data", "--time-offset",
			       "b.data=-0.000001999", "--time-offset", "./a.data=2", "--ns")),
		"b.data: 0.000000001:\nb.data: 0.000002001:\n"
		"a.data: 2.000001000:\na.data: 2.000003000:\n");
	assert_status(ANYPERF("script", "a.data", "--time-offset", "b.data=1"), 2);
	assert_status(ANYPERF("script", "a.data", "--time-offset", "a.data=soon"), 2);
}
