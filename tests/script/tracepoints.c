/* Fields as data, on real recordings. What is expected is counted in their machines' own text. */
#include "support/run.h"
#include "support/scratch.h"

static const char *machine_text(const char *target)
{
	return read_text(fixture(formatted("%s/sched.script.txt", target)));
}

static char *recording(const char *target)
{
	return fixture(formatted("%s/sched.data", target));
}

TEST(a_filter_keeps_the_events_that_the_machine_printed_so)
{
	static const char *const targets[] = {"ppc64", "s390x", "armhf"};

	for (size_t i = 0; i < COUNT_OF(targets); i++) {
		const char *from_idle = lines_with(machine_text(targets[i]), " prev_pid=0 ");
		size_t expected = count_lines(lines_with(from_idle, "next_comm=work"));

		assert_in_range(expected, 1, count_lines(from_idle) - 1);
		assert_lines(OUTPUT(ANYPERF("script", recording(targets[i]), "--filter",
					    "prev_pid == 0 && next_comm ~ \"work*\"")),
			     expected);
	}
}

TEST(repeated_filters_must_all_hold)
{
	const char *text = machine_text("ppc64");
	const char *to_workload = lines_with(text, "next_comm=work");
	size_t expected = count_lines(lines_with(to_workload, " prev_pid=0 "));

	assert_in_range(expected, 1, count_lines(to_workload) - 1);
	assert_lines(OUTPUT(ANYPERF("script", recording("ppc64"), "--filter", "prev_pid == 0",
				    "--filter", "next_pid < 0 || next_comm ~ \"work*\"")),
		     expected);
}

TEST(a_mistyped_field_is_refused)
{
	const char *piped = fixture("ppc64/pipe-sched.data");
	const struct run runs[] = {
		ANYPERF("script", recording("ppc64"), "--filter", "prev_pdi == 0"),
		ANYPERF_PIPED(piped, "script", "--filter", "prev_pdi == 0"),
		ANYPERF("report", recording("ppc64"), "--sort", "prev_pdi"),
		ANYPERF_PIPED(piped, "report", "--sort", "prev_pdi"),
	};

	for (size_t i = 0; i < COUNT_OF(runs); i++) {
		assert_status(runs[i], 2);
		assert_contains(runs[i].err, "'prev_pdi'");
		assert_text(runs[i].out, "");
	}
}

TEST(a_cut_file_is_blamed_for_the_fields_that_it_lost)
{
	struct bytes file = read_file(recording("ppc64"));

	write_file("cut.data", file.data, file.size / 4);

	struct run run = ANYPERF("script", "cut.data", "--filter", "prev_pid == 0");

	assert_status(run, 1);
	assert_contains(run.err, "cut.data lacks the formats");
}

TEST(rows_are_told_apart_by_a_field)
{
	size_t expected = count_occurrences(machine_text("ppc64"), "next_comm=swapper/0 ");
	const char *rows = OUTPUT(ANYPERF("report", recording("ppc64"), "-n", "--sort",
					  "sched_switch.next_comm,next_pid"));

	assert_true(expected > 1);
	assert_contains(squeezed(rows), formatted("%% %zu swapper/0 0\n", expected));
}

TEST(a_key_wins_over_a_field_of_its_name)
{
	assert_status(
		shell(formatted("LC_ALL=C sed 's/pid_t next_pid;/pid_t     tgid;/' '%s' >perf.data",
				recording("ppc64"))),
		0);
	assert_contains(OUTPUT(ANYPERF("report", "--sort", "tgid")), "Pid:Command");
	assert_contains(OUTPUT(ANYPERF("report", "--sort", "sched_switch.tgid")), "switch.tgid\n");
}

TEST(text_without_addresses_lacks_no_names)
{
	assert_text(ANYPERF("script", recording("ppc64")).err, "");
}

TEST(json_has_typed_fields)
{
	const char *check =
		"import json, sys\n"
		"rows = [json.loads(line) for line in sys.stdin]\n"
		"switches = [r['fields'] for r in rows if r['event'] == 'sched:sched_switch']\n"
		"assert all(abs(r['time'] * 1e9 - r['time_ns']) < 1 for r in rows)\n"
		"print(len(rows), sum(f['prev_pid'] == 0 and f['prev_comm'][:8] == 'swapper/'\n"
		"                     for f in switches))\n";
	const char *text = machine_text("s390x");

	write_text("lines", OUTPUT(ANYPERF("script", "--json", recording("s390x"))));
	assert_text(
		OUTPUT(run_command(
			(struct command){STRINGS("python3", "-c", check), .input = "lines"})),
		formatted("%zu %zu\n", count_lines(text), count_occurrences(text, " prev_pid=0 ")));
}
