/* Which files `ls` lists, and in what order. */
#include <unistd.h>

#include "scene.h"

static void save_three(void)
{
	fake_save(recorded((struct fake_layout){.host = "web1", .arch = "aarch64"}, "cycles",
			   STRINGS("perf", "record", "/usr/sbin/httpd", "-X")),
		  "a");
	fake_save(recorded((struct fake_layout){.host = "db1"}, "RS_UOPS_DISPATCHED:u",
			   STRINGS("perf", "record", "postgres")),
		  "b");
	fake_save(recorded((struct fake_layout){.host = "", .arch = "armv7l"}, "cpu-clock",
			   STRINGS("perf", "record", "-a")),
		  "httpd.old");
}

TEST(every_form_is_found_by_its_magic)
{
	const char *const *command = STRINGS("perf");

	save_plain("notes.txt");
	save_plain("z");
	fake_save(recorded((struct fake_layout){.form = FAKE_PIPE}, "e", command), "pipe");
	fake_save(recorded((struct fake_layout){.form = FAKE_DIRECTORY}, "e", command), "threads");
	fake_save(recorded((struct fake_layout){.big_endian = true, .zstd = true}, "e", command),
		  "-");
	copy_file(fixture("s390x/trace-v7.dat.xz"), "trace");
	write_text("perf.data", "this is no recording at all");
	write_text("empty", "");
	OUTPUT(shell("gzip z && gzip -k perf.data"));
	assert_text(FOUND("."), "./- notes.txt pipe threads trace z.gz ");
	assert_text(FOUND("-r"), "./- notes.txt pipe threads trace z.gz ");
	assert_text(FOUND("threads"), "threads ");
}

TEST(a_recording_called_data_does_not_hide_its_folder)
{
	save_plain("runs/data");
	save_plain("runs/data.0");
	save_plain("runs/other");
	assert_text(FOUND("runs/"), "runs/data runs/data.0 runs/other ");
}

TEST(fifos_and_link_loops_are_passed_over)
{
	save_plain("top");
	save_plain("sub/deep/low");
	OUTPUT(shell("mkfifo fifo sub/data && ln -s loop loop && ln -s .. sub/up && "
		     "ln -s gone dangling && ln -s top link"));
	assert_text(FOUND("."), "link top ");
	assert_text(FOUND("-r"), "link sub/deep/low top ");
	assert_text(ANYPERF("ls", "-r").err, "");
	assert_text(FOUND("fifo"), "");
}

TEST(what_is_unreadable_is_named_and_the_rest_listed)
{
	if (geteuid() == 0)
		test_skip("root can read everything");
	save_plain("open");
	save_plain("secret");
	save_plain("closed/inner");

	struct run run = shell("chmod 0 secret closed; $ANYPERF ls -r0; chmod 700 closed");

	assert_text(paths_of(run), "open ");
	assert_contains(run.err, "secret: cannot open: Permission denied");
	assert_contains(run.err, "closed: cannot list the folder: Permission denied");
}

TEST(patterns_match_command_events_and_name)
{
	save_three();
	assert_text(FOUND("*UOPS*"), "b ");
	assert_text(FOUND("uops"), "b ");
	assert_text(FOUND("UOPS*"), "");
	assert_text(FOUND("*httpd*"), "a httpd.old ");
	assert_text(FOUND("HTTPD -x"), "a ");
	assert_text(FOUND("postgres", "*.old"), "b httpd.old ");
	assert_text(FOUND("a", "b", "httpd"), "a ");
	assert_text(FOUND(scratch_path(""), "tmp"), "");
	assert_contains(ANYPERF("ls", "nginx").err, "no match among 3 recordings");
}

TEST(a_file_that_is_no_recording_is_a_pattern)
{
	save_three();
	write_text("postgres", "#!/bin/sh\n");
	assert_text(FOUND("postgres"), "b ");
}

TEST(all_options_must_hold)
{
	save_three();
	assert_text(FOUND("--event", "c*"), "a httpd.old ");
	assert_text(FOUND("--event", "httpd"), "");
	assert_text(FOUND("--host", "*"), "a b ");
	assert_text(FOUND("--host", "WEB", "--event", "c*"), "a ");
	assert_text(FOUND("--arch", "arm64"), "a ");
	assert_text(FOUND("--arch", "aarch64"), "a ");
	assert_text(FOUND("--arch", "arm"), "httpd.old ");
}

TEST(threads_and_build_ids_are_sought_in_the_records)
{
	struct fake *mapped = recorded((struct fake_layout){.zstd = true}, "e", STRINGS("perf"));
	struct fake *listed = recorded((struct fake_layout){0}, "e", STRINGS("perf"));

	for (u64 time = 3000; time < 50000; time++)
		FAKE_SAMPLE(mapped, .pid = 7, .time = time);
	FAKE_COMM(mapped, .pid = 8, .time = 60000, .name = "latecomer");
	FAKE_MMAP(mapped, .pid = 8, .time = 60001, .size = 4096, .path = "/a",
		  .build_id = "abcdef01");
	fake_save(mapped, "mapped");
	fake_build_id(listed, "/b", "ab123456", false);
	fake_save(listed, "listed");
	assert_text(FOUND("--comm", "worker"), "listed mapped ");
	assert_text(FOUND("--comm", "late*"), "mapped ");
	assert_text(FOUND("--build-id", "AB"), "listed mapped ");
	assert_text(FOUND("--build-id", "abcdef01"), "mapped ");
	assert_text(FOUND("--build-id", "ab12", "--comm", "late"), "");
	assert_text(FOUND("--build-id", "cdef"), "");
}

TEST(a_trace_dat_is_found_by_its_events_and_threads)
{
	copy_file(fixture("ppc64/trace-v6.dat.xz"), "6");
	copy_file(fixture("armhf/trace-v7.dat.xz"), "7");
	assert_text(FOUND("--event", "sched:sched_switch"), "6 7 ");
	assert_text(FOUND("--event", "kmalloc"), "");
	assert_text(FOUND("--comm", "trace-cmd"), "6 7 ");
}

TEST(dates_select_and_sort)
{
	save_plain("run10");
	save_plain("run9");
	save_plain("run100");
	OUTPUT(shell("touch -d '2020-03-01 12:00' run10 && touch -d '3 days ago' run9"));
	assert_text(FOUND("."), "run9 run10 run100 ");
	assert_text(FOUND("--sort", "when"), "run100 run9 run10 ");
	assert_text(FOUND("--since", "2d"), "run100 ");
	assert_text(FOUND("--since", "1w"), "run9 run100 ");
	assert_text(FOUND("--since", "2020-03-01 12:00"), "run9 run10 run100 ");
	assert_text(FOUND("--since", "2020-03-01T12:00:01"), "run9 run100 ");
}

TEST(unknown_values_sort_last)
{
	save_three();
	assert_text(FOUND("--sort", "host"), "b a httpd.old ");
}

TEST(threads_do_not_change_the_output)
{
	for (int i = 0; i < 200; i++)
		save_plain(formatted("%d/%d", i % 7, i));

	const char *alone = OUTPUT(ANYPERF("ls", "-r", "--sort", "size", "--jobs", "1"));

	assert_lines(alone, 201);
	assert_text(OUTPUT(ANYPERF("ls", "-r", "--sort", "size", "--jobs", "8")), alone);
}

TEST(bad_values_are_refused)
{
	assert_status(ANYPERF("ls", "--since", "soon"), 2);
	assert_status(ANYPERF("ls", "--since", "2023-02-30"), 2);
	assert_status(ANYPERF("ls", "--sort", "colour"), 2);
	assert_status(ANYPERF("ls", "--build-id", "xyz"), 2);
}
