/* Counters that take turns. Pipes stand in for them, since few test machines have a PMU. */
#include <fcntl.h>
#include <unistd.h>

#include "support/scratch.h"
#include "view/stat/counting.h"
#include "view/stat/print.h"

enum { CPUS = 2 };

/* What `stat` prints of one event on two processors, for each pair of running totals. */
static const char *printed(struct stat_style style, bool scaled, const u64 (*totals)[CPUS][3],
			   size_t rounds)
{
	struct counter each[CPUS];
	struct counted_event event = {&(struct event_choice){0}, "cycles",
				      .counters = {each, CPUS, CPUS}};
	struct counters counters = {&event, 1, 1};
	struct counting counting = {.round = {.interval = rounds > 1, .scaled = scaled}};
	struct output output = {.fd = -1};
	int ends[2];

	REQUIRE(pipe2(ends, O_CLOEXEC) == 0);
	REQUIRE(write(ends[1], totals, rounds * sizeof(*totals)) > 0);
	for (int cpu = 0; cpu < CPUS; cpu++)
		each[cpu] = (struct counter){ends[0], cpu, -1};
	assert_null(counting_begin(&counting, &counters));

	struct stat_report report = {counting.recording, &style, &output, "'x'"};

	for (size_t round = 1; round <= rounds; round++) {
		assert_null(counting_read(&counting, &counters, round * NS_PER_SECOND));
		assert_null(stat_print_round(&report, &counting.round));
	}

	const char *text = formatted("%s", text_string(&output.text));

	text_free(&output.text);
	counting_free(&counting);
	close(ends[0]);
	close(ends[1]);
	return text;
}

#define CSV ((struct stat_style){.separator = ","})

/* Value, time enabled, time running. 100 * 4 + 600 * 4 / 3 is 1200; the sums would give 1400. */
static const u64 turns[][CPUS][3] = {
	{{100, 1000, 250}, {600, 1000, 750}},
	{{150, 2000, 750}, {600, 2000, 750}},
	{{150, 3000, 750}, {600, 3000, 750}},
};

TEST(each_counter_is_scaled_before_the_sum)
{
	assert_text(printed(CSV, true, turns, 1), "1200,,cycles,1000,50.00,,\n");
	assert_text(printed(CSV, false, turns, 1), "700,,cycles,1000,50.00,,\n");
	assert_contains(squeezed(printed((struct stat_style){0}, true, turns, 1)),
			"1200 cycles (50.00%)\n");
}

TEST(each_interval_is_scaled_by_its_own_times)
{
	assert_squeezed(printed(CSV, true, turns, 3),
			"1.000000000,1200,,cycles,1000,50.00,,\n"
			"2.000000000,100,,cycles,500,25.00,,\n"
			"3.000000000,<not counted>,,cycles,0,0.00,,\n");
}

TEST(json_has_the_members_of_perf)
{
	assert_text(
		printed((struct stat_style){.json = true}, true, turns, 1),
		"{\"counter-value\" : \"1200.000000\", \"unit\" : \"\", \"event\" : \"cycles\", "
		"\"event-runtime\" : 1000, \"pcnt-running\" : 50.00, "
		"\"metric-value\" : 0.000000, \"metric-unit\" : \"\"}\n");
}
