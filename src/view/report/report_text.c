/* A report in perf's text. */
#include "view/report/model.h"
#include "view/share.h"

enum {
	PERCENT_WIDTH = 8,
	COUNT_WIDTH = 12,
	LEVEL_INDENT = 3,
	/* A longer name juts out, instead of padding every other row. */
	WIDEST_COLUMN = 64,
};

enum measure { MEASURE_CHILDREN, MEASURE_SELF, MEASURE_OVERHEAD, MEASURE_SAMPLES, MEASURE_PERIOD };

static const struct {
	const char *heading;
	int width;
} measures[] = {
	[MEASURE_CHILDREN] = {"Children", PERCENT_WIDTH},
	[MEASURE_SELF] = {"Self", PERCENT_WIDTH},
	[MEASURE_OVERHEAD] = {"Overhead", PERCENT_WIDTH},
	[MEASURE_SAMPLES] = {"Samples", COUNT_WIDTH},
	[MEASURE_PERIOD] = {"Period", COUNT_WIDTH},
};

struct printer {
	struct report *report;
	struct output *output;
	struct text *text;
	const char *separator; /* NULL: columns are padded */
	bool omitted[MAX_KEYS];
	size_t last_key; /* that is not omitted */

	/* The layout of the current sheet. */
	const struct sheet *sheet;
	enum measure measures[COUNT_OF(measures)];
	size_t measure_count;
	int key_widths[MAX_KEYS];
	size_t nesting_width; /* the indent of a hierarchy's innermost rows */
};

/* The one value that the key has in all rows; NULL if it has several or there are no rows. */
static const struct value *only_value(const struct report *report, size_t key)
{
	const struct value *only = NULL;

	VECTOR_EACH(&report->sheets, sheet) {
		for (const struct row *row = (*sheet)->first_row; row; row = row->next) {
			if (only && value_compare(only, &row->values[key]) != 0)
				return NULL;
			only = &row->values[key];
		}
	}
	return only;
}

/* As in perf, what a filter leaves no choice about is said once and has no column. */
static void omit_pinned_keys(struct printer *printer)
{
	const struct report *report = printer->report;
	size_t left = report->keys.count;

	for (size_t i = 0; i < report->keys.count; i++) {
		const struct key *key = report->keys.items[i];
		bool pinned = left > 1 && !report->options.hierarchy &&
			      key_is_pinned(key, &report->session->options.filter);
		const struct value *value = pinned ? only_value(report, i) : NULL;

		if (!value) {
			printer->last_key = i;
			continue;
		}
		printer->omitted[i] = true;
		left--;
		if (!report->options.quiet) {
			text_printf(printer->text, "# %s: ", key->name);
			text_name(printer->text, value->name);
			text_char(printer->text, '\n');
		}
	}
}

static void measure_keys(struct printer *printer)
{
	const struct keys *keys = &printer->report->keys;
	struct text *text = printer->text;
	size_t start = text->length;

	for (size_t i = 0; i < keys->count; i++)
		printer->key_widths[i] = (int)strlen(keys->items[i]->heading);
	for (const struct row *row = printer->sheet->first_row; row; row = row->next) {
		for (size_t i = 0; i < row->key_count; i++) {
			keys_text(keys, i, row->values[i], text);
			if (text->length - start <= WIDEST_COLUMN)
				printer->key_widths[i] =
					MAX(printer->key_widths[i], (int)(text->length - start));
			text->length = start;
		}
	}
}

static void lay_out(struct printer *printer, const struct sheet *sheet)
{
	const struct report *report = printer->report;
	enum measure *measure = printer->measures;

	printer->sheet = sheet;
	if (sheet->rules.children)
		*measure++ = MEASURE_CHILDREN;
	*measure++ = sheet->rules.children ? MEASURE_SELF : MEASURE_OVERHEAD;
	if (report->options.show_samples)
		*measure++ = MEASURE_SAMPLES;
	if (report->options.show_period)
		*measure++ = MEASURE_PERIOD;
	printer->measure_count = (size_t)(measure - printer->measures);
	if (report->options.hierarchy)
		printer->nesting_width = LEVEL_INDENT * (report->keys.count - 1);
	measure_keys(printer);
}

static void put_gap(struct printer *printer)
{
	text_put(printer->text, printer->separator ? printer->separator : "  ");
}

static int measure_width(const struct printer *printer, enum measure measure)
{
	return printer->separator ? 0 : measures[measure].width;
}

/* Turns each separator in the cell that began at `start` into a dot, and trims its front. */
static void mask_separators(struct printer *printer, size_t start)
{
	struct text *text = printer->text;
	size_t size = strlen(printer->separator), from = start, to = start;

	while (from < text->length && text->data[from] == ' ')
		from++;
	while (from < text->length) {
		bool found = text->length - from >= size &&
			     memcmp(text->data + from, printer->separator, size) == 0;

		text->data[to++] = (char)(found ? '.' : text->data[from]);
		from += found ? size : 1;
	}
	text->length = to;
}

static void end_key_cell(struct printer *printer, size_t key, size_t start)
{
	if (printer->separator)
		mask_separators(printer, start);
	else if (key != printer->last_key && !printer->report->options.hierarchy)
		text_align(printer->text, start, -printer->key_widths[key]);
}

static void put_headings(struct printer *printer)
{
	const struct report *report = printer->report;
	struct text *text = printer->text;

	text_put(text, "# ");
	text_repeat(text, ' ', printer->nesting_width);
	for (size_t i = 0; i < printer->measure_count; i++) {
		if (i)
			put_gap(printer);
		text_printf(text, "%*s", measure_width(printer, printer->measures[i]),
			    measures[printer->measures[i]].heading);
	}
	for (size_t i = 0; i < report->keys.count; i++) {
		const char *heading = report->keys.items[i]->heading;

		if (printer->omitted[i])
			continue;
		if (i && report->options.hierarchy)
			text_put(text, " / ");
		else
			put_gap(printer);

		size_t start = text->length;

		text_put(text, heading + (report->options.hierarchy ? strspn(heading, " ") : 0));
		end_key_cell(printer, i, start);
	}
	text_char(text, '\n');
}

static void put_dots(struct printer *printer, size_t heading_length)
{
	struct text *text = printer->text;
	bool hierarchy = printer->report->options.hierarchy;
	size_t start = text->length;

	text_put(text, "# ");
	text_repeat(text, '.', printer->nesting_width);
	for (size_t i = 0; i < printer->measure_count; i++) {
		if (i)
			text_put(text, hierarchy ? ".." : "  ");
		text_repeat(text, '.', (size_t)measures[printer->measures[i]].width);
	}
	for (size_t i = 0; i < (hierarchy ? 1 : printer->report->keys.count); i++) {
		if (printer->omitted[i])
			continue;
		put_gap(printer);
		text_repeat(text, '.',
			    hierarchy ? heading_length - MIN(heading_length, text->length - start)
				      : (size_t)printer->key_widths[i]);
	}
	text_put(text, "\n#\n");
}

static void put_title(struct printer *printer)
{
	static const char units[] = " KMG";
	const struct sheet *sheet = printer->sheet;
	struct text *text = printer->text;
	u64 samples = sheet->all.samples;
	const char *unit = units;

	for (; samples > 1000 && unit[1]; unit++)
		samples /= 1000;
	text_printf(text, "# Samples: %" PRIu64 "%c of event '", samples, *unit);
	text_name(text, sheet->title);
	text_printf(text, "'\n# Event count (approx.): %" PRIu64 "\n#\n", sheet->all.period);

	size_t start = text->length;

	put_headings(printer);
	if (!printer->separator)
		put_dots(printer, text->length - start - 1);
}

static void put_measure(struct printer *printer, enum measure measure, const struct row *row)
{
	int width = measure_width(printer, measure);

	if (measure == MEASURE_SAMPLES)
		text_unsigned(printer->text, row->self.samples, width);
	else if (measure == MEASURE_PERIOD)
		text_unsigned(printer->text, row->self.period, width);
	else
		share_print(printer->output,
			    measure == MEASURE_CHILDREN ? row->total.period : row->self.period,
			    printer->sheet->all.period, width);
}

static void put_row(struct printer *printer, const struct row *row)
{
	struct text *text = printer->text;

	text_repeat(text, ' ', LEVEL_INDENT * row->first_key);
	for (size_t i = 0; i < printer->measure_count; i++) {
		if (i || !printer->separator)
			put_gap(printer);
		put_measure(printer, printer->measures[i], row);
	}
	if (!printer->separator)
		text_repeat(text, ' ', printer->nesting_width);
	for (size_t i = 0; i < row->key_count; i++) {
		size_t key = row->first_key + i;

		if (printer->omitted[key])
			continue;
		put_gap(printer);

		size_t start = text->length;

		keys_text(&printer->report->keys, key, row->values[i], text);
		end_key_cell(printer, key, start);
	}
	text_char(text, '\n');
}

static struct error *put_sheet(struct printer *printer, const struct sheet *sheet)
{
	struct report *report = printer->report;

	lay_out(printer, sheet);
	if (!report->options.quiet)
		put_title(printer);
	for (const struct row *row = sheet->first_row; row; row = row_following(row)) {
		bool names_function =
			row->first_key == 0 && keys_begin_with_function(&report->keys);

		put_row(printer, row);
		if (row->has_graph) {
			TRY(report_build_graph(report, sheet, row));
			TRY(graph_print(&report->graph, names_function ? row->values[0].name : NULL,
					printer->output));
		}
		TRY(output_drain(printer->output));
	}
	text_put(printer->text, "\n\n");
	return NULL;
}

struct error *report_print_text(struct report *report, struct output *output)
{
	const struct report_options *options = &report->options;
	struct printer printer = {report, output, &output->text, options->separator};

	if (!options->quiet && !options->follows_header)
		text_put(printer.text, "# To display the perf.data header info, please use "
				       "--header/--header-only options.\n#\n");
	omit_pinned_keys(&printer);
	if (!options->quiet)
		text_printf(printer.text, "#\n# Total Lost Samples: %" PRIu64 "\n#\n",
			    report->lost_samples);
	VECTOR_EACH(&report->sheets, sheet)
		if ((*sheet)->all.samples)
			TRY(put_sheet(&printer, *sheet));
	if (!printer.sheet && !options->quiet)
		text_put(printer.text, "# There are no samples.\n");
	return NULL;
}
