/* What differs on a terminal: the pager, colour and progress. script(1) supplies the terminal. */
#include <string.h>

#include "simple.h"

#define RED "\033[31m"

static struct run on_terminal(const char *line)
{
	if (!have_program("script") || shell("script -qec true /dev/null").status != 0)
		test_skip("script(1) cannot make a terminal");
	save_simple("perf.data", "app", 3000);
	return run_command((struct command){
		STRINGS("script", "-qec", line, "/dev/null"),
		STRINGS("TERM=xterm", "SHELL=/bin/sh", formatted("ANYPERF=%s", anyperf_path()))});
}

TEST(the_pager_is_chosen_as_perf_chooses_it)
{
	write_text("bin/less", "#!/bin/sh\nsed \"s/^/less $LESS:/\"\n");
	assert_status(RUN("chmod", "+x", "bin/less"), 0);
	assert_text(OUTPUT(on_terminal("PATH=bin:$PATH $ANYPERF evlist")),
		    "less FRSX:cpu-clock\r\n");
	assert_text(OUTPUT(on_terminal("PAGER='tr c k' $ANYPERF evlist")), "kpu-klokk\r\n");
	assert_text(OUTPUT(on_terminal("PERF_PAGER=rev PAGER=false $ANYPERF evlist")),
		    "kcolc-upc\r\n");
	assert_text(OUTPUT(on_terminal("PATH=bin:$PATH PAGER= $ANYPERF evlist")), "cpu-clock\r\n");
	assert_text(OUTPUT(on_terminal("PAGER=rev $ANYPERF evlist --no-pager")), "cpu-clock\r\n");
	assert_text(OUTPUT(shell("PAGER=rev $ANYPERF evlist")), "cpu-clock\n");
}

TEST(notes_wait_for_the_pager)
{
	const char *text =
		OUTPUT(on_terminal("PAGER='head -n 1; sleep 0.1; echo left' $ANYPERF script"));

	assert_contains(text, "left\r\nanyperf: ");
}

TEST(a_pager_that_cannot_run_is_an_error)
{
	struct run run = on_terminal("PAGER=./missing $ANYPERF evlist");

	assert_status(run, 1);
	assert_contains(run.out, "anyperf: cannot run the pager");
}

TEST(colour_needs_a_terminal_and_consent)
{
	assert_contains(OUTPUT(on_terminal("PAGER='cat -' $ANYPERF report --stdio")), RED);
	assert_lacks(OUTPUT(on_terminal("NO_COLOR=1 $ANYPERF report --no-pager")), RED);
	assert_lacks(OUTPUT(on_terminal("TERM=dumb $ANYPERF report --no-pager")), RED);
	assert_lacks(OUTPUT(on_terminal("$ANYPERF report | cat")), RED);
}

TEST(slow_work_shows_progress_and_erases_it)
{
	const char *line = "{ sleep 0.8; cat perf.data; } | $ANYPERF report >out";
	const char *text = OUTPUT(on_terminal(line));

	assert_contains(text, "Reading: ");
	assert_contains(text, "MiB\r\033[Kanyperf: ");
	assert_lacks(shell(line).err, "Reading");
}
