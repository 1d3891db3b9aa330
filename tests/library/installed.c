/* What `make install` leaves: the command, the libraries, manual pages and completion. */
#include "support/run.h"

/* Installs under ./root. Gives the start of a line of sh, in which the installed files are found.
 */
static const char *install(void)
{
	skip_if_emulated();
#ifdef __SANITIZE_ADDRESS__
	test_skip("programs cannot link with sanitized libraries unless they are sanitized too");
#endif
	OUTPUT(RUN("meson", "install", "-C", build_path("."), "--no-rebuild", "--destdir",
		   scratch_path("root")));
	return "found() { find \"$HOME/root\" -name \"$1\" -not -type d; }\n"
	       "export PKG_CONFIG_PATH=$(dirname \"$(found anyperf.pc)\")\n"
	       "export LD_LIBRARY_PATH=$(dirname \"$(found libanyperf.a)\")\n"
	       "prefix=--define-variable=prefix=$(dirname \"$(found anyperf.h)\")/..\n";
}

TEST(the_examples_build_against_both_libraries)
{
	const char *start = install(), *examples = fixture("../../examples");
	const char *hottest = OUTPUT(shell(formatted(
		"%s cc -Wall -Werror -o hottest %s/hottest.c $(pkg-config $prefix --cflags --libs anyperf) && "
		"./hottest %s",
		start, examples, fixture("packed/v1.data"))));
	const char *switches = OUTPUT(shell(formatted(
		"%s rm \"$LD_LIBRARY_PATH\"/libanyperf.so* && cc -Wall -Werror -o switches %s/switches.c "
		"$(pkg-config $prefix --static --cflags --libs anyperf) && ./switches %s",
		start, examples, fixture("ppc64/sched.data"))));

	assert_contains(hottest, "heavy in workload");
	assert_lines(switches, count_occurrences(read_text(fixture("ppc64/sched.script.txt")),
						 "sched:sched_switch:"));
}

TEST(the_libraries_show_only_the_public_names)
{
	const char *start = install();
	const char *shared = OUTPUT(
		shell(formatted("%s nm -D --defined-only \"$(found libanyperf.so)\"", start)));
	const char *archive = OUTPUT(
		shell(formatted("%s nm -gA --defined-only \"$(found libanyperf.a)\"", start)));

	assert_contains(shared, "anyperf_open@@ANYPERF_0.1");
	assert_lines(shared, 1 + count_occurrences(shared, " T anyperf_"));
	assert_lines(lines_with(archive, " T "), count_occurrences(shared, " T anyperf_"));
}

TEST(the_shared_library_has_no_means_to_print_exit_or_catch_signals)
{
	static const char *const calls[] = {"stdout", "stderr", "perror",    "exit",	 "_exit",
					    "abort",  "signal", "sigaction", "setlocale"};
	const char *needed =
		OUTPUT(shell(formatted("%s nm -Du \"$(found libanyperf.so)\"", install())));

	assert_contains(needed, " malloc@");
	for (size_t i = 0; i < COUNT_OF(calls); i++)
		assert_lacks(needed, formatted(" %s@", calls[i]));
}

TEST(manual_pages_have_every_option_and_no_fault)
{
	if (!have_program("man"))
		test_skip("man is not installed");

	const char *start = install();
	struct run page = shell(formatted("%s man --warnings -l $(found 'anyperf*.1')", start));

	assert_text(page.err, "");
	assert_contains(page.out, "anyperf stat report");
	assert_contains(page.out, "--percent-limit PERCENT");
}

static const char *completed(const char *words, int current)
{
	return OUTPUT(RUN(
		"bash", "-c",
		formatted("source completion; COMP_WORDS=(anyperf %s); COMP_CWORD=%d; _anyperf; "
			  "echo \"${COMPREPLY[*]}\"",
			  words, current)));
}

TEST(bash_completes_commands_and_their_options)
{
	write_text("completion", OUTPUT(ANYPERF("help", "--format", "bash")));
	assert_text(completed("doc", 1), "doctor\n");
	assert_text(completed("pack --no-d", 2), "--no-debug\n");
	assert_text(completed("stat rep", 2), "report\n");
	assert_text(completed("stat report --per-so", 3), "--per-socket\n");
	assert_text(completed("report perf.d", 2), "\n");
}

TEST(zsh_gets_the_options_of_the_command)
{
	if (!have_program("zsh"))
		test_skip("zsh is not installed");
	write_text("completion", OUTPUT(ANYPERF("help", "--format", "zsh")));

	const char *offered =
		OUTPUT(RUN("zsh", "-fc",
			   "_arguments() { print -l -- $@ }; words=(anyperf pack -); CURRENT=3; "
			   "source ./completion"));

	assert_contains(offered, "*-o+[the packed file, or - for standard output]:FILE:_files\n");
	assert_lacks(offered, "--sort");
	assert_text(OUTPUT(RUN("zsh", "-fc",
			       "_arguments() {}; compadd() { print -l -- $@ }; "
			       "words=(anyperf stat r); CURRENT=3; source ./completion")),
		    "--\nreport\n");
}
