/* `stat report`: the counts as `perf stat` lays them out. */
#include <math.h>

#include "view/describe/describe.h"
#include "view/describe/stat_sums.h"
#include "view/describe/words.h"

enum {
	VALUE_WIDTH = 18,
	UNIT_WIDTH = 4,
	NAME_WIDTH = 32,
	UNCOUNTED_NAME_WIDTH = 25,
	METRIC_WIDTH = 35,
	ROUNDS_PER_HEADING = 25,
};

struct stat_report {
	const struct recording *recording;
	const struct stat_report_options *options;
	struct output *output;
	size_t rounds;
	const struct count_round *round;
	struct stat_sums sums;
	VECTOR(struct stat_sum) rows;
};

static const struct layout {
	const char *heading; /* of intervals, between the time and the counts */
	const char *letters; /* one before each of a unit's numbers */
	int last_width;	     /* of the last number */
	bool by_unit;	     /* a unit's events stand together, after its count of processors */
} layouts[] = {
	[STAT_TOTAL] = {"            ", ""},
	[STAT_PER_CPU] = {"CPU                    ", ""},
	[STAT_PER_THREAD] = {"            comm-pid                  ", ""},
	[STAT_PER_CORE] = {"core            cpus             ", "SDC", -8, true},
	[STAT_PER_DIE] = {"die          cpus             ", "SD", -8, true},
	[STAT_PER_SOCKET] = {"socket cpus             ", "S", -5, true},
	[STAT_PER_NODE] = {"node   cpus             ", "N", -5, true},
};

/* Fields for programs are not padded. */
static int padded(const struct stat_report *report, int width)
{
	return report->options->separator ? 0 : width;
}

static void separate(const struct stat_report *report)
{
	const char *separator = report->options->separator;

	text_put(&report->output->text, separator ? separator : " ");
}

static void print_place(const struct stat_report *report, const struct stat_sum *sum)
{
	const struct layout *layout = &layouts[report->sums.aggregation];
	struct text *text = &report->output->text;

	for (size_t i = 0; layout->letters[i]; i++) {
		text_printf(text, "%s%c", i ? "-" : "", layout->letters[i]);
		text_signed(text, sum->unit->numbers[i],
			    layout->letters[i + 1] ? 0 : padded(report, layout->last_width));
	}
	separate(report);
	text_unsigned(text, sum->parts, padded(report, 4));
}

static void print_unit(const struct stat_report *report, const struct stat_sum *sum)
{
	struct text *text = &report->output->text;

	switch (report->sums.aggregation) {
	case STAT_TOTAL:
		return;
	case STAT_PER_CPU:
		text_put(text, "CPU");
		text_signed(text, sum->unit->numbers[0], padded(report, -7));
		break;
	case STAT_PER_THREAD:
		text_field(text, bytes_of(sum->unit->comm), padded(report, 16));
		text_char(text, '-');
		text_signed(text, sum->unit->numbers[0], padded(report, -8));
		break;
	default:
		print_place(report, sum);
		break;
	}
	separate(report);
}

static bool was_counted(const struct stat_sum *sum)
{
	return sum->reading.enabled && sum->reading.running;
}

static void print_value(const struct stat_report *report, const struct stat_sum *sum)
{
	struct text *text = &report->output->text;
	int width = padded(report, VALUE_WIDTH);
	double scale = sum->event->scale;

	if (!was_counted(sum))
		text_printf(text, "%*s", width, sum->parts ? "<not counted>" : "<not supported>");
	else if (scale == 0 || scale == 1)
		text_unsigned(text, sum->reading.value, width);
	else
		text_printf(text, "%*.*f", width, floor(scale) == scale ? 0 : 2,
			    (double)sum->reading.value * scale);
}

static double percent_running(const struct counter_reading *reading)
{
	if (reading->running >= reading->enabled)
		return 100;
	return 100 * (double)reading->running / (double)reading->enabled;
}

static void finish_fields(const struct stat_report *report, const struct stat_sum *sum,
			  const struct stat_metric *metric)
{
	const char *separator = report->options->separator;
	struct text *text = &report->output->text;

	text_printf(text, "%s%" PRIu64 "%s%.2f%s", separator, sum->reading.running, separator,
		    percent_running(&sum->reading), separator);
	if (metric->unit)
		text_printf(text, "%.*f", metric->decimals, metric->value);
	text_printf(text, "%s%s\n", separator, metric->unit ? metric->unit : "");
}

static void finish_columns(struct text *text, const struct stat_sum *sum,
			   const struct stat_metric *metric)
{
	size_t start = text->length;

	/* perf lines up the units, whatever stands after the number. */
	if (metric->unit)
		text_printf(text, " # %*.*f%s %s", 5 + metric->decimals, metric->decimals,
			    metric->value,
			    metric->percent ? "%" : (metric->decimals == 2 ? " " : ""),
			    metric->unit);
	text_align(text, start, -METRIC_WIDTH);
	if (sum->reading.running < sum->reading.enabled)
		text_printf(text, "  (%.2f%%)", percent_running(&sum->reading));
	text_char(text, '\n');
}

static struct error *print_row(const struct stat_report *report, const struct stat_sum *sum)
{
	struct text *text = &report->output->text;
	const struct event *event = sum->event;
	struct stat_metric metric = {0};

	if (report->round->interval) {
		text_seconds(text, report->round->time, 6, 9);
		separate(report);
	}
	print_unit(report, sum);
	print_value(report, sum);
	separate(report);
	text_field(text, bytes_of(event->unit ? event->unit : ""), padded(report, -UNIT_WIDTH));
	separate(report);
	text_field(text, bytes_of(event->name),
		   padded(report, was_counted(sum) ? -NAME_WIDTH : -UNCOUNTED_NAME_WIDTH));
	if (was_counted(sum))
		metric = stat_metric_of(&report->sums, sum, report->round->length);
	if (report->options->separator)
		finish_fields(report, sum, &metric);
	else
		finish_columns(text, sum, &metric);
	return output_drain(report->output);
}

/* An event that could not be opened has an empty row; one that skips this unit has none. */
static struct error *add_row(struct stat_report *report, const struct stat_unit *unit,
			     const struct event *event)
{
	const struct stat_sum *sum = stat_sum_of(&report->sums, unit, event);

	if (sum)
		TRY_ALLOC(VECTOR_PUSH(&report->rows, *sum));
	else if (!stat_sums_include(&report->sums, event) && !event_is_timer(event))
		TRY_ALLOC(VECTOR_PUSH(&report->rows, (struct stat_sum){unit, event}));
	return NULL;
}

static int busiest_first(const void *a, const void *b)
{
	const struct stat_sum *left = a, *right = b;

	if (left->reading.value != right->reading.value)
		return COMPARE(right->reading.value, left->reading.value);
	return COMPARE(left->unit->numbers[0], right->unit->numbers[0]);
}

static struct error *flush_rows(struct stat_report *report)
{
	if (report->sums.aggregation == STAT_PER_THREAD)
		VECTOR_SORT(&report->rows, busiest_first);
	VECTOR_EACH(&report->rows, row)
		TRY(print_row(report, row));
	report->rows.count = 0;
	return NULL;
}

static struct error *print_by_unit(struct stat_report *report)
{
	VECTOR_EACH(&report->sums.units, unit) {
		VECTOR_EACH(&report->recording->events, event)
			TRY(add_row(report, *unit, *event));
		TRY(flush_rows(report));
	}
	return NULL;
}

static struct error *print_by_event(struct stat_report *report)
{
	VECTOR_EACH(&report->recording->events, event) {
		VECTOR_EACH(&report->sums.units, unit)
			TRY(add_row(report, *unit, *event));
		TRY(flush_rows(report));
	}
	return NULL;
}

static void print_heading(const struct stat_report *report)
{
	const struct host *host = &report->recording->host;
	struct text *text = &report->output->text;

	if (report->round->interval) {
		if (report->rounds % ROUNDS_PER_HEADING == 0)
			text_printf(text, "#           time %scounts unit events\n",
				    layouts[report->sums.aggregation].heading);
		return;
	}
	text_put(text, "\n Performance counter stats for '");
	if (!host->command_line.count)
		text_escaped_string(text, report->recording->form == FORM_PIPE
						  ? "pipe"
						  : report->recording->path);
	for (size_t i = 0; i < host->command_line.count; i++) {
		text_put(text, i ? " " : "");
		text_escaped_string(text, host->command_line.items[i]);
	}
	text_put(text, "':\n\n");
}

static struct error *print_sums(struct stat_report *report)
{
	struct text *text = &report->output->text;
	bool for_people = !report->options->separator;

	if (for_people)
		print_heading(report);
	TRY(layouts[report->sums.aggregation].by_unit ? print_by_unit(report)
						      : print_by_event(report));
	if (for_people && !report->round->interval) {
		text_char(text, '\n');
		text_seconds(text, report->round->time, 8, 9);
		text_put(text, " seconds time elapsed\n\n");
	}
	return NULL;
}

static struct error *print_round(void *context, const struct count_round *round)
{
	struct stat_report *report = context;
	enum stat_aggregation wanted = report->options->aggregation;
	struct error *error =
		stat_sums_create(&report->sums, report->recording, round,
				 wanted == STAT_AS_RECORDED ? round->aggregation : wanted);

	report->round = round;
	if (!error)
		error = print_sums(report);
	report->rounds++;
	stat_sums_free(&report->sums);
	return error;
}

struct error *stat_report_print(struct recording *recording,
				const struct stat_report_options *options, struct output *output)
{
	struct stat_report report = {recording, options, output};
	struct error *error = counts_each_round(recording, print_round, &report);

	VECTOR_FREE(&report.rows);
	return error;
}
