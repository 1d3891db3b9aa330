/* Events, names and files, on recordings whose stacks are spelled out. */
#include <unistd.h>

#include "../report/scene.h"

#define EXPORT(...) ANYPERF("export", "--kallsyms", "kallsyms", __VA_ARGS__)
#define FOLDED(...) EXPORT("--format", "folded", __VA_ARGS__)

static const char *const formats[] = {"folded", "svg", "pprof", "firefox", "perfetto", "sqlite"};

static unsigned add_event(struct fake *fake, const char *name)
{
	return FAKE_EVENT(fake, .name = name,
			  .sample_type = FAKE_USUAL_FIELDS | PERF_SAMPLE_CALLCHAIN);
}

static void save_two_stacks(const char *path)
{
	struct fake *fake = SCENE(true, .big_endian = true);

	SAMPLE(fake, "main b", .period = 5);
	SAMPLE(fake, "main a c", .period = 30);
	SAMPLE(fake, "main b", .period = 7);
	fake_save(fake, path);
}

TEST(folded_stacks_weigh_their_periods_over_all_files)
{
	save_two_stacks("a.data");
	save_two_stacks("b.data");
	assert_text(OUTPUT(FOLDED("a.data")), "app;main;a;c 30\napp;main;b 12\n");
	assert_text(OUTPUT(FOLDED("a.data", "b.data", "-S", "b")), "app;main;b 24\n");
}

TEST(one_event_is_taken_with_all_its_kinds_of_core)
{
	struct fake *fake = SCENE(true, .word_size = 8);
	unsigned atom = add_event(fake, "cpu_atom/cycles/P"),
		 core = add_event(fake, "cpu_core/cycles/P");
	unsigned misses = add_event(fake, "cache-misses"), again = add_event(fake, "cache-misses");

	SAMPLE(fake, "main a", .event = atom, .period = 1);
	SAMPLE(fake, "main a", .event = core, .period = 20);
	SAMPLE(fake, "main a", .event = misses, .period = 300);
	SAMPLE(fake, "main a", .event = again, .period = 4000);
	fake_save(fake, "perf.data");

	struct run run = FOLDED("perf.data");

	assert_text(OUTPUT(run), "app;main;a 21\n");
	assert_contains(run.err, "exported cycles:P, and not cache-misses, cache-misses#2");
	assert_text(OUTPUT(FOLDED("--event", "cycles")), "app;main;a 21\n");
	assert_text(OUTPUT(FOLDED("--event", "cpu_atom/cycles/P")), "app;main;a 1\n");
	assert_text(OUTPUT(FOLDED("--event", "cache-misses")), "app;main;a 300\n");
	assert_status(FOLDED("--event", "cache"), 2);
}

TEST(names_stay_text)
{
	struct fake *fake = SCENE(true, .word_size = 8);

	FAKE_COMM(fake, .pid = 9, .name = "<a>;&'\"\n\xff 12");
	SAMPLE(fake, "main", .pid = 9, .period = 3);
	fake_save(fake, "perf.data");
	assert_text(OUTPUT(FOLDED("perf.data")), "<a>:&'\"\\n\\xff_12;main 3\n");
	assert_status(EXPORT("-o", "out.svg"), 0);
	assert_status(EXPORT("-o", "out.json"), 0);
	assert_text(
		OUTPUT(RUN(
			"python3", "-c",
			"import json, xml.dom.minidom as xml\n"
			"print(xml.parse('out.svg').getElementsByTagName('text')[-2].firstChild.data)\n"
			"print(json.load(open('out.json'))['threads'][0]['name'])")),
		"<a>;&'\"\\n\\xff 12\n<a>;&'\"\n\\xff 12\n");
	skip_without("sqlite3");
	assert_status(EXPORT("-o", "out.db"), 0);
	assert_text(OUTPUT(RUN("sqlite3", "out.db", "SELECT comm FROM thread")),
		    "<a>;&'\"\\n\\xff 12\n");
}

TEST(flames_are_as_wide_as_their_periods)
{
	struct fake *fake = SCENE(true, .word_size = 8);

	SAMPLE(fake, "main", .period = 2);
	SAMPLE(fake, "main a", .period = 1);
	SAMPLE(fake, "main b", .period = 1);
	fake_save(fake, "perf.data");

	const char *svg = OUTPUT(EXPORT("--format", "svg"));

	assert_contains(lines_with(svg, "<title>main"),
			"x=\"0.0000\" y=\"18\" width=\"1168.0000\"");
	assert_contains(lines_with(svg, "<title>b"), "x=\"876.0000\" y=\"0\" width=\"292.0000\"");
}

TEST(the_bytes_do_not_depend_on_the_jobs)
{
	struct fake *fake = SCENE(true, .word_size = 8);
	struct random random = {8};

	for (unsigned i = 0; i < 20000; i++) {
		unsigned stack = (unsigned)random_below(&random, 900);

		SAMPLE(fake, formatted("main f%u f%u", stack / 30, stack % 30), .time = 1 + i / 2,
		       .tid = 7 + i % 5, .cpu = i % 3, .period = 1 + random_below(&random, 9));
		if (i % 1000 == 0)
			fake_round(fake);
	}
	fake_save(fake, "perf.data");
	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		assert_status(EXPORT("--format", formats[i], "--jobs", "1", "-o", "one"), 0);
		assert_status(EXPORT("--format", formats[i], "--jobs", "5", "-o", "five"), 0);
		assert_status(RUN("cmp", "one", "five"), 0);
	}
}

TEST(every_format_can_be_empty)
{
	save_two_stacks("perf.data");
	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		struct run run = EXPORT("--format", formats[i], "--comm", "nobody", "-o", "out");

		assert_status(run, 0);
		assert_contains(run.err, "no samples");
	}
}

TEST(bad_requests_write_nothing)
{
	save_two_stacks("perf.data");
	assert_contains(FOLDED("-o", "perf.data").err, "also the output");
	assert_contains(EXPORT("-o", "out").err, "give --format");
	assert_contains(EXPORT("--format", "gif", "-o", "out").err, "not 'gif'");
	assert_contains(EXPORT("--format", "sqlite").err, "regular file");
	assert_status(FOLDED("--event", "cycles", "-o", "out"), 2);
	assert_status(ANYPERF("export", "--strict", "--format", "sqlite", "-o", "out"), 1);
	assert_true(access("out", F_OK) < 0);
}
