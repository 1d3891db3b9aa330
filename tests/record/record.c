/* What a recording holds, and how it ends. */
#include <sys/stat.h>
#include <unistd.h>

#include "scene.h"

TEST(the_file_has_whole_named_stacks_without_the_program)
{
	prepare();
	OUTPUT(shell(RECORD "--call-graph dwarf ./app 100 && rm app"));
	assert_contains(squeezed(OUTPUT(ANYPERF("script", "-F", "ip,sym"))), " _start\n");
	assert_in_range(samples_in("first_work", 0), 20, 200);
	assert_true(samples_in("outer", 0) >= samples_in("first_work", 0));
}

TEST(programs_that_replace_each_other_keep_their_own_names)
{
	static const char *const links[] = {"-Wl,--build-id", "-Wl,--build-id=none"};

	prepare();
	for (size_t i = 0; i < COUNT_OF(links); i++) {
		compile_c("app", spinner, formatted("-O1 -DWORK=first_work %s", links[i]));
		compile_c("next", spinner, formatted("-O1 -DWORK=second_work %s", links[i]));
		OUTPUT(shell(RECORD "sh -c './app 200; mv next app; ./app 200; rm app'"));
		assert_in_range(samples_in("first_work", 0), 40, 300);
		assert_in_range(samples_in("second_work", 0), 40, 300);
	}
}

TEST(a_program_that_is_overwritten_in_place_is_packed_as_it_ran)
{
	prepare();
	OUTPUT(shell(RECORD "sh -c './app 200; echo gone >app'"));
	assert_true(samples_in("first_work", 0) >= 40);
}

TEST(a_running_process_is_described_from_proc)
{
	prepare();
	OUTPUT(shell(
		"./app 60000 & until [ $(cat /proc/$!/comm) = app ]; do sleep 0.01; done;" RECORD
		"-p $! --duration 0.5; s=$?; kill $!; rm app; exit $s"));
	assert_true(samples_in("first_work", 0) > 0);
	assert_contains(OUTPUT(ANYPERF("script", "-F", "comm")), "app");
}

TEST(the_command_keeps_its_arguments_and_gives_its_status)
{
	prepare();

	struct run run = shell(RECORD "sh -c 'echo \"$@\"; exit 7' sh -a --output 'x y'");

	assert_status(run, 7);
	assert_text(run.out, "-a --output x y\n");
	assert_status(shell(RECORD "sh -c 'kill -USR1 $$'"), 128 + 10);
	assert_status(shell(RECORD "--duration 0.05 sleep 600"), 0);
}

TEST(the_file_is_private_and_an_earlier_one_is_kept)
{
	struct stat status;

	prepare();
	write_text("perf.data", "earlier");
	write_text("perf.data.old", "earliest");
	assert_status(shell(RECORD "./no-such-program"), 127);
	assert_text(read_text("perf.data.old"), "earliest");
	assert_text(read_text("perf.data"), "earlier");
	OUTPUT(shell(RECORD "true"));
	assert_text(read_text("perf.data.old"), "earlier");
	REQUIRE(stat("perf.data", &status) == 0);
	assert_int_equal(status.st_mode & 0777, 0600);
}

TEST(a_killed_recorder_leaves_samples_and_names)
{
	prepare();
	assert_status(shell("$ANYPERF record -e 'cpu-clock/name=ticks/u' "
			    "sh -c './app 100; sleep 2; kill -KILL $PPID'"),
		      128 + 9);
	assert_true(samples_in("first_work", 3) > 0);
	assert_contains(ANYPERF("script", "-F", "event").out, "ticks");
}

TEST(a_signal_finishes_the_file)
{
	prepare();
	assert_status(shell(RECORD "sh -c './app 100; kill -TERM $PPID; exec sleep 600'"),
		      128 + 15);
	assert_true(samples_in("first_work", 0) >= 20);
}

TEST(a_full_disk_is_an_error_and_costs_only_the_rest)
{
	prepare();

	struct run run = shell("ulimit -f 400; " RECORD "--call-graph dwarf ./app 60000");

	assert_status(run, 1);
	assert_contains(run.err, "cannot write perf.data");
	assert_true(samples_in("first_work", 3) > 0);
}

/* A ring of one page wraps in the middle of records. */
TEST(every_form_holds_the_samples_that_were_counted)
{
	static const char *const forms[] = {"-m 1", "-z --call-graph dwarf", "-o - >perf.data",
					    "-z -o - >perf.data", "-g --no-pack"};

	prepare();
	for (size_t i = 0; i < COUNT_OF(forms); i++) {
		struct run run = shell(formatted(RECORD "%s ./app 300", forms[i]));
		size_t count = count_lines(OUTPUT(ANYPERF("script", "-G", "-F", "tid")));

		assert_status(run, 0);
		assert_contains(run.err, formatted("wrote %zu samples", count));
		assert_true(samples_in("first_work", 0) > 0);
		if (have_program("perf"))
			assert_lines(OUTPUT(RUN("perf", "script", "-G", "-F", "tid")), count);
	}
}

TEST(the_commands_output_stays_out_of_a_piped_recording)
{
	static const char *const names[] = {"-", "/dev/stdout"};

	prepare();
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		struct run run = shell(formatted(
			RECORD "-o %s sh -c 'echo hello; ./app 100' | cat >perf.data", names[i]));

		assert_contains(run.err, "hello\n");
		assert_true(samples_in("first_work", 0) >= 20);
	}
}

TEST(a_link_as_output_stays_a_link)
{
	prepare();
	write_text("store/run", "earlier");
	OUTPUT(shell("ln -s store/run perf.data && " RECORD "./app 100 && test -L perf.data"));
	assert_text(read_text("store/run.old"), "earlier");
	assert_true(samples_in("first_work", 0) >= 20);
}

TEST(mistakes_are_refused_before_anything_runs)
{
	static const char *const cases[][2] = {
		{"-F 0", "-F takes"},
		{"-F 9 -c 9", "either -F or -c"},
		{"--call-graph dwarf,70000", "--call-graph takes"},
		{"-m 3X", "-m takes"},
		{"-k sundial", "-k takes"},
		{"-z 23", "-z takes"},
		{"--duration soon", "--duration takes"},
		{"-p one", "-p takes"},
		{"--kcore", "--kcore is not supported"},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct run run = shell(formatted("$ANYPERF record %s touch ran", cases[i][0]));

		assert_status(run, 2);
		assert_contains(run.err, cases[i][1]);
		assert_true(access("ran", F_OK) && access("perf.data", F_OK));
	}
}

TEST(a_jit_map_is_packed_unless_it_is_a_link)
{
	prepare();
	compile_c("jit", jit_source, "");
	OUTPUT(shell("rm $(" RECORD "./jit)"));
	OUTPUT(RUN("grep", "-q", "[0-9a-f] 10 generated$", "perf.data"));
	assert_status(RUN("grep", "-q", "secret 42", "perf.data"), 1);
	assert_contains(shell("rm $(" RECORD "./jit $PWD/other)").err, "it is a link");
	assert_status(RUN("grep", "-q", "[0-9a-f] 10 generated$", "perf.data"), 1);
}

TEST(generated_code_is_named_without_its_dump)
{
	prepare();
	skip_without("node");
	write_text("work.js",
		   "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\nfib(34);\n");
	OUTPUT(shell(RECORD "node --perf-prof work.js && rm jit-*.dump"));
	assert_true(samples_in("fib ", 0) > 0);
}
