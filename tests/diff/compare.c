/* Units, the matching of functions and events, and the exit status. */
#include "../report/scene.h"

#define DIFF(...) ANYPERF("diff", "--kallsyms", "kallsyms", __VA_ARGS__)

enum { MILLISECOND = 1000000 };

static void add(struct fake *fake, const char *stack, int samples, u64 period)
{
	while (samples--)
		SAMPLE(fake, stack, .period = period);
}

/* The functions "a" and "b" take so many milliseconds. */
static void save(const char *path, int in_a, int in_b)
{
	struct fake *fake = SCENE(true);

	add(fake, "main a", in_a, MILLISECOND);
	add(fake, "main c c b", in_b, MILLISECOND);
	fake_save(fake, path);
}

static const char *row(const char *text, const char *function)
{
	return squeezed(lines_with(text, formatted(" %s\n", function)));
}

TEST(only_the_function_that_changed_is_marked)
{
	save("perf.data.old", 1000, 1000);
	save("perf.data", 3000, 1000);

	const char *text = OUTPUT(DIFF("--no-pager"));

	assert_contains(row(text, "[total]"), "* 2000.0 ms 4000.0 ms +2000.0 ms +100.0% ");
	assert_contains(row(text, "a"), "* 1000.0 ms 3000.0 ms +2000.0 ms +200.0% ");
	assert_contains(row(text, "b"), "1000.0 ms 1000.0 ms +0.0 ms +0.0% ");
	assert_lacks(row(text, "b"), "*");
	assert_contains(row(OUTPUT(DIFF("--share")), "b"), "* 50.00% 25.00% -25.00% -50.0% ");
	assert_contains(OUTPUT(DIFF("--json")),
			"\"sym\":\"a\",\"dso\":\"[kernel.kallsyms]\","
			"\"before\":1000000000.000,\"after\":3000000000.000");
	assert_contains(row(OUTPUT(DIFF("-S", "b")), "[total]"), "1000.0 ms 1000.0 ms +0.0 ms");
}

TEST(callers_count_once_with_children)
{
	save("old", 100, 100);
	save("new", 100, 400);
	assert_contains(row(OUTPUT(DIFF("old", "new", "--children")), "c"), "* 100.0 ms 400.0 ms");
}

TEST(runs_are_averaged_whatever_their_period_and_machine)
{
	struct fake *fake = SCENE(false, .big_endian = true, .word_size = 8);

	add(fake, "a", 50, UINT64_C(4) * MILLISECOND);
	fake_save(fake, "new");
	save("old1", 190, 0);
	save("old2", 210, 0);
	assert_contains(row(OUTPUT(DIFF("old1", "old2", "vs", "new")), "a"),
			"200.0 ms 200.0 ms +0.0 ms");
	assert_status(DIFF("old1", "old2", "new"), 2);
	assert_status(DIFF("old1", "vs"), 2);
	assert_status(DIFF("old1", "new", "--children"), 1);
}

TEST(growth_beyond_the_limit_and_the_noise_fails)
{
	save("old", 2000, 4000);
	save("slower", 2600, 4000);
	save("chance", 2100, 4100);
	save("moved", 4000, 2000);
	assert_status(DIFF("old", "slower", "--fail-above", "5%"), 4);
	assert_status(DIFF("old", "slower", "--fail-above", "11%"), 0);
	assert_status(DIFF("old", "slower", "--fail-above", "11%", "-S", "a"), 4);
	assert_status(DIFF("old", "slower", "--fail-above", "11%", "-S", "misspelt"), 1);
	assert_status(DIFF("old", "slower"), 0);
	assert_status(DIFF("slower", "old", "--fail-above", "0"), 0);
	assert_status(DIFF("old", "chance", "--fail-above", "1%"), 0);
	assert_status(DIFF("old", "moved", "--fail-above", "5%"), 0);
	assert_status(DIFF("old", "slower", "--fail-above", "5%", "--share"), 2);
}

/* One sample in a program that has only this symbol, or none. */
static void save_program(const char *path, const char *symbol)
{
	struct fake *fake = FAKE();
	const char *program = formatted("%s.so", path);

	compile_c(
		program,
		formatted("__asm__(\".text; .type \\\"%1$s\\\", %%function; \\\"%1$s\\\": .skip 64;"
			  " .size \\\"%1$s\\\", 64\");",
			  symbol ? symbol : "gone"),
		symbol ? "-shared -nostdlib -Wl,-Ttext=0x1000"
		       : "-shared -nostdlib -Wl,-Ttext=0x1000 -s");
	FAKE_EVENT(fake, .name = "cpu-clock", .period = MILLISECOND);
	FAKE_MMAP(fake, .pid = 7, .start = 0x400000, .size = 0x100000,
		  .path = formatted("/%s", program));
	FAKE_SAMPLE(fake, .pid = 7, .time = 1000, .ip = 0x401008);
	fake_save(fake, path);
}

static const char *diff_of_symbols(const char *before, const char *after)
{
	save_program("old", before);
	save_program("new", after);
	return OUTPUT(ANYPERF("diff", "old", "new", "--symfs", "."));
}

TEST(functions_match_across_builds_and_renamed_binaries)
{
	skip_unless_x86_64();

	static const char *const copies[] = {
		"work.isra.0", "work.constprop.3.isra.0", "work.part.0.cold",
		".work",       "work.llvm.123456789",	  "_ZN4work17h0123456789abcdefE.llvm.12",
	};

	for (size_t i = 0; i < COUNT_OF(copies); i++)
		assert_contains(row(diff_of_symbols("work", copies[i]), "work"), "1.0 ms 1.0 ms");
	assert_contains(diff_of_symbols("main.func1", "main.func2"), "0 of 2");
	assert_contains(diff_of_symbols(NULL, NULL), "0 of 1");
}

static void save_events(const char *path, const struct fake_event *events, unsigned count)
{
	struct fake *fake = FAKE();

	for (unsigned i = 0; i < count; i++)
		fake_event(fake, events[i]);
	for (unsigned i = 0; i < count; i++)
		FAKE_SAMPLE(fake, .pid = 7, .time = 1000, .ip = 0x1234, .event = i);
	fake_save(fake, path);
}

TEST(only_like_events_are_compared)
{
	const struct fake_event events[] = {
		{"cpu-clock"},
		{"cycles"},
		{"cycles:u", .flags = BIT(5)},
		{"cpu_core/cycles/", .config = UINT64_C(4) << 32},
		{"cpu_atom/cycles/", .config = UINT64_C(8) << 32},
	};

	save_events("clock", events, 1);
	save_events("both", events, 2);
	save_events("cycles", events + 1, 1);
	save_events("user", events + 2, 1);
	save_events("hybrid", events + 3, 2);

	struct run run = ANYPERF("diff", "clock", "cycles");

	assert_status(run, 1);
	assert_contains(run.err,
			"unlike events cannot be compared: 'cpu-clock' in clock, 'cycles'");
	assert_status(ANYPERF("diff", "cycles", "user"), 1);
	run = ANYPERF("diff", "both", "hybrid");
	assert_contains(row(OUTPUT(run), "[total]"), "1000 2000 +1000 +100.0%");
	assert_contains(run.err, "'cpu-clock' is left out");
}
