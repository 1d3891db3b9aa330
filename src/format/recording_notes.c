/* What the user is told of damage and losses. */
#include "format/packed/archive.h"
#include "format/reader.h"

/* The kernel also drops samples for which there was room. */
static const char *remedy_for_loss(const struct recording *recording)
{
	if (recording->is_trace_dat)
		return "; a larger buffer (-b) avoids that";
	return recording->totals.lost_records ? "; a larger buffer (-m) or a lower rate avoids that"
					      : "";
}

void recording_add_notes(const struct recording *recording, struct notes *notes)
{
	const struct reader *reader = recording->reader;
	const struct recording_totals *totals = &recording->totals;
	const char *label = recording_label(recording);
	u64 malformed = reader->malformed_records;

	notes_append(notes, &reader->remarks);
	if (malformed)
		notes_add(notes,
			  "%s: at offset %" PRIu64 ": skipped %" PRIu64
			  " record%s whose fields fit none of the events",
			  label, (u64)reader->first_malformed_offset, malformed, plural(malformed));
	if (reader->early_end && reader->horizon == ORDER_END)
		notes_add(notes, "%s: %s; read its %" PRIu64 " whole sample%s", label,
			  reader->early_end, totals->samples, plural(totals->samples));
	else if (reader->early_end)
		notes_add(notes, "%s: %s", label, reader->early_end);
	notes->damaged |= malformed || reader->early_end;

	archive_add_notes(recording->archive, notes);
	if (totals->aux_bytes)
		notes_add(notes, "%s: skipped %" PRIu64 " bytes of AUX data (hardware trace)",
			  label, totals->aux_bytes);
	if (totals->lost_samples)
		notes_add(notes, "%s: the recorder lost %" PRIu64 " sample%s (%.2f%%)%s", label,
			  totals->lost_samples, plural(totals->lost_samples),
			  100.0 * (double)totals->lost_samples /
				  ((double)totals->lost_samples + (double)totals->samples),
			  remedy_for_loss(recording));
}
