/* Recordings of real machines, converted, against what those machines and perf say. */
#include "support/run.h"

static const char *const machines[] = {"s390x", "ppc64", "armhf"};

static const char *of(const char *machine, const char *name)
{
	return fixture(formatted("%s/%s", machine, name));
}

static const char *script(const char *machine, const char *path)
{
	return OUTPUT(ANYPERF("script", "--symfs", of(machine, "sysroot"), "--kallsyms",
			      of(machine, "kallsyms"), path));
}

TEST(script_prints_the_same_from_the_result)
{
	static const char *const names[] = {"flat.data",      "fp.data",   "dwarf.data.xz",
					    "pipe.data",      "zstd.data", "sched.data",
					    "pipe-sched.data"};

	for (size_t m = 0; m < COUNT_OF(machines); m++) {
		for (size_t i = 0; i < COUNT_OF(names); i++) {
			const char *input = of(machines[m], names[i]);

			assert_status(ANYPERF("convert", input, "-o", "out.data"), 0);
			assert_text(script(machines[m], "out.data"), script(machines[m], input));
		}
	}
}

TEST(counts_and_the_description_survive)
{
	for (size_t m = 0; m < COUNT_OF(machines); m++) {
		const char *input = of(machines[m], "stat.data");
		const char *header =
			"$ANYPERF report --header-only -I -i $f | "
			"grep -vE 'captured on|offset|data size|event :|bpf|btf|missing'";

		copy_file(input, "in.data");
		assert_status(ANYPERF("convert", "in.data", "-o", "out.data"), 0);
		assert_text(OUTPUT(ANYPERF("stat", "report", "out.data")),
			    OUTPUT(ANYPERF("stat", "report", "in.data")));
		copy_file(of(machines[m], "flat.data"), "in.data");
		assert_status(ANYPERF("convert", "in.data", "-o", "out.data"), 0);
		assert_text(OUTPUT(shell(formatted("f=out.data; %s", header))),
			    OUTPUT(shell(formatted("f=in.data; %s", header))));
	}
}

static void unwind(const char *machine)
{
	assert_status(ANYPERF("convert", "--unwind", "--symfs", of(machine, "sysroot"),
			      of(machine, "dwarf.data.xz"), "-o", "out.data"),
		      0);
}

TEST(unwound_chains_give_the_same_stacks)
{
	for (size_t m = 0; m < COUNT_OF(machines); m++) {
		unwind(machines[m]);

		const char *text = script(machines[m], "out.data");

		assert_contains(text, " main+");
		assert_text(text, script(machines[m], of(machines[m], "dwarf.data.xz")));
	}
}

TEST(perf_shows_the_unwound_frames)
{
	if (!have_program("perf"))
		test_skip("perf is not installed");
	unwind("s390x");

	const char *names = "script --no-inline --symfs $root -F ip,sym,dso -i out.data | "
			    "awk '/workload/ { print $2 }'";
	const char *root = of("s390x", "sysroot");
	const char *theirs = OUTPUT(shell(formatted("root='%s'; perf %s", root, names)));

	assert_contains(theirs, "\nmain\n");
	assert_text(theirs, OUTPUT(shell(formatted("root='%s'; $ANYPERF %s", root, names))));
}

/* `perf sched` takes payloads to be in the file's byte order. */
TEST(perf_sched_reads_swapped_payloads)
{
	if (!have_program("perf"))
		test_skip("perf is not installed");

	const char *input = of("s390x", "sched.data");

	assert_status(ANYPERF("convert", input, "-o", "out.data"), 0);

	const char *map = OUTPUT(RUN("perf", "sched", "map", "-i", "out.data"));

	assert_contains(map, "workload:");
	assert_text(map, OUTPUT(RUN("perf", "sched", "map", "-f", "-i", input)));
}

TEST(perf_reads_a_cut_recording_of_tracepoints)
{
	if (!have_program("perf"))
		test_skip("perf is not installed");

	struct bytes whole = read_file(of("ppc64", "sched.data"));

	write_file("cut.data", whole.data, whole.size / 2);

	struct run run = ANYPERF("convert", "cut.data", "-o", "out.data");

	assert_status(run, 3);
	assert_contains(run.err, "wrote it as a raw event");

	const char *ours = shell("$ANYPERF script -F time cut.data | grep -c .").out;

	assert_string_not_equal(ours, "0\n");
	assert_text(OUTPUT(shell("perf script -F time -i out.data | grep -c .")), ours);
}

TEST(a_trace_dat_is_refused)
{
	struct run run = ANYPERF("convert", of("armhf", "trace-v6.dat.xz"), "-o", "out.data");

	assert_status(run, 1);
	assert_contains(run.err, "a trace.dat cannot be written as a perf.data");
	assert_status(shell("test ! -e out.data"), 0);
}
