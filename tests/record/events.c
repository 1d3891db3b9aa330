/* The forms of event, and the choice of threads and processors, as they reach the kernel. */
#include <sched.h>
#include <string.h>

#include "../event/machine.h"
#include "scene.h"

static size_t samples_of(const char *event)
{
	return count_occurrences(OUTPUT(ANYPERF("script", "-F", "event")), formatted("%s:", event));
}

TEST(every_report_has_the_name_as_typed)
{
	static const char *const names[] = {"task-clock:u", "software/config=0,period=1000000/u"};
	static const char *const reports[] = {"report --stdio", "script", "evlist", "info", "ls"};

	prepare();
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		OUTPUT(ANYPERF("record", "-e", names[i], "./app", "50"));
		for (size_t j = 0; j < COUNT_OF(reports); j++)
			assert_contains(
				OUTPUT(shell(formatted("$ANYPERF %s perf.data", reports[j]))),
				names[i]);
	}
}

TEST(a_leaders_samples_carry_its_groups_counts)
{
	prepare();
	/* The faults of the start are counted, though they are far fewer than the period. */
	OUTPUT(shell("$ANYPERF record -c 1000000 -e '{cpu-clock,faults}:uS' ./app 100"));
	assert_true(samples_of("cpu-clock") >= 20);
	assert_true(samples_of("faults") > 0);
	OUTPUT(shell("$ANYPERF record -c 1000000 -e '{cpu-clock,faults}:u' ./app 100"));
	assert_int_equal(samples_of("faults"), 0);
}

TEST(a_breakpoint_samples_each_write)
{
	prepare();
	compile_c("writer",
		  "volatile int cell;\nint main(void) { for (int i = 0; i < 37; i++) cell = i; }\n",
		  "-no-pie");

	const char *event =
		OUTPUT(shell("nm writer | awk '/ cell$/ { printf \"mem:0x%s/4:w:u\", $1 }'"));
	struct run run = ANYPERF("record", "-c", "1", "-e", event, "./writer");

	if (strstr(run.err, "cannot open"))
		test_skip("this machine has no breakpoints");
	assert_status(run, 0);
	assert_int_equal(samples_of(event), 37);
}

TEST(a_chosen_thread_is_recorded_without_the_others)
{
	static const char source[] =
		"#define _GNU_SOURCE\n#include <pthread.h>\n#include <stdio.h>\n#include <unistd.h>\n"
		"void *chosen(void *none) { printf(\"%d\\n\", gettid()); fflush(stdout); for (;;); }\n"
		"int main(void) { pthread_t t; alarm(60); pthread_create(&t, 0, chosen, 0); for (;;); }\n";

	prepare();
	compile_c("two", source, "-pthread");
	OUTPUT(shell("mkfifo tid; ./two >tid & read tid <tid;" RECORD
		     "-t $tid --duration 0.5; s=$?; kill $!; exit $s"));
	assert_true(samples_in(" chosen\n", 0) > 0);
	assert_int_equal(samples_in(" main\n", 0), 0);
}

TEST(branches_are_refused_where_there_are_none)
{
	static const char *const flags[] = {"-b", "--call-graph lbr"};

	prepare();
	for (size_t i = 0; i < COUNT_OF(flags); i++) {
		struct run run = shell(formatted(RECORD "%s echo ran", flags[i]));

		assert_status(run, 1);
		assert_contains(run.err, "cannot record branches");
		assert_text(run.out, "");
	}
}

/* Both kinds are the kernel's software PMU in disguise, whose event 0 is cpu-clock. */
static void make_kind_of_core(const char *name, int cpu)
{
	const char *folder = formatted("sys/bus/event_source/devices/%s", name);

	write_text(formatted("%s/type", folder), "1\n");
	write_text(formatted("%s/cpus", folder), formatted("%d\n", cpu));
	write_text(formatted("%s/format/event", folder), "config:0-7\n");
	write_text(formatted("%s/events/ticks", folder), "event=0\n");
}

TEST(each_kind_of_core_samples_on_its_own_processors)
{
	cpu_set_t allowed;

	prepare();
	if (sched_getaffinity(0, sizeof(allowed), &allowed) || !CPU_ISSET(0, &allowed) ||
	    !CPU_ISSET(1, &allowed))
		test_skip("processors 0 and 1 are not both at hand");
	make_kind_of_core("cpu_core", 0);
	make_kind_of_core("cpu_atom", 1);
	OUTPUT(ANYPERF_ON_MACHINE("record", "-e", "ticks:u", "--sample-cpu", "sh", "-c",
				  "taskset -c 0 ./app 50; taskset -c 1 ./app 50"));
	assert_squeezed(OUTPUT(shell("$ANYPERF script -F cpu,event | sort -u")),
			"[000] cpu_core/ticks/u:\n[001] cpu_atom/ticks/u:\n");
}
