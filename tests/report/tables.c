#include <string.h>

#include "scene.h"

static void save_simple(void)
{
	struct fake *fake = SCENE(false);

	SAMPLE(fake, "a", .period = 100);
	SAMPLE(fake, "a", .period = 146, .cpu = 1);
	SAMPLE(fake, "b", .period = 750);
	SAMPLE(fake, "c", .period = 4, .cpu = 1);
	fake_save(fake, "perf.data");
}

TEST(the_text_is_perfs_and_weighs_by_period)
{
	save_simple();
	assert_text(
		REPORT("--stdio", "-n", "--show-total-period"),
		"# To display the perf.data header info, please use --header/--header-only options.\n"
		"#\n"
		"#\n"
		"# Total Lost Samples: 0\n"
		"#\n"
		"# Samples: 4  of event 'cpu-clock'\n"
		"# Event count (approx.): 1000\n"
		"#\n"
		"# Overhead       Samples        Period  Command  Shared Object      Symbol\n"
		"# ........  ............  ............  .......  .................  ......\n"
		"#\n"
		"    75.00%             1           750  app      [kernel.kallsyms]  [k] b\n"
		"    24.60%             2           246  app      [kernel.kallsyms]  [k] a\n"
		"     0.40%             1             4  app      [kernel.kallsyms]  [k] c\n"
		"\n\n");
}

TEST(sort_keys_take_perfs_spellings)
{
	save_simple();
	assert_squeezed(REPORT("-q", "-s", "cpu,event,host,file"),
			"85.00% 000 cpu-clock fakehost perf.data\n"
			"15.00% 001 cpu-clock fakehost perf.data\n");
	assert_text(REPORT("-s", "overhead,Symbol, sym,tgid"), REPORT("-s", "sym,pid"));
	assert_text(REPORT("-s", "+cpu"), REPORT("-s", "comm,dso,sym,cpu"));

	struct run run = ANYPERF("report", "-s", "sym,colour");

	assert_status(run, 2);
	assert_contains(run.err, "'colour'");
	assert_status(ANYPERF("report", "-s", ","), 2);
}

TEST(a_task_is_one_row_whatever_its_names)
{
	struct fake *fake = SCENE(false);

	FAKE_COMM(fake, .pid = SCENE_PID, .tid = 8, .name = "worker");
	SAMPLE(fake, "a", .period = 10, .time = 1000);
	FAKE_COMM(fake, .pid = SCENE_PID, .name = "later", .time = 2000);
	for (int i = 0; i < 2; i++)
		SAMPLE(fake, "a", .period = 15, .time = 3000);
	for (int i = 0; i < 3; i++)
		SAMPLE(fake, "a", .period = 20, .time = 3000, .tid = 8);
	fake_save(fake, "perf.data");
	assert_squeezed(REPORT("-q", "-s", "pid"), "100.00% 7:later\n");
	assert_squeezed(REPORT("-q", "-s", "tid"), "60.00% 8:worker\n40.00% 7:later\n");
	assert_squeezed(REPORT("-q", "-s", "comm"), "60.00% worker\n30.00% later\n10.00% app\n");
}

TEST(events_never_mix_within_a_file_and_share_across_files)
{
	struct fake *one = SCENE(false, .host = "one");
	struct fake *two = SCENE(false, .host = "two", .big_endian = true);

	FAKE_EVENT(one, .name = "cpu-clock");
	FAKE_EVENT(one, .name = "unsampled", .config = 1);
	FAKE_EVENT(two, .name = "cycles");
	SAMPLE(one, "a", .period = 30);
	SAMPLE(one, "b", .period = 5, .event = 1);
	SAMPLE(two, "a", .period = 10);
	SAMPLE(two, "c", .period = 7, .event = 1);
	fake_save(one, "one.data");
	fake_save(two, "two.data");
	assert_squeezed(REPORT("-q", "one.data", "two.data", "-s", "event,host,sym"),
			"75.00% cpu-clock one [k] a\n"
			"25.00% cpu-clock two [k] a\n"
			"100.00% cpu-clock one [k] b\n"
			"100.00% cycles two [k] c\n");
	assert_squeezed(REPORT("-qn", "-i", "one.data", "-i", "two.data", "-s", "sym"),
			"100.00% 2 [k] a\n100.00% 1 [k] b\n100.00% 1 [k] c\n");
	assert_lacks(REPORT("one.data"), "unsampled");
}

TEST(unnamed_addresses_are_one_row_for_each_binary)
{
	struct fake *fake = SCENE(false);

	FAKE_MMAP(fake, .pid = SCENE_PID, .start = 0x1000, .size = 0x1000, .path = "/gone/one");
	FAKE_MMAP(fake, .pid = SCENE_PID, .start = 0x2000, .size = 0x1000, .path = "/gone/two");
	for (u64 ip = 0x1400; ip < 0x3400; ip += 0x400)
		FAKE_SAMPLE(fake, .pid = SCENE_PID, .time = 1000, .ip = ip);
	fake_save(fake, "perf.data");
	assert_squeezed(REPORT("-qn", "-s", "sym"), "50.00% 4 [.] [unknown] in two\n"
						    "37.50% 3 [.] [unknown] in one\n"
						    "12.50% 1 [.] [unknown]\n");
	assert_squeezed(REPORT("-q", "-s", "dso,sym", "--percent-limit", "40"),
			"50.00% two [.] [unknown]\n");
}

TEST(filters_keep_shares_of_the_whole)
{
	save_simple();
	assert_squeezed(REPORT("-q", "-S", "a,c", "-s", "sym"), "24.60% [k] a\n0.40% [k] c\n");
	assert_squeezed(REPORT("-q", "-C", "1", "-s", "sym"), "97.33% [k] a\n2.67% [k] c\n");
	assert_squeezed(REPORT("-q", "--percent-limit", "24.6", "-s", "sym"),
			"75.00% [k] b\n24.60% [k] a\n");

	const char *pinned = REPORT("-c", "app", "-s", "comm,sym");

	assert_contains(pinned, "# comm: app\n");
	assert_contains(pinned, "\n    75.00%  [k] b\n");
}

TEST(a_hierarchy_nests_key_by_key)
{
	save_simple();
	assert_contains(REPORT("--hierarchy", "-s", "cpu,sym", "--percent-limit", "1"),
			"#    Overhead  CPU / Symbol\n"
			"# ...........  ............\n"
			"#\n"
			"    85.00%     000\n"
			"       75.00%     [k] b\n"
			"       10.00%     [k] a\n"
			"    15.00%     001\n"
			"       14.60%     [k] a\n\n");
}

TEST(names_cannot_break_the_table)
{
	struct fake *fake = SCENE(false);

	FAKE_COMM(fake, .pid = 9, .name = "x,y\n\033[2J");
	SAMPLE(fake, "a", .pid = 9);
	fake_save(fake, "perf.data");
	assert_contains(REPORT("-t,", "-n", "-s", "comm,pid,sym"),
			"# Overhead,Samples,Command,Pid:Command,Symbol\n"
			"100.00%,1,x.y\\n\\x1b[2J,9:x.y\\n\\x1b[2J,[k] a\n");
	assert_status(ANYPERF("report", "-t."), 2);
}

TEST(one_long_name_pads_no_other_row)
{
	struct fake *fake = SCENE(false);
	char *path = memset(test_alloc(202), 'x', 201);

	path[0] = '/';
	FAKE_MMAP(fake, .pid = SCENE_PID, .start = 0x1000, .size = 0x1000, .path = path);
	FAKE_SAMPLE(fake, .pid = SCENE_PID, .time = 1000, .ip = 0x1000);
	SAMPLE(fake, "a");
	fake_save(fake, "perf.data");

	const char *text = REPORT("-q", "-s", "dso,comm");

	assert_contains(text, "    50.00%  [kernel.kallsyms]  app\n");
	assert_contains(text, formatted("    50.00%%  %s  app\n", path + 1));
}

TEST(lost_samples_and_an_empty_recording_are_said)
{
	struct fake *fake = SCENE(false);
	struct blob body = fake_blob(fake);

	blob_u64(&body, 12);
	FAKE_RECORD(fake, .type = PERF_RECORD_LOST_SAMPLES, .body = body);
	fake_save(fake, "perf.data");

	const char *text = REPORT("--stdio");

	assert_contains(text, "# Total Lost Samples: 12\n");
	assert_contains(text, "no samples");
}

TEST(large_shares_have_colour_on_request)
{
	save_simple();
	assert_text(REPORT("-q", "-s", "sym", "--stdio-color", "always"),
		    "  \033[31m  75.00%\033[m  [k] b\n"
		    "  \033[31m  24.60%\033[m  [k] a\n"
		    "     0.40%  [k] c\n\n\n");
}
