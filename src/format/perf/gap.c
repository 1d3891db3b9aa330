/* Finds the records again after bytes that are none. */
#include <ctype.h>

#include "format/perf/private.h"

/* So many well-formed headers in a row do not come about by chance. */
enum { PROOF_LENGTH = 4 };

static bool is_known(u32 type)
{
	return perf_record_name(type) || (type > SIMPLEPERF_FIRST && type < SIMPLEPERF_FIRST + 64);
}

bool record_header_fits(const struct feed *feed, bool big_endian, bool at_end)
{
	const u8 *record = feed->block->data + feed->at;
	size_t size = record_size(record, big_endian), left = feed_left(feed);
	u32 type = record_type(record, big_endian);

	if (size < PERF_HEADER_SIZE || !type)
		return false;
	if (is_known(type))
		return true;
	/* A type that we do not know is believed if what follows it looks like a record too. */
	if (size > left)
		return !at_end || type <= UINT16_MAX;
	if (left - size < PERF_HEADER_SIZE)
		return true;

	u32 next = record_type(record + size, big_endian);

	return next && (next <= UINT16_MAX || next == type) &&
	       record_size(record + size, big_endian) >= PERF_HEADER_SIZE;
}

static bool starts_records(const u8 *at, size_t left, bool big_endian)
{
	for (unsigned seen = 0; seen < PROOF_LENGTH; seen++) {
		if (left < PERF_HEADER_SIZE)
			return seen > 1 || (seen && !left);

		size_t size = record_size(at, big_endian);

		if (size < PERF_HEADER_SIZE || !is_known(record_type(at, big_endian)))
			return false;
		if (size > left)
			return seen > 1;
		at += size;
		left -= size;
	}
	return true;
}

/* Passes what the feed holds of the gap. True if the records begin again. */
bool gap_skip(struct gap *gap, struct feed *feed, bool big_endian, bool at_end)
{
	/* A header that the feed's end cuts may be the one. */
	size_t keep = at_end ? 0 : PERF_HEADER_SIZE - 1;

	if (!gap->open)
		*gap = (struct gap){.open = true, .only_text = true, .start = feed_offset(feed)};
	for (; feed_left(feed) > keep; feed->at++) {
		const u8 *at = feed->block->data + feed->at;

		if (feed_offset(feed) > gap->start &&
		    starts_records(at, feed_left(feed), big_endian))
			return true;
		gap->only_text &= *at >= ' ' || isspace(*at) || *at == '\033';
	}
	return false;
}

void gap_close(struct perf_reader *reader, struct gap *gap, u64 end)
{
	struct recording *recording = reader->base.recording;
	bool inflated = gap != &reader->gaps[0];

	if (!gap->open)
		return;
	gap->open = false;
	/* With `2>&1`, the recorder's own messages land in the pipe. No record is lost by that. */
	if (gap->only_text && recording->form == FORM_PIPE && !inflated)
		return;
	reader_damage(&reader->base,
		      "%sat offset %" PRIu64 ": skipped %" PRIu64 " %sbytes that are no records",
		      scan_part_prefix(reader), inflated ? feed_offset(&reader->file) : gap->start,
		      end - gap->start, inflated ? "decompressed " : "");
}
