/* Real recordings, against what their own machines printed. */
#include "support/run.h"

static const char *const machines[] = {"armhf", "ppc64", "s390x"};

static char *file_of(const char *machine, const char *name)
{
	return fixture(formatted("%s/%s", machine, name));
}

/* Both tools' lines as "PID [CPU] TIME: EVENT: TEXT", sorted: they break ties differently. */
static const char *events_of(const char *command, const char *substitution)
{
	return OUTPUT(
		shell(formatted("%s | tr -s ' ' | sed -nE '%s' | sort", command, substitution)));
}

static void check_trace(const char *machine, const char *name)
{
	const char *report = file_of(machine, formatted("%s.report.txt", name));
	const char *data = file_of(machine, formatted("%s.dat.xz", name));
	const char *script = "\"$ANYPERF\" script --ns -F tid,cpu,time,event,trace";
	const char *ours = "s/^ ?(.*: )sched:/\\1/p";
	const char *expected = events_of(formatted("cat '%s'", report), "s/^.*-([0-9]+ \\[)/\\1/p");

	assert_contains(expected, "sched_switch: prev_comm=");
	assert_text(events_of(formatted("%s '%s'", script, data), ours), expected);
	assert_text(events_of(formatted("cat '%s' | %s", data, script), ours), expected);
}

TEST(trace_dat)
{
	for (size_t i = 0; i < COUNT_OF(machines); i++) {
		check_trace(machines[i], "trace-v6");
		check_trace(machines[i], "trace-v7");
	}
}

static void check_tracepoints(const char *machine, const char *name)
{
	struct run run = ANYPERF("script", "-F", "comm,pid,tid,cpu,time,event,trace",
				 file_of(machine, formatted("%s.data", name)));

	assert_squeezed(OUTPUT(run), read_text(file_of(machine, formatted("%s.script.txt", name))));
}

TEST(tracepoints_in_files_and_pipes)
{
	for (size_t i = 0; i < COUNT_OF(machines); i++) {
		check_tracepoints(machines[i], "sched");
		check_tracepoints(machines[i], "pipe-sched");
	}
}

TEST(a_share_of_the_time_needs_no_stored_span)
{
	const char *data = file_of("s390x", "trace-v7.dat.xz");
	size_t all = count_lines(OUTPUT(ANYPERF("script", data)));

	assert_in_range(count_lines(OUTPUT(ANYPERF("script", "--time", "0%-50%", data))), 1,
			all - 1);
}
