/* The page in Chromium. drive.py explains the steps, and fails if the page misbehaves. */
#include <string.h>

#include "report/scene.h"
#include "view/page/page.h"

#define VIEW(...) assert_status(ANYPERF("view", "-o", "page.html", __VA_ARGS__), 0)
#define DRIVE(...)                 \
	(skip_without("chromium"), \
	 squeezed(OUTPUT(RUN("python3", fixture("../page/drive.py"), __VA_ARGS__))))
#define ROWS "text #function-table tbody tr"
#define FIRST_ROW "text #function-table tbody tr:first-child"
#define MARKUP "</script><img/src=x/onerror=alert(1)>"

enum { MILLISECOND = 1000000 };

/* Ten samples of 1 ms, one each second, and one of another event. */
static void view_scene(void)
{
	struct fake *fake = SCENE(true);
	unsigned faults = FAKE_EVENT(fake, .name = "faults", .type = PERF_TYPE_SOFTWARE,
				     .config = PERF_COUNT_SW_PAGE_FAULTS,
				     .sample_type = FAKE_USUAL_FIELDS | PERF_SAMPLE_CALLCHAIN);

	FAKE_COMM(fake, .pid = 8, .name = "other");
	for (u64 i = 0; i < 10; i++)
		SAMPLE(fake,
		       i < 6   ? "main a a b"
		       : i < 9 ? "main c b"
			       : "main c",
		       .pid = i < 6 ? 7 : 8, .time = (i + 1) * 1000 * MILLISECOND,
		       .period = MILLISECOND);
	SAMPLE(fake, "main z", .event = faults, .time = UINT64_C(10000) * MILLISECOND, .period = 5);
	fake_save(fake, "perf.data");
	VIEW("--kallsyms", "kallsyms");
}

TEST(the_flame_graph_zooms_inverts_groups_and_searches)
{
	view_scene();
	assert_text(DRIVE("page.html", "click #flame-canvas @0.8,45", "text #box", "reload",
			  "keys ArrowDown", "text #box b", "keys Escape", "back", "text #box b",
			  "keys i ArrowDown", "text #box", "keys g ArrowDown ArrowRight",
			  "text #box", "keys /", "type ^[az]$", "text #matched", "keys Escape e",
			  "text #selected"),
		    "c 40.00% · 4.00 ms · 4 samples · self 10.00% [kernel.kallsyms]\nb\nc\n"
		    "b 90.00% · 9.00 ms · 9 samples [kernel.kallsyms]\n"
		    "other 40.00% · 4.00 ms · 4 samples\n60.00% matched\n1 sample · 5 events\n");
}

TEST(functions_sort_and_follow_the_range)
{
	view_scene();
	assert_text(DRIVE("page.html#view=functions&range=9-x&fn=999&zoom=..", ROWS,
			  "text #calls tbody tr", "click #function-table th:nth-child(4) button",
			  FIRST_ROW, "drag #timeline @0.62,0.95", ROWS, "text #selected"),
		    "90.00% 90.00% 9 b [kernel.kallsyms]\n10.00% 40.00% 1 c [kernel.kallsyms]\n"
		    "100.00% main [kernel.kallsyms]\n60.00% a [kernel.kallsyms]\n"
		    "66.67% 6.00 ms a\n33.33% 3.00 ms c\n"
		    "60.00% a [kernel.kallsyms]\n"
		    "100.00% 100.00% 3 b [kernel.kallsyms]\n100.00% c [kernel.kallsyms]\n"
		    "100.00% main [kernel.kallsyms]\n3 samples · 3.00 ms\n");
}

static const char named_rows[] =
	"print [...document.querySelectorAll('#function-table tr.user')]"
	".map(row => [...row.cells].map(cell => cell.textContent))"
	".filter(([self, , , name]) => self && name[0] != '[')"
	".map(([self, total, samples, name]) => `${total} ${self} ${samples} [.] ${name}`)"
	".join('\\n')";

TEST(shares_and_samples_are_those_of_report)
{
	const char *input = fixture("ppc64/fp.data"), *root = fixture("ppc64/sysroot");
	const char *report = squeezed(OUTPUT(ANYPERF("report", input, "--symfs", root, "--stdio",
						     "-q", "-n", "--sort=sym", "-g", "none")));

	VIEW(input, "--symfs", root);

	const char *rows = DRIVE("page.html#view=functions", named_rows);

	assert_true(count_lines(rows) > 1);
	for (const char *end; (end = strchr(rows, '\n')); rows = end + 1)
		assert_contains(report, formatted("%.*s", (int)(end + 1 - rows), rows));
}

TEST(a_cut_stack_and_an_unmapped_address_keep_their_own_names)
{
	struct fake *fake = SCENE(true);
	char stack[2 * SCENE_MAX_STACK] = "b";

	for (size_t i = 1; i < sizeof(stack) - 1; i++)
		stack[i] = i % 2 ? ' ' : 'b';
	SAMPLE(fake, stack, .period = 3000);
	FAKE_SAMPLE(fake, .pid = SCENE_PID, .time = 2000, .ip = 0x1008, .period = 1000);
	fake_save(fake, "perf.data");
	VIEW("--kallsyms", "kallsyms");
	assert_text(DRIVE("page.html#view=functions", ROWS),
		    "75.00% 75.00% 1 b [kernel.kallsyms]\n25.00% 25.00% 1 [unknown] [unknown]\n"
		    "75.00% [truncated] [truncated]\n");
}

TEST(recordings_without_stacks_open_on_their_functions_and_can_be_told_apart)
{
	for (int run = 0; run < 2; run++) {
		struct fake *fake = SCENE(false);

		SAMPLE(fake, run ? "b" : "a", .period = run ? 3000 : 1000);
		fake_save(fake, run ? "two.data" : "one.data");
	}
	VIEW("--kallsyms", "kallsyms", "./one.data", "./two.data");
	assert_text(DRIVE("page.html#threads=recording:0", "text [aria-current=true] td",
			  "text nav [aria-current=true]", "run location.hash = ''", "reload",
			  "keys 1 g g g ArrowDown", "text #box"),
		    "100.00%\n100.00%\n1\na\n[kernel.kallsyms]\nFunctions\n"
		    "two.data 75.00% · 3.00 µs · 1 sample\n");
}

TEST(names_stay_text)
{
	struct fake *fake = SCENE(true, .host = MARKUP);

	assert_status(shell("sed -i 's| a$| " MARKUP "|' kallsyms"), 0);
	FAKE_COMM(fake, .pid = SCENE_PID, .name = "<img src=x>\377");
	FAKE_MMAP(fake, .pid = SCENE_PID, .start = 0x1000, .size = 0x1000, .path = "/" MARKUP);
	SAMPLE(fake, "main a", .period = 9000);
	FAKE_SAMPLE(fake, .pid = SCENE_PID, .time = 2000, .ip = 0x1008);
	fake_save(fake, "<img src=x>.data");
	VIEW("--kallsyms", "kallsyms", "<img src=x>.data");

	const char *text =
		DRIVE("page.html", "keys g ArrowDown", "text #box b", "keys 2", "text #calls h2",
		      "keys 3 4", "text .finding b", "print document.images.length");

	assert_text(text, "<img src=x>\\xff\n" MARKUP "\n/" MARKUP "\n0\n");
}

TEST(an_empty_recording_says_so_in_either_theme)
{
	fake_save(SCENE(true), "perf.data");
	VIEW("perf.data");
	assert_text(
		DRIVE("page.html", "keys + e g 2 ArrowDown", "text .finding", "dark",
		      "print document.documentElement.className", "keys d",
		      "print location.hash.includes('light')"),
		"There are no samples: none were recorded, or none passed the filters.\ndark\nTrue\n");
}

/* A loop of two instructions, at 0x401000 and 0x401001. */
static struct fake *fake_of_a_loop(void)
{
	struct fake *fake = FAKE();

	skip_unless_x86_64();
	skip_without("llvm-mc");
	write_text("app.c", "secret();\n");
	write_text("app.s",
		   ".file 0 \"app.c\"\n.file 1 \"app.c\"\n.globl _start\n.type _start, @function\n"
		   "_start:\n.loc 1 1\nnop\njmp _start\n.size _start, 3\n");
	assert_status(shell("cc -g -nostdlib -static -no-pie -Wl,-Ttext=0x401000 -o app app.s"), 0);
	FAKE_EVENT(fake, .name = "cycles");
	FAKE_MMAP(fake, .pid = 7, .start = 0x400000, .size = 0x2000, .path = "/app");
	return fake;
}

TEST(instructions_have_their_samples_and_source_only_on_request)
{
	struct fake *fake = fake_of_a_loop();

	for (u64 i = 0; i < 4; i++)
		FAKE_SAMPLE(fake, .pid = 7, .time = 1000 + 1000 * i, .ip = i ? 0x401001 : 0x401000);
	fake_save(fake, "perf.data");
	VIEW("--symfs=.");
	assert_text(DRIVE("page.html", "keys ArrowDown a", "text #listing tbody tr",
			  "drag #timeline @0,0.5", "text #listing .share"),
		    "25.00% 1 +0x0 nop app.c:1\n75.00% 3 +0x1 jmp +0x0 ↑\n50.00%\n50.00%\n");
	VIEW("--symfs=.", "--sources");
	assert_text(DRIVE("page.html#view=instructions", "text .source"), "secret();\n");
}

static void view_with_joined_samples(const char *path)
{
	const struct session_options options = {
		&path, 1, {.symfs = ".", .keeps_evidence = true}, .reads_twice = true};
	struct session *session;

	assert_null(session_open(&options, &session));
	assert_null(page_write(
		session,
		&(struct page_options){{.without_source_text = true}, .most_samples_apart = 1},
		"page.html"));
	session_close(session);
}

TEST(joined_samples_keep_their_counts_by_time_thread_and_instruction)
{
	struct fake *fake = fake_of_a_loop();

	FAKE_COMM(fake, .pid = 7, .name = "app");
	FAKE_COMM(fake, .pid = 7, .tid = 8, .name = "late");
	/* Bursts of eight samples within a slice. The later 100 are of the second thread. */
	for (u64 burst = 0; burst < 400; burst++)
		for (u64 i = 0; i < 8; i++)
			FAKE_SAMPLE(fake, .pid = 7, .tid = burst < 300 ? 7 : 8,
				    .time = (1 + burst + 600 * (burst >= 300)) * MILLISECOND + i,
				    .ip = i % 4 ? 0x401001 : 0x401000, .period = 1);
	fake_save(fake, "perf.data");
	view_with_joined_samples("perf.data");
	assert_text(DRIVE("page.html", "keys ArrowDown a", "text #listing tbody tr",
			  "drag #timeline @0,0.5", "text #selected"),
		    "25.00% 800 +0x0 nop app.c:1\n75.00% 2,400 +0x1 jmp +0x0 ↑\n"
		    "2,400 samples · 2.40 k events\n");
	assert_text(DRIVE("page.html#view=flame", "keys ArrowDown ArrowRight", "text #box"),
		    "late 25.00% · 800 events · 800 samples\n");
}

static void save_run(const char *path, u64 samples_in_b)
{
	struct fake *fake = SCENE(true);

	for (u64 i = 0; i < 2000 + samples_in_b; i++)
		SAMPLE(fake, i < 2000 ? "main a" : "main b", .period = MILLISECOND);
	fake_save(fake, path);
}

TEST(a_comparison_marks_only_what_changed)
{
	save_run("old.data", 500);
	save_run("new.data", 1000);
	assert_status(ANYPERF("diff", "--kallsyms", "kallsyms", "old.data", "old.data", "vs",
			      "new.data", "-o", "page.html"),
		      0);
	assert_text(DRIVE("page.html", "keys ArrowDown ArrowDown", "text #box", "keys ArrowRight",
			  "text #box", "keys i ArrowDown ArrowRight", "text #box"),
		    "a 2.00 s → 2.00 s · +0 ns (+0.0%) · within noise [kernel.kallsyms]\n"
		    "b 500 ms → 1.00 s · +500 ms (+100.0%) [kernel.kallsyms]\n"
		    "b 500 ms → 1.00 s · +500 ms (+100.0%) [kernel.kallsyms]\n");
}
