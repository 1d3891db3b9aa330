/* Which file is taken for the jitdump that a process had mapped. */
#include <elf.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "jit/made_dump.h"

static void write_dump(const char *path, u64 time, const char *name)
{
	struct blob dump = DUMP();

	dump_load(&dump, time, CODE, 0x10, name);
	dump_save(&dump, path);
}

TEST(the_file_at_the_recorded_path_must_be_the_mapped_one)
{
	struct fake *fake = PROBE_HERE();

	write_dump("jit-7.dump", 100, "right");
	announce(fake, mapping_by_inode(scratch_path("jit-7.dump")));
	sample_at(fake, PID, LIST(200, CODE));
	assert_names(SCRIPT(), "right+0x0");

	write_dump("jit-7.dump", UINT64_MAX / 4, "of_a_later_process");
	assert_refused(SCRIPT(), "not last written during");

	write_dump("other", 100, "wrong");
	REQUIRE(rename("other", "jit-7.dump") == 0);
	assert_refused(SCRIPT(), "no longer the file");
}

TEST(a_copy_beside_the_recording_must_have_begun_with_its_mapping)
{
	struct fake *fake = PROBE();

	use_monotonic_clock(fake);
	ANNOUNCE(fake, .time = 50 * NS_PER_SECOND, .inode = 99);
	sample_at(fake, PID, LIST(60 * NS_PER_SECOND, CODE));
	assert_refused(SCRIPT(), "not found");
	write_dump("jit-7.dump", 50 * NS_PER_SECOND + 1000, "right");
	assert_names(SCRIPT(), "right+0x0");
	for (u64 second = 45; second <= 55; second += 10) {
		write_dump("jit-7.dump", second * NS_PER_SECOND, "wrong");
		assert_refused(SCRIPT(), "not from the recording machine");
	}
}

TEST(a_given_file_must_be_a_dump_of_the_recorded_architecture)
{
	struct fake *fake = PROBE();
	struct blob dump = DUMP(.machine = EM_AARCH64);

	ANNOUNCE(fake, .time = 1);
	sample_at(fake, PID, LIST(200, CODE));
	dump_load(&dump, 100, CODE, 0x10, "wrong");
	dump_save(&dump, GIVEN_DUMP);
	assert_refused(SCRIPT("--symfs=root"), "another architecture");
	write_text(GIVEN_DUMP, "root:secret");
	assert_refused(SCRIPT("--symfs=root"), "not a jitdump");
}

TEST(a_living_containers_map_is_found_under_its_inner_pid)
{
	if (shell("unshare -rpfm mount -t tmpfs none /tmp").status)
		test_skip("namespaces cannot be made here");
	/* The outer /proc is still mounted, and tells the shell its outer pid. */
	write_text("contained", "mount -t tmpfs none /tmp\n"
				"echo '10000 10 contained' >/tmp/perf-1.map\n"
				"read -r pid rest </proc/self/stat\n"
				"echo $pid\n"
				"exec sleep 20 >/dev/null\n");

	u32 pid = (u32)strtoul(
		OUTPUT(shell(
			"mkfifo told; unshare -rpfm sh contained >told 2>/dev/null & head -n 1 told")),
		NULL, 10);
	struct fake *fake = PROBE_HERE();

	REQUIRE(pid > 1);
	FAKE_MMAP(fake, .pid = pid, .start = CODE, .size = CODE_AREA, .path = "//anon");
	sample_at(fake, pid, LIST(200, CODE));
	set_age("perf.data", -1);

	struct run living = SCRIPT();

	set_age("perf.data", 5);

	struct run younger_than_the_recording = SCRIPT();

	kill((pid_t)pid, SIGKILL);
	assert_names(living, "contained+0x0");
	assert_refused(younger_than_the_recording, "no map");
}
