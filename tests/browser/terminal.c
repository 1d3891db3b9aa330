/* When the browser opens, how it fits the screen, and what it leaves behind. */
#include <signal.h>

#include "tmux.h"

static void save(const char *comm, enum fake_form form)
{
	struct fake *fake = SCENE(false, .form = form);

	FAKE_COMM(fake, .pid = 8, .name = comm);
	SAMPLE(fake, "a", .period = 600, .pid = 8);
	for (int i = 0; i < 99; i++)
		SAMPLE(fake, formatted("f%d", i), .period = 4);
	FAKE_SAMPLE(fake, .pid = SCENE_PID, .time = 1000, .ip = 0x1234, .period = 4);
	fake_save(fake, "perf.data");
}

TEST(only_a_capable_terminal_gets_the_browser)
{
	save("app", FAKE_FILE);
	tmux_start(100, 30, "export PAGER=cat");

	const char *const lines[] = {"report --stdio",	 "report --no-pager", "report | cat",
				     "TERM=dumb report", "report --json",     "report -S z"};

	for (size_t i = 0; i < COUNT_OF(lines); i++) {
		type_line(formatted("%s; echo ended %zu with $?", lines[i], i));
		await(formatted("ended %zu with 0", i));
	}
	type_line("TERM=unheard-of report");
	await("--stdio needs none");
	assert_status(ANYPERF("report", "--tui", "--json"), 2);
	tmux_stop();
}

TEST(a_piped_recording_leaves_the_keys_and_notes_come_last)
{
	save("app", FAKE_PIPE);
	tmux_start(100, 30, "cat perf.data | report; echo status $?");
	assert_lacks(await("q quit"), "anyperf:");
	press("End");
	await_absence("[k] a");
	press("q");
	assert_contains(await("status 0"), "anyperf: ");
	tmux_stop();
}

TEST(the_table_follows_the_size_of_the_screen)
{
	save("app", FAKE_FILE);
	tmux_start(100, 30, "report");
	await("app [kernel.kallsyms] [k] a\n");
	tmux("resize-window -x 40 -y 6");
	await("60.00% app [kerne [k] a\n");
	press("Right");
	await("\n0% app [kerne [k] a\n");
	tmux("resize-window -x 2 -y 1");
	press("Left NPage End Home");
	tmux("resize-window -x 100 -y 30");
	await_cursor("60.00% app [kernel.kallsyms] [k] a");
	await("q quit");
	tmux_stop();
}

TEST(names_stay_text_and_wide_ones_line_up)
{
	save("漢字漢字\033[m", FAKE_FILE);
	tmux_start(120, 30, "report");
	await("q quit");

	const char *screen = tmux("capture-pane -p");

	assert_contains(screen, "  漢字漢字\\x1b[m  [kernel");
	assert_contains(screen, "  app             [kernel");
	type_line("/字");
	await_absence("app");
	await_cursor("[k] a");
	tmux_stop();
}

TEST(colour_needs_consent)
{
	save("app", FAKE_FILE);
	tmux_start(100, 30, "report; NO_COLOR=1 report -n");
	await("q quit");
	press("Down");
	await_cursor("0.40%");
	assert_contains(tmux("capture-pane -p -e"), "\033[31m");
	press("Escape");
	await("Samples");
	press("Down");
	await_cursor("0.40%");
	assert_lacks(tmux("capture-pane -p -e"), "\033[31m");
	tmux_stop();
}

TEST(every_signal_gives_the_terminal_back)
{
	static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGABRT};

	save("app", FAKE_FILE);
	write_text("run", "ulimit -c 0; echo $$ >pid; exec $ANYPERF report\n");
	write_text("watch",
		   "stty -g >before; sh run; ended=$?; stty -g >after; echo status $ended\n");
	tmux_start(100, 30, "");
	for (size_t i = 0; i < COUNT_OF(signals); i++) {
		type_line("sh watch");
		await("q quit");
		assert_status(shell(formatted("kill -%d $(cat pid)", signals[i])), 0);
		await(formatted("status %d", 128 + signals[i]));
		assert_text(read_text("after"), read_text("before"));
		assert_text(tmux("display -p '#{alternate_on} #{cursor_flag} #{keypad_flag}'"),
			    "0 1 0\n");
	}
	tmux_stop();
}

TEST(it_survives_a_suspension_and_unknown_keys)
{
	save("app", FAKE_FILE);
	tmux_start(100, 30, "$ANYPERF report --kallsyms kallsyms");
	await("q quit");
	press("C-z");
	await("Stopped");
	type_line("fg");
	await("q quit");
	press("Down");
	await_cursor("0.40%");
	press("Escape [ 9 9 z Home");
	await_cursor("60.00%");
	tmux_stop();
}
