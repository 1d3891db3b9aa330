/* `report --stats`: the records by type, and the samples by event. */
#include "format/describe/census.h"
#include "format/perf/types.h"
#include "view/describe/describe.h"
#include "view/describe/words.h"

/* Nothing for a count of 0; no share without a `total`. */
static void print_count(struct text *text, const char *name, u64 count, u64 total)
{
	if (!count)
		return;
	text_printf(text, "%20s events: %10" PRIu64, name, count);
	if (total)
		text_printf(text, "  (%4.1f%%)", 100 * (double)count / (double)total);
	text_char(text, '\n');
}

static void print_types(struct text *text, const struct recording *recording)
{
	const u64 *counts = recording->totals.by_type;
	u64 total = record_count(recording), unknown = 0;

	text_put(text, "\nAggregated stats:");
	if (recording->totals.aux_bytes)
		text_put(
			text,
			" (excludes AUX area (e.g. instruction trace) decoded / synthesized events)");
	text_printf(text, "\n%20s events: %10" PRIu64 "\n", "TOTAL", total);
	for (u32 type = 0; type < COUNTED_RECORD_TYPES; type++) {
		if (perf_record_name(type))
			print_count(text, perf_record_name(type), counts[type], total);
		else
			unknown += counts[type];
	}
	print_count(text, "UNKNOWN", unknown, total);
}

static void print_stats(struct text *text, const struct census *census)
{
	print_types(text, census->recording);
	VECTOR_EACH(&census->recording->events, event) {
		const struct event_census *counts = &census->events.items[(*event)->index];

		if (!counts->samples && !counts->lost_samples)
			continue;
		text_event(text, census->recording, *event);
		text_put(text, " stats:\n");
		print_count(text, "SAMPLE", counts->samples, 0);
		print_count(text, "LOST_SAMPLES", counts->lost_samples, 0);
	}
}

struct error *stats_print(struct recording *recording, struct output *output)
{
	struct census census;
	struct error *error = census_take(&census, recording, NULL);

	if (!error)
		print_stats(&output->text, &census);
	census_free(&census);
	return error;
}
