#include <string.h>

#include "simple.h"

static const char *const commands[] = {"report", "script", "info",	  "evlist", "buildid-list",
				       "ls",	 "stat",   "stat report", "help",   "version"};

TEST(every_command_has_help_with_examples)
{
	const char *overview = OUTPUT(ANYPERF("--help"));

	assert_text(OUTPUT(ANYPERF("help")), overview);
	for (size_t i = 0; i < COUNT_OF(commands); i++) {
		const char *help = OUTPUT(shell(formatted("$ANYPERF %s -h", commands[i])));

		assert_contains(overview, formatted("\n  %s  ", commands[i]));
		assert_contains(help, formatted("Usage: anyperf %s ", commands[i]));
		assert_contains(help, formatted("\n  anyperf %s", commands[i]));
		assert_text(OUTPUT(shell(formatted("$ANYPERF help %s", commands[i]))), help);
	}
}

TEST(the_version_has_three_spellings)
{
	const char *version = "anyperf version " ANYPERF_VERSION "\n";

	assert_text(OUTPUT(ANYPERF("version")), version);
	assert_text(OUTPUT(ANYPERF("--version")), version);
	assert_text(OUTPUT(ANYPERF("-v")), version);
}

TEST(wrong_usage_gets_one_line_and_status_2)
{
	assert_complaint(RUN(anyperf_path()), 2, "no command");
	assert_complaint(ANYPERF("re\nport"), 2, "'re\\nport'");
	assert_complaint(ANYPERF("stat", "record"), 2, "stat record");
	assert_complaint(ANYPERF("help", "nothing"), 2, "'nothing'");
	assert_complaint(ANYPERF("report", "--nothing"), 2, "--nothing");
	assert_complaint(ANYPERF("report", "-nZ"), 2, "-Z");
	assert_complaint(ANYPERF("report", "--sort"), 2, "--sort needs a value");
	assert_complaint(ANYPERF("report", "-i"), 2, "--input needs a value");
	assert_complaint(ANYPERF("report", "--quiet=1"), 2, "--quiet takes no value");
	assert_complaint(ANYPERF("report", "--jobs", "0"), 2, "'0'");
	assert_complaint(ANYPERF("report", "--jobs", "2x"), 2, "'2x'");
	assert_complaint(ANYPERF("report", "--max-stack", "-1"), 2, "'-1'");
	assert_complaint(ANYPERF("report", "--percent-limit", "nan"), 2, "'nan'");
	assert_complaint(ANYPERF("report", "--stdio-color", "red"), 2, "'red'");
}

TEST(perfs_other_flags_are_refused_by_name)
{
	assert_complaint(ANYPERF("report", "--gtk"), 2, "--gtk is not supported");
	assert_complaint(ANYPERF("stat", "report", "--per-cache"), 2, "stat report: perf's option");
	assert_complaint(ANYPERF("report", "-b"), 2, "-b (--branch-stack) is not supported");
	assert_complaint(ANYPERF("report", "--fields=sym"), 2, "(--fields) is not supported");
	assert_complaint(ANYPERF("script", "-s", "x.py"), 2, "(--script) is not supported");
	/* In `report`, this letter is --dsos. */
	assert_complaint(ANYPERF("script", "-d", "x"), 2, "(--debug-mode) is not supported");
	/* Without --percent-type and --percentage in the table, this would be --percent-limit. */
	assert_complaint(ANYPERF("report", "--percent", "1"), 2, "ambiguous");
}

TEST(every_flag_of_the_installed_perf_is_known)
{
	if (!have_program("perf"))
		test_skip("perf is missing");
	for (const char *const *command = STRINGS("record", "stat", "list", "report", "script",
						  "annotate", "diff", "evlist", "buildid-list");
	     *command; command++) {
		const char *ours = OUTPUT(ANYPERF(*command, "--help"));
		const char *flags = OUTPUT(shell(formatted(
			"perf %s -h 2>&1 | sed -nE 's/^ +(-., )?(--[-a-zA-Z0-9]+).*/\\2/p'",
			*command)));

		if (!flags[0])
			test_skip("perf does not run");
		for (const char *end; (end = strchr(flags, '\n')); flags = end + 1) {
			const char *flag = formatted("%.*s", (int)(end - flags), flags);

			if (!strstr(ours, formatted("%s ", flag)))
				assert_contains(ours, formatted("%s\n", flag));
		}
	}
}

TEST(the_manual_lists_the_flags_that_are_refused)
{
	static const char heading[] = "Options of perf that are not supported:\n";
	const char *manual = squeezed(read_text(fixture("../../docs/from-perf.md")));
	const char *names = OUTPUT(ANYPERF("help", "--format", "names"));
	int lists = 0;

	for (const char *end; (end = strchr(names, '\n')); names = end + 1) {
		const char *name = formatted("%.*s", (int)(end - names), names);
		const char *verb = strchr(name, ' ');
		const char *help =
			OUTPUT(verb ? ANYPERF("help", formatted("%.*s", (int)(verb - name), name),
					      verb + 1)
				    : ANYPERF("help", name));
		const char *list = strstr(help, heading);

		if (list)
			assert_contains(manual, squeezed(formatted("### %s\n\n%s", name,
								   list + strlen(heading))));
		lists += list != NULL;
	}
	assert_true(lists >= 10);
}

TEST(perfs_habitual_spellings_work)
{
	save_simple("perf.data", "app", 3);

	const char *plain = OUTPUT(ANYPERF("report", "-n", "--comms=app"));

	assert_text(OUTPUT(ANYPERF("--no-pager", "report", "-nfc", "app", "--stdio")), plain);
	assert_text(OUTPUT(ANYPERF("report", "--comm", "app", "--show-nr", "--no-inline")), plain);
	assert_contains(OUTPUT(ANYPERF("report", "--stdio-color", "perf.data")), "\033[31m");
	assert_status(ANYPERF("diff", "-f", "perf.data", "perf.data"), 0);
	assert_contains(OUTPUT(ANYPERF("script", "-F", "-comm", "-F", "+pid", "--no-itrace")),
			"7/7");
}
