/* Events, names and files, on recordings whose stacks are spelled out. */
#include <string.h>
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

static void save_hybrid_events(void)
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
}

TEST(one_event_is_taken_with_all_its_kinds_of_core)
{
	save_hybrid_events();

	struct run run = FOLDED("perf.data");

	assert_text(OUTPUT(run), "app;main;a 21\n");
	assert_contains(run.err, "exported cycles:P, and not cache-misses, cache-misses#2");
	assert_text(OUTPUT(FOLDED("--event", "cycles")), "app;main;a 21\n");
	assert_text(OUTPUT(FOLDED("--event", "cpu_atom/cycles/P")), "app;main;a 1\n");
	assert_text(OUTPUT(FOLDED("--event", "cpu_core/cycles/")), "app;main;a 20\n");
	assert_text(OUTPUT(FOLDED("--event", "cache-misses")), "app;main;a 300\n");
	assert_status(FOLDED("--event", "cache"), 2);
}

TEST(formats_of_many_events_keep_them_apart)
{
	skip_without("sqlite3");
	save_hybrid_events();
	assert_status(EXPORT("-o", "out.db"), 0);
	assert_text(OUTPUT(RUN("sqlite3", "out.db",
			       "SELECT name, sum(period) FROM sample JOIN event ON id = event"
			       " GROUP BY id")),
		    "cpu_atom/cycles/P|1\ncpu_core/cycles/P|20\n"
		    "cache-misses|300\ncache-misses#2|4000\n");
}

#define MARKUP "]]></script><a>&'\""

static void export_odd_names(const char *output)
{
	struct fake *fake = SCENE(true, .word_size = 8);

	FAKE_COMM(fake, .pid = 9, .name = "<a>;&'\"\n\xff 12");
	SAMPLE(fake, "main", .pid = 9, .period = 3);
	fake_save(fake, "perf.data");

	const char *symbols = read_text("kallsyms"), *name = strstr(symbols, "main\n");

	REQUIRE(name);
	write_text("kallsyms", formatted("%.*s" MARKUP "%s", (int)(name - symbols), symbols,
					 name + strlen("main")));
	assert_status(EXPORT("-o", output), 0);
}

TEST(names_stay_text_in_folded_stacks)
{
	export_odd_names("out.folded");
	assert_text(read_text("out.folded"), "<a>:&'\"\\n\\xff_12;" MARKUP " 3\n");
}

TEST(names_stay_text_in_svg)
{
	export_odd_names("out.svg");
	assert_text(
		OUTPUT(RUN("python3", "-c",
			   "import xml.dom.minidom as xml\n"
			   "for text in xml.parse('out.svg').getElementsByTagName('text')[-2:]:\n"
			   "  print(text.firstChild.data)")),
		"<a>;&'\"\\n\\xff 12\n" MARKUP "\n");
}

TEST(names_stay_text_in_json)
{
	export_odd_names("out.json");
	assert_text(OUTPUT(RUN("python3", "-c",
			       "import json\n"
			       "thread, = json.load(open('out.json'))['threads']\n"
			       "print(thread['name'], thread['stringArray'][0])")),
		    "<a>;&'\"\n\\xff 12 " MARKUP "\n");
}

TEST(names_stay_text_in_pprof)
{
	skip_without("go");
	export_odd_names("out.pprof");

	const char *raw = OUTPUT(RUN("go", "tool", "pprof", "-raw", "out.pprof"));

	assert_contains(raw, "command:[<a>;&'\"\\n\\xff 12]");
	assert_contains(raw, " " MARKUP " ");
}

/* protoc prints strings as C does, and complains of any that are not UTF-8. */
TEST(names_stay_text_in_perfetto)
{
	skip_without("protoc");
	export_odd_names("out.pftrace");
	copy_file(fixture("../export/trace.proto"), "trace.proto");

	struct run run = shell("protoc --decode=Trace trace.proto <out.pftrace");

	assert_contains(OUTPUT(run), "name: \"<a>;&\\'\\\"\\\\n\\\\xff 12\"");
	assert_contains(run.out, "str: \"]]></script><a>&\\'\\\"\"");
	assert_text(run.err, "");
}

TEST(names_stay_text_in_sqlite)
{
	skip_without("sqlite3");
	export_odd_names("out.db");
	assert_text(OUTPUT(RUN("sqlite3", "out.db", "SELECT comm, name FROM thread, function")),
		    "<a>;&'\"\\n\\xff 12|" MARKUP "\n");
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
	assert_contains(EXPORT("-o", "out").err, "give --format");
	assert_contains(EXPORT("--format", "gif", "-o", "out").err, "not 'gif'");
	assert_contains(EXPORT("--format", "sqlite").err, "regular file");
	assert_status(FOLDED("--event", "cycles", "-o", "out"), 2);
	assert_status(ANYPERF("export", "--strict", "--format", "sqlite", "-o", "out"), 1);
	assert_true(access("out", F_OK) < 0);
}

TEST(the_ending_tells_the_format)
{
	static const char *const endings[][2] = {
		{"folded", "folded"},	  {"collapsed", "folded"},
		{"svg", "svg"},		  {"pb.gz", "pprof"},
		{"pprof", "pprof"},	  {"json", "firefox"},
		{"pftrace", "perfetto"},  {"perfetto-trace", "perfetto"},
		{"perfetto", "perfetto"}, {"db", "sqlite"},
		{"sqlite", "sqlite"},	  {"sqlite3", "sqlite"},
	};

	save_two_stacks("perf.data");
	for (size_t i = 0; i < COUNT_OF(endings); i++) {
		const char *guessed = formatted("guessed.%s", endings[i][0]);

		assert_status(EXPORT("-o", guessed), 0);
		assert_status(EXPORT("--format", endings[i][1], "-o", "told.svg"), 0);
		assert_status(RUN("cmp", guessed, "told.svg"), 0);
	}
}

TEST(an_output_that_is_an_input_is_refused)
{
	save_two_stacks("a.data");
	save_two_stacks("b.data");
	REQUIRE(symlink("b.data", "link") == 0);
	for (size_t i = 0; i < COUNT_OF(formats); i++)
		assert_contains(
			EXPORT("--format", formats[i], "a.data", "b.data", "-o", "link").err,
			"also the output");
	assert_status(RUN("cmp", "a.data", "b.data"), 0);
}

TEST(an_output_that_does_not_fit_leaves_the_old_one)
{
	struct fake *fake = SCENE(true, .word_size = 8);

	for (unsigned i = 0; i < SCENE_NUMBERED; i++)
		SAMPLE(fake, formatted("main f%u", i), .period = 1);
	fake_save(fake, "perf.data");
	write_text("folder/out", "old");
	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		struct run run = shell(formatted(
			"ulimit -f 2; $ANYPERF export --kallsyms kallsyms --format %s -o folder/out",
			formats[i]));

		assert_status(run, 1);
		assert_contains(run.err, "cannot write");
		assert_text(OUTPUT(shell("ls -A folder; cat folder/out")), "out\nold");
	}
}
