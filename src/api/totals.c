/* The rows of a report by binary and function. */
#include "api/private.h"
#include "view/report/model.h"

struct anyperf_totals {
	VECTOR_MEMBERS(struct anyperf_total);
	const struct anyperf_recording *recording;
	struct session *session; /* owns the names */
};

static struct error *copy_rows(const struct report *report, struct anyperf_totals *totals)
{
	VECTOR_EACH(&report->sheets, sheet) {
		for (const struct row *row = (*sheet)->first_row; row; row = row_following(row)) {
			const struct value *binary = &row->values[0], *function = &row->values[1];
			const struct anyperf_total total = {
				(*sheet)->event->raw, function->place ? NULL : function->name->raw,
				binary->name->raw,    row->self.samples,
				row->self.period,     row->total.samples,
				row->total.period,
			};

			TRY_ALLOC(VECTOR_PUSH(totals, total));
		}
	}
	return NULL;
}

static struct error *count(struct anyperf_recording *recording, struct anyperf_totals *totals)
{
	struct session *session;
	struct report *report;

	TRY(reading_begin(recording, 0, &session));
	*totals = (struct anyperf_totals){.recording = recording, .session = session};
	TRY(report_create(session,
			  &(struct report_options){.sort = "dso,sym", .call_graph = "none"},
			  &report));

	struct error *error = copy_rows(report, totals);

	report_destroy(report);
	reading_take_notes(recording, session);
	return error;
}

struct anyperf_error *anyperf_get_totals(struct anyperf_recording *recording,
					 struct anyperf_totals **result)
{
	struct anyperf_totals *totals = calloc(1, sizeof(*totals));
	struct error *error = totals ? count(recording, totals) : error_no_memory();

	if (error)
		anyperf_totals_free(totals);
	*result = error ? NULL : totals;
	return public_error(error);
}

const struct anyperf_total *anyperf_total_at(const struct anyperf_totals *totals, size_t index)
{
	return index < totals->count ? &totals->items[index] : NULL;
}

void anyperf_totals_free(struct anyperf_totals *totals)
{
	if (!totals)
		return;
	if (totals->session)
		reading_end(totals->recording, totals->session);
	VECTOR_FREE(totals);
	free(totals);
}
