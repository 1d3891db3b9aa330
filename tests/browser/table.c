/* Folding, searching and zooming. */
#include "tmux.h"

static void start(const char *line)
{
	struct fake *fake = SCENE(true);

	FAKE_EVENT(fake, .name = "faults", .type = PERF_TYPE_SOFTWARE, .config = 2);
	FAKE_COMM(fake, .pid = 8, .name = "other");
	FAKE_MMAP(fake, .pid = 8, .start = 0x1000, .size = 0x1000, .path = "/lib/libx.so");
	SAMPLE(fake, "main a c", .period = 40);
	SAMPLE(fake, "main b c", .period = 20);
	SAMPLE(fake, "main b d", .period = 10);
	SAMPLE(fake, "e", .period = 25, .pid = 8);
	FAKE_SAMPLE(fake, .pid = 8, .time = 1000, .ip = 0x1234, .period = 5);
	SAMPLE(fake, "z", .event = 1);
	fake_save(fake, "perf.data");
	tmux_start(100, 40, line);
	await("q quit");
}

TEST(graphs_open_level_by_level_in_both_directions)
{
	start("report");
	await_cursor("+ 70.00% 0.00% app [kernel.kallsyms] [k] main");
	press("Enter");
	await("[k] main\n- 70.00% main\n+ 40.00% a\n+ 30.00% b\n+ 60.00% 60.00% app");
	press("Down Down Down +");
	await("- 30.00% b\n20.00% c\n10.00% d\n");
	press("Down C");
	await("[k] main\n+ 60.00%");
	await_cursor("[k] main");
	press("Down i e");
	await("callers");
	await("[k] c\n- 60.00% c\n- 40.00% a\nmain\n- 20.00% b\nmain\n+ 40.00%");
	press("c");
	await("[k] c\n+ 40.00%");
	press("E");
	await("[k] d\n- 10.00% d\nb\nmain\n");
	tmux_stop();
}

TEST(zooms_and_searches_add_up_and_are_undone_in_turn)
{
	start("report --no-children");
	press("Down t");
	await("thread other (8)");
	await_absence("[k] c");
	await_cursor("25.00% other [kernel.kallsyms] [k] e");
	press("Down d");
	await("binary libx.so");
	await_absence("[k] e");
	await("5.00% other libx.so");
	press("/ n o Enter / x y z z BSpace Enter");
	await("search xyz\n");
	await("No row matches");
	press("a e t t Escape");
	await("libx.so [.]");
	press("Left");
	await("[k] c");
	press("/ ] Space d Enter");
	await_absence("[k] c");
	await_cursor("10.00% app [kernel.kallsyms] [k] d");
	tmux_stop();
}

TEST(tab_switches_the_event_and_help_lists_the_keys)
{
	start("report");
	await("cpu-clock (1 of 2): 5 samples");
	press("Tab");
	await("faults (2 of 2): 1 sample");
	await("100.00% app [kernel.kallsyms] [k] z");
	press("BTab ?");
	await("annotate this function");
	press("q");
	await("cpu-clock (1 of 2)");
	tmux_stop();
}

TEST(a_hierarchy_folds_and_a_search_opens_it)
{
	start("report --hierarchy --no-children");
	await("+ 70.00% app\n+ 30.00% other\n");
	press("Down d");
	await("not about one binary");
	press("a");
	await("not about one function");
	press("/ l i b x Enter");
	await("- 30.00% other\n+ 5.00% libx.so\n");
	tmux_stop();
}

TEST(what_cannot_be_annotated_says_why)
{
	start("report");
	press("a");
	await("main has no samples of its own");
	press("Down a");
	await_absence("main has no samples");
	await_absence("q quit");
	press("Down");
	await("q quit");
	tmux_stop();
}
