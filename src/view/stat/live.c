/* Runs the target once or several times, and prints its counts. */
#include <sys/resource.h>

#include "base/clock.h"
#include "view/stat/counting.h"
#include "view/stat/print.h"

#define USUAL_EVENTS                                                                \
	"context-switches,cpu-migrations,page-faults,cycles,instructions,branches," \
	"branch-misses"
#define NS_PER_MILLISECOND (NS_PER_SECOND / 1000)

struct live {
	const struct stat_options *options;
	struct event_choices *events;
	struct counting counting;
	struct stat_report report;
	bool interrupted;
	int status;

	/* Over the runs. Each array has an item for each event. */
	struct spread elapsed, *values, *enabled, *running;
	struct arena arena;
};

static u64 nanoseconds_in(struct timeval time)
{
	return (u64)time.tv_sec * NS_PER_SECOND + (u64)time.tv_usec * 1000;
}

static struct error *print_round(struct live *live)
{
	live->report.recording = live->counting.recording;
	TRY(stat_print_round(&live->report, &live->counting.round));
	return output_flush(live->report.output);
}

/* Intervals keep to their grid, however long printing takes. */
static u64 time_to_next_round(const struct live *live, u64 elapsed)
{
	u64 interval = live->options->interval_ms * NS_PER_MILLISECOND;

	return interval ? interval - elapsed % interval : UINT64_MAX;
}

static struct error *count_rounds(struct live *live, struct target *target,
				  const struct counters *counters)
{
	TRY(counting_begin(&live->counting, counters));

	u64 start = monotonic_time();

	TRY(counters_enable(counters));
	TRY(target_start(target));
	for (bool over = false; !over;) {
		over = target_wait(target, time_to_next_round(live, monotonic_time() - start));
		if (over)
			counters_disable(counters);
		TRY(counting_read(&live->counting, counters, monotonic_time() - start));
		if (live->options->interval_ms)
			TRY(print_round(live));
	}
	return NULL;
}

static struct error *run_once(struct live *live, struct notes *notes)
{
	struct counters counters = {.no_inherit = live->options->no_inherit,
				    .skips_unsupported = true};
	struct target target;

	TRY(target_open(&target, &live->options->target));

	struct error *error = counters_open(&counters, live->events, &target, notes);

	if (!error)
		error = count_rounds(live, &target, &counters);
	live->interrupted = target.interrupted;
	counters_close(&counters);

	/* After our own failure, the status of a command that we ended says nothing. */
	bool ended_by_us = error && target.child;
	int status = target_close(&target);

	live->status = ended_by_us ? 0 : status;
	return error;
}

static struct error *run_single(struct live *live, struct notes *notes)
{
	struct rusage before, after;

	/* Children's times outlast exec, so they need not begin at 0. */
	getrusage(RUSAGE_CHILDREN, &before);
	TRY(run_once(live, notes));
	getrusage(RUSAGE_CHILDREN, &after);
	live->report.user_time = nanoseconds_in(after.ru_utime) - nanoseconds_in(before.ru_utime);
	live->report.system_time = nanoseconds_in(after.ru_stime) - nanoseconds_in(before.ru_stime);
	return live->options->interval_ms ? NULL : print_round(live);
}

static struct error *add_run(struct live *live)
{
	const struct recording *recording = live->counting.recording;
	struct stat_sums sums;
	struct error *error = stat_sums_create(&sums, recording, &live->counting.round, STAT_TOTAL);

	spread_add(&live->elapsed, (double)live->counting.round.time);
	for (size_t i = 0; !error && i < recording->events.count; i++) {
		const struct stat_sum *sum =
			stat_sum_of(&sums, sums.units.items[0], recording->events.items[i]);

		if (!sum)
			continue;
		spread_add(&live->enabled[i], (double)sum->reading.enabled);
		spread_add(&live->running[i], (double)sum->reading.running);
		/* A run in which the counter never had its turn tells nothing of the count. */
		if (sum->reading.running)
			spread_add(&live->values[i], (double)sum->reading.value);
	}
	stat_sums_free(&sums);
	return error;
}

static u64 mean_of(const struct spread *spread)
{
	return spread->mean < (double)UINT64_MAX ? (u64)round(spread->mean) : UINT64_MAX;
}

static struct error *print_means(struct live *live)
{
	struct count_round *round = &live->counting.round;

	round->time = round->length = mean_of(&live->elapsed);
	round->scaled = false;
	round->counts.count = 0;
	VECTOR_EACH(&live->counting.recording->events, event) {
		size_t i = (*event)->index;
		struct counter_reading mean = {mean_of(&live->values[i]),
					       mean_of(&live->enabled[i]),
					       mean_of(&live->running[i])};

		TRY_ALLOC(!live->enabled[i].count ||
			  VECTOR_PUSH(&round->counts, (struct count){*event, -1, -1, "", mean}));
	}
	live->report.event_spreads = live->values;
	live->report.time_spread = &live->elapsed;
	return print_round(live);
}

static struct error *run_repeatedly(struct live *live, struct notes *notes)
{
	size_t count = live->events->count;

	TRY_ALLOC(live->values = arena_array(&live->arena, 3 * count, sizeof(*live->values)));
	live->enabled = live->values + count;
	live->running = live->enabled + count;
	for (unsigned run = 0; run < live->options->runs && !live->interrupted; run++) {
		struct notes said_before = {0};
		struct error *error = run_once(live, run ? &said_before : notes);

		text_free(&said_before.lines);
		TRY(error);
		/* A run that was cut short would spoil the mean. */
		if (!run || !live->interrupted)
			TRY(add_run(live));
	}
	return print_means(live);
}

static void name_subject(struct text *text, const struct target_request *target, size_t words)
{
	if (target->pids || target->tids) {
		text_put(text, target->pids ? "process id " : "thread id ");
		text_subject(text, target->pids ? &target->pids : &target->tids, 1);
	} else if (target->all_cpus) {
		text_put(text, "'system wide'");
	} else {
		text_subject(text, (const char *const *)target->command, words);
	}
}

static struct error *prepare_events(struct event_choices *events, bool all_cpus)
{
	if (!events->count)
		TRY(event_choices_parse(events, all_cpus ? "cpu-clock," USUAL_EVENTS
							 : "task-clock," USUAL_EVENTS));
	VECTOR_EACH(events, event) {
		event->attr.read_format = COUNTING_READ_FORMAT;
		event->attr.sample_type = event->attr.sample_period = 0;
		event->attr.flags &= ~BIT(ATTR_FREQ);
	}
	return NULL;
}

struct error *stat_count(const struct stat_options *options, struct event_choices *events,
			 struct output *output, struct notes *notes, int *status)
{
	struct text subject = {0};
	size_t words = 0;

	*status = 0;
	TRY(prepare_events(events, options->target.all_cpus));
	while (options->target.command && options->target.command[words])
		words++;
	name_subject(&subject, &options->target, words);

	struct live live = {
		options,
		events,
		.counting.round = {.interval = options->interval_ms, .scaled = !options->no_scale},
		.report = {NULL, &options->style, output, text_string(&subject),
			   .has_cpu_times = words && options->runs <= 1 && !options->target.pids &&
					    !options->target.tids},
	};
	struct error *error = subject.failed ? error_no_memory() : NULL;

	if (!error)
		error = (options->runs > 1 ? run_repeatedly : run_single)(&live, notes);
	*status = live.status;
	counting_free(&live.counting);
	arena_free(&live.arena);
	text_free(&subject);
	return error;
}
