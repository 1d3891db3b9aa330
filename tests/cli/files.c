/* Inputs, outputs and exit statuses. */
#include <unistd.h>

#include "simple.h"

TEST(the_default_input_is_a_pipe_or_else_perf_data)
{
	save_simple("perf.data", "default", 1);
	save_simple("other.data", "other", 1);
	assert_squeezed(OUTPUT(ANYPERF_FROM("other.data", "script", "-F", "comm")), "default\n");
	assert_squeezed(OUTPUT(ANYPERF_PIPED("other.data", "script", "-F", "comm")), "other\n");
	assert_squeezed(OUTPUT(ANYPERF_FROM("other.data", "script", "-F", "comm", "-")), "other\n");
	assert_complaint(ANYPERF_FROM("other.data", "report", "-", "-i", "-"), 2, "only once");
}

TEST(files_keep_their_order_however_they_are_given)
{
	save_simple("a", "app", 1);
	save_simple("b", "app", 1);
	save_simple("-c", "app", 1);
	assert_text(OUTPUT(ANYPERF("evlist", "b", "-i", "a", "--", "-c")),
		    "# file: b\ncpu-clock\n\n# file: a\ncpu-clock\n\n# file: -c\ncpu-clock\n");
}

TEST(a_missing_file_is_named_and_escaped)
{
	assert_complaint(ANYPERF("report"), 1, "perf.data");
	assert_complaint(ANYPERF("info", "a\033[2J\n"), 1, "a\\x1b[2J\\n");
}

TEST(json_of_several_files_stays_valid_when_one_is_bad)
{
	if (!have_program("python3"))
		test_skip("python3 is missing");
	save_simple("good", "app", 1);
	assert_complaint(shell("$ANYPERF info --json bad good good >out"), 1, "bad");
	assert_text(OUTPUT(RUN("python3", "-c", "import json; print(len(json.load(open('out'))))")),
		    "2\n");
}

TEST(damage_gives_a_result_and_status_3)
{
	save_simple("perf.data", "app", 900);
	REQUIRE(truncate("perf.data", 20000) == 0);
	for (const char *const *command = STRINGS("report", "script", "info"); *command;
	     command++) {
		struct run run = ANYPERF(*command);

		assert_status(run, 3);
		assert_contains(run.out, "cpu-clock");
		assert_contains(run.err, "anyperf: perf.data");
	}
}

TEST(an_output_that_is_an_input_is_refused)
{
	struct fake *fake = FAKE(.form = FAKE_DIRECTORY);

	FAKE_EVENT(fake, .name = "cpu-clock");
	fake_save(fake, "threads");
	save_simple("perf.data", "app", 1);
	REQUIRE(link("perf.data", "twin") == 0);

	size_t size = read_file("perf.data").size;

	assert_complaint(shell("$ANYPERF script >>twin"), 2, "also the output");
	assert_complaint(shell("$ANYPERF info - <perf.data >>twin"), 2, "also the output");
	assert_complaint(shell("$ANYPERF report threads >>threads/data"), 2, "also the output");
	assert_complaint(shell("$ANYPERF report --kallsyms k >>k"), 2, "also the output");
	assert_int_equal(read_file("perf.data").size, size);
}

TEST(a_failed_write_is_an_error)
{
	save_simple("perf.data", "app", 5000);
	assert_complaint(shell("$ANYPERF script >/dev/full"), 1, "No space left");
	assert_complaint(shell("$ANYPERF --version >/dev/full"), 1, "No space left");
	assert_complaint(shell("ulimit -f 8; $ANYPERF script >out"), 1, "too large");
	assert_complaint(shell("$ANYPERF evlist >&-"), 1, "cannot write");
}

TEST(a_closed_pipe_is_no_error)
{
	save_simple("perf.data", "app", 50000);

	struct run run = shell("{ $ANYPERF script; echo $? >status; } | head -n 1");

	assert_lines(run.out, 1);
	assert_text(run.err, "");
	assert_text(read_text("status"), "0\n");
}

TEST(a_file_that_shrinks_is_an_error_and_no_signal)
{
	save_simple("perf.data", "app", 600000);

	/* The full pipe holds anyperf back until the file is gone. */
	struct run run = shell("{ $ANYPERF script --jobs 2; echo $? >status; } |"
			       "{ read -r line; : >perf.data; cat >/dev/null; }");

	assert_text(read_text("status"), "1\n");
	assert_lines(run.err, 1);
	assert_contains(run.err, "shr");
}

TEST(more_files_than_the_soft_limit_can_be_read)
{
	save_simple("one", "app", 1);
	assert_squeezed(
		OUTPUT(shell(
			"ulimit -Sn 32; $ANYPERF report -qn -s comm $(yes one | head -n 100)")),
		"100.00% 100 app\n");
}

TEST(the_header_comes_first_or_alone)
{
	save_simple("perf.data", "app", 1);

	const char *header = OUTPUT(ANYPERF("report", "--header-only"));

	assert_contains(header, "fakehost");
	assert_text(OUTPUT(ANYPERF("script", "--header")),
		    formatted("%s%s", header, OUTPUT(ANYPERF("script"))));
	assert_contains(OUTPUT(ANYPERF("report", "--header")),
			formatted("%s#\n# Total Lost", header));
	assert_contains(squeezed(OUTPUT(ANYPERF("report", "--stats"))), "SAMPLE events: 1");
	assert_contains(ANYPERF("report", "-v").err, "little-endian, from x86_64");
}

TEST(counts_have_their_own_report_and_script)
{
	char *counts = fixture("s390x/stat.data");

	assert_contains(OUTPUT(ANYPERF("stat", "report", counts)), "task-clock");
	assert_contains(OUTPUT(ANYPERF("script", counts)), "task-clock");
	assert_complaint(ANYPERF("script", "-F", "comm", counts), 2, "counts");
}
