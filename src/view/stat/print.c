#include "view/stat/print.h"

#include "format/describe/raw_events.h"
#include "view/describe/words.h"

enum {
	VALUE_WIDTH = 18,
	UNIT_WIDTH = 4,
	NAME_WIDTH = 32,
	UNCOUNTED_NAME_WIDTH = 25,
	METRIC_WIDTH = 35,
	ROUNDS_PER_HEADING = 25,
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

/* A field that holds the separator, as "cpu/event=1,umask=2/" may, is quoted as in CSV. */
static void print_name(const struct stat_report *report, const char *name, int width)
{
	const char *separator = report->options->separator;
	struct text *text = &report->output->text;

	if (!separator || !*separator || (!strstr(name, separator) && !strchr(name, '"'))) {
		text_field(text, bytes_of(name), padded(report, width));
		return;
	}
	text_char(text, '"');
	for (size_t length; *name; name += length + (name[length] != 0)) {
		length = strcspn(name, "\"");
		text_escaped(text, (struct bytes){(const u8 *)name, length});
		text_put(text, name[length] ? "\"\"" : "");
	}
	text_char(text, '"');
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

static const char *why_uncounted(const struct stat_sum *sum)
{
	return sum->parts ? "<not counted>" : "<not supported>";
}

/* Of the mean of several runs. */
static double percent_error(const struct stat_report *report, const struct stat_sum *sum)
{
	return spread_percent(&report->event_spreads[sum->event->index]);
}

static void print_value(const struct stat_report *report, const struct stat_sum *sum)
{
	struct text *text = &report->output->text;
	int width = padded(report, VALUE_WIDTH);
	double scale = sum->event->scale;

	if (!was_counted(sum))
		text_printf(text, "%*s", width, why_uncounted(sum));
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

	if (report->event_spreads)
		text_printf(text, "%s%.2f%%", separator, percent_error(report, sum));
	text_printf(text, "%s%" PRIu64 "%s%.2f%s", separator, sum->reading.running, separator,
		    percent_running(&sum->reading), separator);
	if (metric->unit)
		text_printf(text, "%.*f", metric->decimals, metric->value);
	text_printf(text, "%s%s\n", separator, metric->unit ? metric->unit : "");
}

static void finish_columns(const struct stat_report *report, const struct stat_sum *sum,
			   const struct stat_metric *metric)
{
	struct text *text = &report->output->text;
	size_t start = text->length;

	/* perf lines up the units, whatever stands after the number. */
	if (metric->unit)
		text_printf(text, " # %*.*f%s %s", 5 + metric->decimals, metric->decimals,
			    metric->value,
			    metric->percent ? "%" : (metric->decimals == 2 ? " " : ""),
			    metric->unit);
	text_align(text, start, -METRIC_WIDTH);
	if (report->event_spreads && percent_error(report, sum) > 0)
		text_printf(text, "  ( +-%6.2f%% )", percent_error(report, sum));
	if (sum->reading.running < sum->reading.enabled)
		text_printf(text, "  (%.2f%%)", percent_running(&sum->reading));
	text_char(text, '\n');
}

/* Some readers of perf's lines depend on its blanks, so these are not made with base/json.h. */
static void print_json(const struct stat_report *report, const struct stat_sum *sum,
		       const struct stat_metric *metric)
{
	struct text *text = &report->output->text;
	const struct event *event = sum->event;

	text_char(text, '{');
	if (report->round->interval) {
		text_put(text, "\"interval\" : ");
		text_seconds(text, report->round->time, 0, 9);
		text_put(text, ", ");
	}
	text_put(text, "\"counter-value\" : \"");
	if (was_counted(sum))
		text_printf(text, "%f",
			    (double)sum->reading.value * (event->scale == 0 ? 1 : event->scale));
	else
		text_put(text, why_uncounted(sum));
	text_put(text, "\", \"unit\" : ");
	text_json_string(text, bytes_of(event->unit ? event->unit : ""));
	text_put(text, ", \"event\" : ");
	text_json_string(text, bytes_of(event->name));
	if (report->event_spreads)
		text_printf(text, ", \"variance\" : %.2f", percent_error(report, sum));
	text_printf(text,
		    ", \"event-runtime\" : %" PRIu64 ", \"pcnt-running\" : %.2f, "
		    "\"metric-value\" : %f, \"metric-unit\" : \"%s\"}\n",
		    sum->reading.running, percent_running(&sum->reading), metric->value,
		    metric->unit ? metric->unit : "");
}

/* A program that reads fields looks for the name that it asked for. */
static void print_event(const struct stat_report *report, const struct event *event, int width)
{
	struct text title = {0};

	event_title(&title, report->recording, event);
	print_name(report, report->options->separator ? event->name : text_string(&title), width);
	report->output->text.failed |= title.failed;
	text_free(&title);
}

static void print_line(const struct stat_report *report, const struct stat_sum *sum,
		       const struct stat_metric *metric)
{
	struct text *text = &report->output->text;
	const struct event *event = sum->event;

	if (report->round->interval) {
		text_seconds(text, report->round->time, 6, 9);
		separate(report);
	}
	print_unit(report, sum);
	print_value(report, sum);
	separate(report);
	print_name(report, event->unit ? event->unit : "", -UNIT_WIDTH);
	separate(report);
	print_event(report, event, was_counted(sum) ? -NAME_WIDTH : -UNCOUNTED_NAME_WIDTH);
	(report->options->separator ? finish_fields : finish_columns)(report, sum, metric);
}

static struct error *print_row(const struct stat_report *report, const struct stat_sum *sum)
{
	struct stat_metric metric = {0};

	if (was_counted(sum))
		metric = stat_metric_of(&report->sums, sum, report->round->length);
	(report->options->json ? print_json : print_line)(report, sum, &metric);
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
	struct text *text = &report->output->text;

	if (report->round->interval) {
		if (report->rounds % ROUNDS_PER_HEADING == 0)
			text_printf(text, "#           time %scounts unit events\n",
				    layouts[report->sums.aggregation].heading);
		return;
	}
	text_printf(text, "\n Performance counter stats for %s", report->subject);
	if (report->time_spread && report->time_spread->count > 1)
		text_printf(text, " (%.0f runs)", report->time_spread->count);
	text_put(text, ":\n\n");
}

/* With two digits more than it takes to show the error. */
static void print_mean_time(struct text *text, const struct spread *time)
{
	double error = spread_error(time) / NS_PER_SECOND;
	int decimals = error > 1e-7 ? 2 + (int)MAX(0, ceil(-log10(error))) : 9;

	text_printf(text, " %17.*f +- %.*f seconds time elapsed  ( +-%6.2f%% )\n", decimals,
		    time->mean / NS_PER_SECOND, decimals, error, spread_percent(time));
}

static void print_time(struct text *text, u64 nanoseconds, const char *what)
{
	text_seconds(text, nanoseconds, 8, 9);
	text_printf(text, " seconds %s\n", what);
}

static void print_times(const struct stat_report *report)
{
	struct text *text = &report->output->text;

	text_char(text, '\n');
	if (report->time_spread && report->time_spread->count > 1)
		print_mean_time(text, report->time_spread);
	else
		print_time(text, report->round->time, "time elapsed");
	text_char(text, '\n');
	if (!report->has_cpu_times)
		return;
	print_time(text, report->user_time, "user");
	print_time(text, report->system_time, "sys");
	text_put(text, "\n\n");
}

static struct error *print_sums(struct stat_report *report)
{
	bool for_people = !report->options->separator && !report->options->json;

	if (for_people)
		print_heading(report);
	TRY(layouts[report->sums.aggregation].by_unit ? print_by_unit(report)
						      : print_by_event(report));
	if (for_people && !report->round->interval)
		print_times(report);
	return NULL;
}

struct error *stat_print_round(struct stat_report *report, const struct count_round *round)
{
	enum stat_aggregation wanted = report->options->aggregation;
	struct error *error =
		stat_sums_create(&report->sums, report->recording, round,
				 wanted == STAT_AS_RECORDED ? round->aggregation : wanted);

	report->round = round;
	if (!error)
		error = print_sums(report);
	report->rounds++;
	VECTOR_FREE(&report->rows);
	stat_sums_free(&report->sums);
	return error;
}

void text_subject(struct text *text, const char *const *words, size_t count)
{
	text_char(text, '\'');
	for (size_t i = 0; i < count; i++) {
		text_put(text, i ? " " : "");
		text_escaped_string(text, words[i]);
	}
	text_char(text, '\'');
}
