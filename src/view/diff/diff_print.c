/* A diff as text and as JSON. */
#include <math.h>

#include "base/json.h"
#include "view/colour.h"
#include "view/diff/diff.h"

enum { FIGURE_WIDTH = 12, RATIO_WIDTH = 9, WIDEST_BINARY = 24 };

/* One for a whole table, so that its figures line up. */
struct unit {
	const char *suffix;
	double size;
	int decimals;
};

static double larger_figure(const struct change *change)
{
	return fmax(change->figures[BEFORE], change->figures[AFTER]);
}

static struct unit choose_unit(const struct diff *diff, const struct comparison *comparison)
{
	double most = larger_figure(&comparison->total);

	if (diff->options.share)
		return (struct unit){"%", 1, 2};
	if (comparison->event->is_time)
		return most < 1e11 ? (struct unit){" ms", 1e6, 1} : (struct unit){" s", 1e9, 2};
	if (most < 1e8)
		return (struct unit){"", 1, diff->sides.session->source_count > SIDES};
	return most < 1e11 ? (struct unit){" M", 1e6, 1} : (struct unit){" G", 1e9, 2};
}

static bool is_shown(const struct diff *diff, const struct comparison *comparison,
		     const struct change *change)
{
	double whole = diff->options.share ? 100 : larger_figure(&comparison->total);

	return change->stands_out ||
	       larger_figure(change) * 100 >= whole * diff->options.percent_limit;
}

static void put_figure(struct text *text, const struct unit *unit, double figure, bool with_sign)
{
	size_t start = text->length;

	text_printf(text, with_sign ? " %+.*f%s" : " %.*f%s", unit->decimals, figure / unit->size,
		    unit->suffix);
	text_align(text, start, FIGURE_WIDTH);
}

static void put_ratio(struct text *text, const struct change *change)
{
	size_t start = text->length;

	if (change->figures[BEFORE] <= 0)
		text_put(text, change->figures[AFTER] > 0 ? "new" : "");
	else if (change->figures[AFTER] <= 0)
		text_put(text, "gone");
	else
		text_printf(text, " %+.1f%%", 100 * change_size(change) / change->figures[BEFORE]);
	text_align(text, start, RATIO_WIDTH);
}

static void put_change(struct output *output, const struct unit *unit, const struct change *change,
		       int binary_width)
{
	struct text *text = &output->text;
	bool coloured = output->colour && change->stands_out, grew = change_size(change) > 0;

	if (coloured)
		text_put(text, grew ? ANSI_RED : ANSI_GREEN);
	text_put(text, change->stands_out ? "*" : " ");
	put_figure(text, unit, change->figures[BEFORE], false);
	put_figure(text, unit, change->figures[AFTER], false);
	put_figure(text, unit, change_size(change), true);
	put_ratio(text, change);
	put_figure(text, unit, change->noise, false);
	text_put(text, "  ");

	size_t start = text->length;

	if (change->function) {
		text_name(text, change->function->binary);
		text_align(text, start, -binary_width);
		text_put(text, "  ");
		match_text(text, change->function);
	} else {
		text_put(text, "[total]");
	}
	text_put(text, coloured ? ANSI_RESET "\n" : "\n");
}

static void put_title(struct text *text, const struct comparison *comparison, int binary_width)
{
	size_t marked = 0;

	VECTOR_EACH(&comparison->functions, change)
		marked += change->stands_out;
	text_put(text, "#\n# Event '");
	text_name(text, comparison->event->name);
	text_printf(text,
		    "': %" PRIu64 " samples before, %" PRIu64 " after\n"
		    "# Functions that changed by more than the noise (*): %zu of %zu\n#\n",
		    comparison->total.samples[BEFORE], comparison->total.samples[AFTER], marked,
		    comparison->functions.count);
	text_printf(text, "#%*s%*s%*s%*s%*s  %-*s  Symbol\n", FIGURE_WIDTH, "Before", FIGURE_WIDTH,
		    "After", FIGURE_WIDTH, "Change", RATIO_WIDTH, "Relative", FIGURE_WIDTH, "Noise",
		    binary_width, "Shared Object");
}

static struct error *put_comparison(const struct diff *diff, const struct comparison *comparison,
				    struct output *output)
{
	const struct unit unit = choose_unit(diff, comparison);
	u32 width = sizeof("Shared Object") - 1;

	VECTOR_EACH(&comparison->functions, change)
		if (change->function->binary->printable_length <= WIDEST_BINARY &&
		    is_shown(diff, comparison, change))
			width = MAX(width, change->function->binary->printable_length);
	put_title(&output->text, comparison, (int)width);
	if (!diff->options.share)
		put_change(output, &unit, &comparison->total, (int)width);
	VECTOR_EACH(&comparison->functions, change) {
		if (is_shown(diff, comparison, change))
			put_change(output, &unit, change, (int)width);
		TRY(output_drain(output));
	}
	return NULL;
}

struct error *diff_print_text(const struct diff *diff, struct output *output)
{
	const struct sides *sides = &diff->sides;
	const struct source *source = sides->session->sources;
	struct text *text = &output->text;

	for (enum side side = BEFORE; side < SIDES; side++) {
		text_put(text, side == BEFORE ? "# Before:" : "# After: ");
		if (sides->runs[side] > 1)
			text_put(text, " the mean of");
		for (size_t i = 0; i < sides->runs[side]; i++) {
			text_char(text, ' ');
			text_name(text, source++->file);
		}
		text_char(text, '\n');
	}
	VECTOR_EACH(&diff->comparisons, comparison)
		TRY(put_comparison(diff, comparison, output));
	return NULL;
}

static void change_json(struct json *json, const char *key, const struct change *change)
{
	const struct match *function = change->function;

	json_begin_object(json, key);
	if (function) {
		json_name(json, "sym", function->is_named ? function->name : NULL);
		json_name(json, "dso", function->binary);
	}
	json_decimal(json, "before", change->figures[BEFORE], 3);
	json_decimal(json, "after", change->figures[AFTER], 3);
	json_decimal(json, "noise", change->noise, 3);
	json_bool(json, "stands_out", change->stands_out);
	json_unsigned(json, "samples_before", change->samples[BEFORE]);
	json_unsigned(json, "samples_after", change->samples[AFTER]);
	json_end_object(json);
}

static struct error *comparison_json(const struct diff *diff, const struct comparison *comparison,
				     struct json *json, struct output *output)
{
	const char *unit = comparison->event->is_time ? "ns" : "events";

	json_begin_object(json, NULL);
	json_name(json, "event", comparison->event->name);
	json_string(json, "unit", diff->options.share ? "percent" : unit);
	change_json(json, "total", &comparison->total);
	json_begin_array(json, "rows");
	VECTOR_EACH(&comparison->functions, change) {
		if (is_shown(diff, comparison, change))
			change_json(json, NULL, change);
		TRY(output_drain(output));
	}
	json_end_array(json);
	json_end_object(json);
	return NULL;
}

struct error *diff_print_json(const struct diff *diff, struct output *output)
{
	const struct source *source = diff->sides.session->sources;
	struct json json = {&output->text};

	json_begin_object(&json, NULL);
	for (enum side side = BEFORE; side < SIDES; side++) {
		json_begin_array(&json, side == BEFORE ? "before" : "after");
		for (size_t i = 0; i < diff->sides.runs[side]; i++)
			json_name(&json, NULL, source++->file);
		json_end_array(&json);
	}
	json_begin_array(&json, "events");
	VECTOR_EACH(&diff->comparisons, comparison)
		TRY(comparison_json(diff, comparison, &json, output));
	json_end_array(&json);
	json_end_object(&json);
	text_char(&output->text, '\n');
	return NULL;
}
