/* What `ls` says of each recording. */
#include <string.h>

#include "scene.h"

enum { SAMPLE_TIME = 21, CLOCK_DATA = 29 };

#define IN_UTC(arguments) OUTPUT(shell("TZ=UTC $ANYPERF ls " arguments))

/* Samples from 10 s to 12.5 s, on a clock that read 4 s at 2023-11-14 22:13:20 UTC. */
static void save_timed(const char *path, const char *const *command)
{
	struct fake *fake = recorded((struct fake_layout){.big_endian = true}, "cycles:u", command);
	struct blob *times = fake_feature(fake, SAMPLE_TIME),
		    *clock = fake_feature(fake, CLOCK_DATA);

	blob_u64(times, 10 * NS_PER_SECOND);
	blob_u64(times, 25 * NS_PER_SECOND / 2);
	blob_u32(clock, 1);
	blob_u32(clock, 1);
	blob_u64(clock, 1700000000 * NS_PER_SECOND);
	blob_u64(clock, 4 * NS_PER_SECOND);
	fake_save(fake, path);
}

TEST(a_row_has_every_column)
{
	save_timed("run", STRINGS("/bin/perf", "record", "sh", "-c", "a b"));

	const char *table = squeezed(IN_UTC(""));

	assert_contains(table, "FILE WHEN HOST ARCH KERNEL DURATION SIZE EVENTS COMMAND\n"
			       "run 2023-11-14 22:13:26 fakehost s390x 6.1.0-fake 2.50s ");
	assert_contains(table, " cycles:u /bin/perf record sh -c 'a b'\n");
	assert_contains(squeezed(IN_UTC("-l")), "when 2023-11-14 22:13:26\nhost fakehost\n");

	const char *json = IN_UTC("--json");

	assert_contains(json, "\"started_unix\":1700000006,");
	assert_contains(
		json, formatted("\"duration_ns\":2500000000,\"size\":%zu,", read_file("run").size));
	assert_contains(json,
			"\"command_line\":[\"/bin/perf\",\"record\",\"sh\",\"-c\",\"a b\"]}]\n");
	assert_text(IN_UTC("--json nothing"), "[]\n");
}

TEST(what_is_not_recorded_is_not_made_up)
{
	struct fake *fake = FAKE(.host = "", .arch = "", .release = "");

	FAKE_EVENT(fake, .name = "cycles");
	FAKE_SAMPLE(fake, .pid = 7, .time = 1000);
	fake_save(fake, "bare");
	OUTPUT(shell("touch -d @1700000000 bare"));
	assert_contains(squeezed(IN_UTC("")), "bare 2023-11-14 22:13:20~ - - - - ");
	assert_contains(IN_UTC("--json"), "\"started_unix\":null,\"file_modified_unix\":1700000000,"
					  "\"host\":null,");
}

TEST(packed_and_damaged_files_are_marked)
{
	save_plain("whole");
	copy_file(fixture("packed/v1.data"), "bundle");
	fake_save(recorded((struct fake_layout){.unfinished = true}, "e", STRINGS("perf")),
		  "killed");
	write_file("stub", read_file("whole").data, 40);
	write_file("tail", read_file("whole").data, read_file("whole").size - 1);

	const char *table = IN_UTC("");

	assert_lines(lines_with(table, " damaged "), 3);
	assert_lacks(lines_with(table, "whole"), "damaged");
	assert_lines(lines_with(table, " packed "), 1);
	assert_contains(lines_with(table, "bundle"), " packed ");
	assert_contains(IN_UTC("-l stub"), "cut short at offset 40, in its header");
}

TEST(our_own_failure_is_not_the_files_damage)
{
	save_plain("run");
	save_plain("plain");

	struct run run = shell("gzip run && TMPDIR=missing $ANYPERF ls");

	assert_status(run, 1);
	assert_lacks(run.out, "damaged");
	assert_contains(run.out, "plain");
	assert_contains(run.err, "run.gz: cannot make a temporary copy");
}

TEST(real_tracepoints_are_named)
{
	copy_file(fixture("ppc64/sched.data"), "file");
	copy_file(fixture("ppc64/pipe-sched.data"), "pipe");
	assert_lines(lines_with(lines_with(IN_UTC(""), "sched:sched_switch,"), " ppc64 "), 2);
}

TEST(names_stay_text)
{
	save_timed("a\033[2J\nb", STRINGS("perf", "\033]0;x\a\n\xff"));
	assert_lines(IN_UTC(""), 2);
	assert_contains(IN_UTC(""), "a\\x1b[2J\\nb");
	assert_lacks(IN_UTC(""), "\033");
	assert_lacks(IN_UTC("-l"), "\033");
	assert_lacks(IN_UTC("--json"), "\033");
	assert_text(FOUND("."), "a\033[2J\nb ");
}

/* Here a character of three bytes is an ellipsis, or else takes two columns. */
static size_t widest_line(const char *text)
{
	size_t widest = 0;

	for (size_t width = 0; *text; text++) {
		u8 byte = (u8)*text;

		width = byte == '\n' ? 0 : width + (byte < 0x80) + (byte >= 0xe0) + (byte > 0xe2);
		widest = MAX(widest, width);
	}
	return widest;
}

TEST(the_table_fits_a_terminal_and_is_whole_in_a_pipe)
{
	char *word = memset(test_alloc(301), 'w', 300);

	save_timed(formatted("%.100s/測定測定測定測定測定.data", word),
		   STRINGS("perf", "測定", word));
	assert_contains(IN_UTC("-r"), word);
	for (size_t width = 70; width <= 220; width += 5) {
		const char *table = OUTPUT(ANYPERF("ls", "-r", "-w", formatted("%zu", width)));

		assert_int_equal(widest_line(table), width);
		assert_lines(table, width < 150 ? 4 : 2);
		assert_contains(table, "定.data ");
	}
}
