/* `stat` on workloads whose counts are known. */
#include <stdlib.h>
#include <string.h>

#include "../cli/simple.h"

enum { FAULT_SLACK = 30 };

/* Touches as many pages as its argument says; with a second argument, once a line has come. */
static const char toucher[] =
	"#include <stdio.h>\n#include <stdlib.h>\n#include <sys/mman.h>\n#include <unistd.h>\n"
	"int main(int argc, char **argv) {\n"
	"	long page = sysconf(_SC_PAGESIZE), size = atol(argv[1]) * page;\n"
	"	volatile char *memory = mmap(0, size + page, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);\n"
	"	madvise((void *)memory, size, MADV_NOHUGEPAGE);\n"
	"	if (argc > 2) { puts(\"ready\"); fflush(stdout); getchar(); }\n"
	"	for (long at = 0; at < size; at += page) memory[at] = 1;\n"
	"}\n";

static void need_counters(void)
{
	if (strstr(ANYPERF("stat", "-e", "faults:u", "true").err, "cannot open faults"))
		test_skip("this process may not count events");
}

static void prepare(void)
{
	need_counters();
	compile_c("toucher", toucher, "-O1");
}

static const char *counts_of(struct run run)
{
	assert_status(run, 0);
	return run.err;
}

static long faults_of(const char *command)
{
	return strtol(counts_of(shell(formatted("$ANYPERF stat -x, -e faults:u %s", command))),
		      NULL, 10);
}

#define assert_near(value, expected) \
	assert_in_range(value, (expected)-FAULT_SLACK, (expected) + FAULT_SLACK)

TEST(each_touched_page_is_one_fault)
{
	prepare();

	long idle = faults_of("./toucher 0");

	assert_near(faults_of("./toucher 3000") - idle, 3000);
	assert_near(faults_of("-r 3 ./toucher 3000") - idle, 3000);
}

TEST(perf_counts_the_same)
{
	prepare();

	struct run perf = shell("perf stat -x, -e faults:u ./toucher 2000");

	if (perf.status)
		test_skip("perf is missing, or does not run here");
	assert_near(faults_of("./toucher 2000"), strtol(perf.err, NULL, 10));
}

TEST(children_count_unless_left_out)
{
	prepare();
	assert_in_range(faults_of("sh -c './toucher 3000; ./toucher 3000; :'"), 6000, 7000);
	assert_in_range(faults_of("-i sh -c './toucher 3000; :'"), 1, 1000);
}

TEST(a_running_process_is_counted)
{
	prepare();

	const char *text = counts_of(shell(
		"mkfifo go said; ./toucher 3000 wait <go >said & exec 3>go 4<said; read x <&4; "
		"$ANYPERF stat -e faults:u -p $! -o out sh -c 'echo >&3; cat <&4' && "
		"grep -q \"for process id '$!':\" out && grep faults out >&2"));

	assert_near(strtol(text, NULL, 10), 3000);
}

TEST(intervals_add_up)
{
	prepare();

	const char *command = "sh -c './toucher 2000; sleep 0.1; ./toucher 2000'";
	const char *text =
		counts_of(shell(formatted("$ANYPERF stat -I 10 -x, -e faults:u %s", command)));
	long sum = 0;

	assert_true(count_lines(text) > 1);
	for (; *text; text = strchr(text, '\n') + 1)
		sum += strtol(strchr(text, ',') + 1, NULL, 10);
	assert_near(sum, faults_of(command));
}

/* Runs of 1000, 2000 and 3000 pages: the standard error is 1000 / sqrt(3). */
TEST(repeats_give_the_mean_and_its_error)
{
	prepare();

	const char *text =
		counts_of(shell("echo 0 >n; $ANYPERF stat -r 3 -x, -e faults:u sh -c "
				"'read n <n; n=$((n+1000)); echo $n >n; exec ./toucher $n'"));
	double mean = strtod(text, NULL);

	assert_text(read_text("n"), "3000\n");
	assert_in_range(mean, 2000, 2500);
	assert_near(mean * strtod(strstr(text, "faults:u,") + strlen("faults:u,"), NULL) / 100,
		    577);
	text = counts_of(ANYPERF("stat", "-r", "2", "true"));
	assert_contains(text, "stats for 'true' (2 runs):");
	assert_contains(text, " seconds time elapsed  ( +-");
}

TEST(the_usual_events_go_to_standard_error)
{
	need_counters();

	struct run run = ANYPERF("stat", "echo", "-e", "hello");

	assert_contains(OUTPUT(run), "hello\n");
	assert_lines(run.out, 1);
	assert_contains(run.err, "\n Performance counter stats for 'echo -e hello':\n\n");
	assert_contains(lines_with(run.err, " msec task-clock"), "CPUs utilized");
	for (const char *const *part = STRINGS(
		     "context-switches", "cpu-migrations", "page-faults", "cycles", "instructions",
		     "branch-misses", "seconds time elapsed", "seconds user", "seconds sys");
	     *part; part++)
		assert_contains(run.err, *part);
}

TEST(an_event_that_the_kernel_lacks_is_not_supported)
{
	need_counters();
	assert_text(counts_of(ANYPERF("stat", "-x;", "-e", "software/config=999/u", "true")),
		    "<not supported>;;software/config=999/u;0;100.00;;\n");
}

TEST(the_status_is_the_commands)
{
	need_counters();
	assert_status(ANYPERF("stat", "sh", "-c", "exit 42"), 42);
	assert_status(ANYPERF("stat", "sh", "-c", "kill -9 $$"), 137);
	assert_complaint(ANYPERF("stat", "-e", "faults:u", "./missing"), 127, "./missing");
}

TEST(a_signal_ends_the_counting_with_a_result)
{
	need_counters();

	struct run run =
		ANYPERF("stat", "-r", "9", "sh", "-c", "echo x; kill $PPID; exec sleep 600");

	assert_status(run, 143);
	assert_lines(run.out, 1);
	assert_contains(run.err, "seconds time elapsed");
}

TEST(a_file_is_replaced_only_by_a_result)
{
	need_counters();
	write_text("out", "earlier\n");
	assert_status(ANYPERF("stat", "-o", "out", "./missing"), 127);
	assert_text(read_text("out"), "earlier\n");
	assert_text(counts_of(ANYPERF("stat", "-o", "out", "-e", "cs:u", "true")), "");
	counts_of(ANYPERF("stat", "-o", "out", "--append", "true"));
	assert_lacks(read_text("out"), "earlier");
	assert_lines(lines_with(read_text("out"), "# started on "), 2);
}

TEST(names_stay_text)
{
	need_counters();
	assert_lacks(counts_of(ANYPERF("stat", "true", "\033[2J")), "\033");
	assert_contains(
		counts_of(ANYPERF("stat", "-x,", "-e", "software/config=2,config1=0/u", "true")),
		",,\"software/config=2,config1=0/u\",");
}

TEST(wrong_usage_runs_nothing)
{
	assert_complaint(ANYPERF("stat"), 2, "needs a command");
	assert_complaint(ANYPERF("stat", "-d", "touch", "x"), 2, "-d (--detailed)");
	assert_complaint(ANYPERF("stat", "-j", "-x,", "touch", "x"), 2, "-j");
	assert_complaint(ANYPERF("stat", "-r2", "-I10", "touch", "x"), 2, "-I");
	assert_complaint(ANYPERF("stat", "-e", "page-fualts", "touch", "x"), 2, "page-faults");
	assert_status(RUN("test", "-e", "x"), 1);
}
