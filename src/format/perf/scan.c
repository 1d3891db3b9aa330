/*
 * Walks the record headers once, in file order. It cuts the records into extents, copies out those
 * that change threads or mappings, and learns from the rounds what is final.
 */
#include "format/describe/features.h"
#include "format/perf/private.h"

#define STEP_BYTES MIB(1)
#define EXTENT_BYTES KIB(256)
enum { EXTENT_RECORDS = 2048 };

const char *scan_part_prefix(const struct perf_reader *reader)
{
	return reader->parts_begun ? reader->part_prefixes.items[reader->parts_begun - 1] : "";
}

static struct error *close_extent(struct perf_reader *reader)
{
	struct extent *extent = &reader->open_extent;

	TRY_ALLOC(!extent->count || reader_add_extent(&reader->base, *extent));
	extent->count = 0;
	return NULL;
}

/* Makes the open extent one that the feed's next record can join. */
static struct error *continue_extent(struct perf_reader *reader, const struct feed *feed)
{
	struct extent *extent = &reader->open_extent;

	if (unlikely(reader->layout_stale || !reader->layout))
		TRY(layout_refresh(reader));
	if (extent->count && extent->count < EXTENT_RECORDS && extent->block == feed->block &&
	    extent->end == feed->at && extent->end - extent->begin < EXTENT_BYTES &&
	    extent->layout == reader->layout)
		return NULL;
	TRY(close_extent(reader));
	*extent = (struct extent){
		.block = feed->block,
		.begin = (u32)feed->at,
		.end = (u32)feed->at,
		.least_order = ORDER_END,
		.previous_order = reader->order,
		.file_offset = feed_offset(&reader->file),
		.layout = reader->layout,
	};
	return NULL;
}

/* The feed's next `size` bytes are `count` records whose orders lie from `least` to `greatest`. */
static void extend(struct perf_reader *reader, struct feed *feed, size_t size, u32 count, u64 least,
		   u64 greatest)
{
	struct extent *extent = &reader->open_extent;

	feed->at += size;
	extent->end = (u32)feed->at;
	extent->count += count;
	extent->least_order = MIN(extent->least_order, least);
	extent->greatest_order = MAX(extent->greatest_order, greatest);
	reader->round_end = MAX(reader->round_end, greatest + 1);
	reader->base.bytes_scanned += size;
}

static void count_samples(struct recording_totals *totals, u64 count, u64 first, u64 last)
{
	if (first && (!totals->first_time || first < totals->first_time))
		totals->first_time = first;
	totals->last_time = MAX(totals->last_time, last);
	totals->samples += count;
	totals->by_type[PERF_SAMPLE] += count;
}

/* Nearly all records take this way: samples that have their time at one known place. */
static bool take_plain_samples(struct perf_reader *reader, struct feed *feed)
{
	const struct layout *layout = reader->layout;
	const u8 *start = feed->block->data + feed->at, *at = start;
	const u8 *end = start + MIN(feed_left(feed), EXTENT_BYTES);
	size_t time_offset = layout->time_offset;
	u32 count = 0, room = EXTENT_RECORDS - reader->open_extent.count;
	u64 least = ORDER_END, greatest = 0, time = reader->order;
	bool big_endian = layout->big_endian;

	if (!layout->timed || !time_offset || reader->defers_chains)
		return false;
	for (; count < room && end - at >= PERF_HEADER_SIZE; count++) {
		size_t size = record_size(at, big_endian);

		if (record_type(at, big_endian) != PERF_SAMPLE || size < time_offset + 8 ||
		    size > (size_t)(end - at))
			break;
		prefetch_record(at, size);
		time = order_from_time(load_u64(at + time_offset, big_endian), time);
		least = MIN(least, time);
		greatest = MAX(greatest, time);
		at += size;
	}
	if (!count)
		return false;
	reader->order = time;
	extend(reader, feed, (size_t)(at - start), count, least, greatest);
	count_samples(&reader->base.recording->totals, count, least, greatest);
	return true;
}

static struct error *copy_change(struct perf_reader *reader, struct bytes bytes)
{
	struct change *change = calloc(1, sizeof(*change) + bytes.size);

	if (!change || !VECTOR_RESERVE(&reader->base.changes, 1)) {
		free(change);
		return error_no_memory();
	}
	memcpy(change->bytes, bytes.data, bytes.size);
	if (!decode_record(reader->layout, change->bytes, &change->record)) {
		free(change);
		return error_new(
			ERROR_DAMAGED, "a %s record of %zu bytes is too short",
			perf_record_name(record_type(bytes.data, reader->layout->big_endian)),
			bytes.size);
	}
	/* A build id is true of its file at all times. */
	change->record.order = change->record.kind == RECORD_BUILD_ID ? 0 : reader->order;
	reader->base.changes.items[reader->base.changes.count++] = change;
	return NULL;
}

/*
 * Since 6.1 the recorder closes with each event's count of lost samples, in records without a
 * time. That counts again what the LOST records have told, and what came after the last of them.
 */
static void count_loss(struct perf_reader *reader, const u8 *bytes)
{
	struct recording_totals *totals = &reader->base.recording->totals;
	struct record record;

	if (!decode_record(reader->layout, bytes, &record) ||
	    record_misc(bytes, reader->layout->big_endian) & MISC_LOST_BY_FILTER)
		return;

	u64 *sum = &reader->dropped_samples;

	if (record.kind == RECORD_LOST) {
		sum = &totals->lost_records;
	} else if (!record.time && record.event) {
		struct event *event = (struct event *)record.event;

		event->lost_samples = add_saturating(event->lost_samples, record.lost);
		sum = &reader->closing_lost_samples;
	}
	*sum = add_saturating(*sum, record.lost);
	totals->lost_samples = add_saturating(
		MAX(totals->lost_records, reader->closing_lost_samples), reader->dropped_samples);
}

static void count_sample(struct perf_reader *reader, const u8 *bytes)
{
	struct record record;
	u64 time = decode_record(reader->layout, bytes, &record) ? record.time : 0;

	count_samples(&reader->base.recording->totals, 1, time, time);
}

/*
 * The recorder has emptied each ring buffer once more. Whatever it finds next was written after
 * this round began, and so after every record of the round before.
 */
static void end_round(struct perf_reader *reader)
{
	if (reader->parts.count || !reader->round_end)
		return;
	reader->settled = reader->last_round_end;
	reader->last_round_end = reader->round_end;
	reader->round_end = 0;
}

/* A record that is handed on to the stream. */
static struct error *take_listed(struct perf_reader *reader, struct feed *feed, u32 type,
				 struct bytes record)
{
	TRY(continue_extent(reader, feed));
	if (type == PERF_SAMPLE && take_plain_samples(reader, feed))
		return NULL;
	reader->order = record_order(reader->layout, record.data, reader->order);

	u64 round_end = reader->round_end;

	extend(reader, feed, record.size, 1, reader->order, reader->order);
	if (type >= PERF_ATTR)
		reader->round_end = round_end;
	if (reader->defers_chains && reader->base.needs_links &&
	    (type == PERF_SAMPLE || type == PERF_CALLCHAIN_DEFERRED))
		TRY(link_note_deferred(reader, record.data));

	switch (record_kind_of(type)) {
	case RECORD_SAMPLE:
		count_sample(reader, record.data);
		return NULL;
	case RECORD_MMAP:
	case RECORD_COMM:
	case RECORD_FORK:
	case RECORD_KSYMBOL:
	case RECORD_BUILD_ID:
		return copy_change(reader, record);
	case RECORD_LOST:
	case RECORD_LOST_SAMPLES:
		count_loss(reader, record.data);
		return NULL;
	default:
		if (type == PERF_FINISHED_ROUND)
			end_round(reader);
		return metadata_take(reader, type, record);
	}
}

static struct error *take_compressed(struct perf_reader *reader, u32 type, struct cursor body)
{
	/* The newer record is padded, so it states its length. */
	u64 size = type == PERF_COMPRESSED2 ? cursor_u64(&body) : cursor_left(&body);
	struct bytes compressed = cursor_bytes(&body, size);

	if (reader->compression_broken)
		return NULL;
	if (!reader->inflated.decompressor)
		TRY(feed_from_compressed(&reader->inflated, &reader->base.pool, &compression_zstd));
	reader->inflated.compressed = compressed;
	reader->inflating = true;
	return body.overrun ? error_new(ERROR_DAMAGED, "compressed data overruns its record")
			    : NULL;
}

static void note_cut(struct perf_reader *reader, u64 offset, const char *where)
{
	reader_cut(&reader->base, "%scut short %s that begins at offset %" PRIu64,
		   scan_part_prefix(reader), where, offset);
}

/* Hardware trace, and a pipe's tracing data, follow their record and are not part of its size. */
static struct error *take_attachment(struct perf_reader *reader, u32 type, struct cursor body)
{
	u64 size = type == PERF_AUXTRACE ? cursor_u64(&body) : cursor_u32(&body);
	u64 start = feed_offset(&reader->file);
	bool wanted = type == PERF_TRACING_DATA && reader->in_prologue, whole;
	struct text copy = {0};

	TRY(close_extent(reader));

	struct error *error = feed_take(&reader->file, size, wanted ? &copy : NULL, &whole);

	if (type == PERF_AUXTRACE)
		reader->base.recording->totals.aux_bytes += feed_offset(&reader->file) - start;
	if (!error && !whole)
		note_cut(reader, start, "in trace data");
	if (!error && wanted)
		error = metadata_keep_feature(reader, FEATURE_TRACING_DATA,
					      (struct bytes){(const u8 *)copy.data, copy.length});
	text_free(&copy);
	return error;
}

static bool ends_prologue(u32 type)
{
	return type == PERF_SAMPLE || type == PERF_FINISHED_INIT || type == PERF_STAT;
}

/* Takes the feed's next record, which is whole, and maybe the samples after it. */
static struct error *take_record(struct perf_reader *reader, struct feed *feed)
{
	struct recording *recording = reader->base.recording;
	const u8 *at = feed->block->data + feed->at;
	struct bytes record = {at, record_size(at, recording->big_endian)};
	struct cursor body = record_body(record, recording->big_endian);
	u32 type = record_type(at, recording->big_endian);

	if (reader->in_prologue && ends_prologue(type))
		TRY(metadata_end_prologue(reader));
	if (type == PERF_SAMPLE)
		return take_listed(reader, feed, type, record);

	bool outermost = feed == &reader->file;
	bool chromeos = metadata_is_chromeos_feature(reader, type, record);
	bool compressed = type == PERF_COMPRESSED || type == PERF_COMPRESSED2;
	/* simpleperf keeps its tracing data inside the record. */
	bool attached = type == PERF_AUXTRACE || (type == PERF_TRACING_DATA && record.size <= 16);

	recording->totals.by_type[chromeos ? PERF_FEATURE : MIN(type, COUNTED_RECORD_TYPES - 1)]++;
	if (!chromeos && !(outermost && (compressed || attached || type == PERF_ATTR)))
		return take_listed(reader, feed, type, record);
	feed->at += record.size;
	reader->base.bytes_scanned += record.size;
	if (chromeos)
		return metadata_keep_feature(reader, type - PERF_ID_INDEX + FEATURE_HOSTNAME,
					     cursor_bytes(&body, cursor_left(&body)));
	if (type == PERF_ATTR)
		return metadata_take(reader, type, record);
	return compressed ? take_compressed(reader, type, body)
			  : take_attachment(reader, type, body);
}

/* Takes records until the step is done, the feed runs out, or a compressed record takes over. */
static struct error *take_records(struct perf_reader *reader, struct feed *feed, u64 step_end,
				  bool at_end)
{
	struct gap *gap = &reader->gaps[feed == &reader->inflated];
	bool big_endian = reader->base.recording->big_endian, inflating = reader->inflating;

	while (reader->base.bytes_scanned < step_end && reader->inflating == inflating) {
		bool has_header = feed_left(feed) >= PERF_HEADER_SIZE;

		if (gap->open || (has_header && !record_header_fits(feed, big_endian, at_end))) {
			if (!gap_skip(gap, feed, big_endian, at_end))
				break;
			gap_close(reader, gap, feed_offset(feed));
			continue;
		}
		if (!has_header ||
		    record_size(feed->block->data + feed->at, big_endian) > feed_left(feed))
			break;

		u64 offset = feed_offset(&reader->file);
		struct error *error = take_record(reader, feed);

		if (error)
			TRY(reader_tolerate(&reader->base,
					    error_prefix(error, "%sat offset %" PRIu64,
							 scan_part_prefix(reader), offset)));
	}
	return NULL;
}

static bool only_text_left(const struct feed *feed)
{
	for (size_t i = feed->at; i < feed->filled; i++)
		if (feed->block->data[i] < ' ' && feed->block->data[i] != '\n')
			return false;
	return true;
}

/* One file has no more bytes. Goes on to the directory's next, or ends the scan. */
static struct error *end_file(struct perf_reader *reader)
{
	struct reader *base = &reader->base;
	struct feed *file = &reader->file;
	bool piped = base->recording->form == FORM_PIPE;

	TRY(input_check_size(file->input));
	gap_close(reader, &reader->gaps[0], feed_offset(file));
	gap_close(reader, &reader->gaps[1], feed_offset(&reader->inflated));
	/* Text may be shorter than a header, but a big-endian header begins with zeros. */
	if (feed_left(file) && !(piped && feed_left(file) > 1 && only_text_left(file)))
		note_cut(reader, feed_offset(file), "in a record");
	else if (feed_left(&reader->inflated) && !reader->compression_broken)
		note_cut(reader, feed_offset(file), "before the rest of a compressed record");
	if (file->input->damage)
		reader_damage(base, "at offset %" PRIu64 " of its content: %s",
			      file->position + file->filled, file->input->damage->message);

	TRY(close_extent(reader));
	reader->earlier_parts_size += file->end;
	reader->compression_broken = false;
	feed_close(file);
	feed_close(&reader->inflated);
	if (reader->parts_begun < reader->parts.count) {
		feed_from_input(file, &base->pool, &reader->parts.items[reader->parts_begun++], 0,
				UINT64_MAX);
		return NULL;
	}
	base->horizon = ORDER_END;
	return metadata_end_prologue(reader);
}

static struct error *refill_inflated(struct perf_reader *reader)
{
	struct feed *feed = &reader->inflated;
	size_t offered = feed->compressed.size, left = feed_left(feed);
	struct error *error = feed_refill(feed, &reader->inflating);

	if (!error)
		return reader_count_expansion(&reader->base, &compression_zstd,
					      offered - feed->compressed.size,
					      feed_left(feed) - left);
	/* All the compressed records are one stream, so none after this can be read. */
	reader->compression_broken = true;
	reader->inflating = false;
	return reader_tolerate(&reader->base,
			       error_prefix(error,
					    "%sthe compressed records end at offset %" PRIu64,
					    scan_part_prefix(reader), feed_offset(&reader->file)));
}

static struct error *scan_step(struct perf_reader *reader)
{
	struct reader *base = &reader->base;
	u64 step = base->recording->description_only ? STEP_BYTES / 16 : STEP_BYTES;
	u64 step_end = base->bytes_scanned + step, settled = reader->settled;
	bool in_prologue = reader->in_prologue;

	while (base->horizon != ORDER_END) {
		bool inflating = reader->inflating, more;

		TRY(take_records(reader, inflating ? &reader->inflated : &reader->file, step_end,
				 false));
		if (base->bytes_scanned >= step_end)
			break;
		if (reader->inflating != inflating)
			continue;
		/* An open extent does not hold its block, which a refill may give up. */
		TRY(close_extent(reader));
		if (inflating) {
			TRY(refill_inflated(reader));
			continue;
		}
		/* A live pipe may keep us waiting, so first hand on what has become known. */
		if (!base->input.seekable &&
		    (reader->settled != settled || reader->in_prologue != in_prologue))
			break;
		TRY(feed_refill(&reader->file, &more));
		if (more)
			continue;
		TRY(take_records(reader, &reader->file, UINT64_MAX, true));
		if (!reader->inflating)
			TRY(end_file(reader));
	}
	return close_extent(reader);
}

struct error *scan_records(struct reader *base)
{
	struct perf_reader *reader = (struct perf_reader *)base;

	TRY(scan_step(reader));
	base->bytes_done = reader->earlier_parts_size + feed_offset(&reader->file);
	if (base->horizon == ORDER_END || !reader->layout)
		return NULL;

	u64 final = reader->layout->timed ? reader->settled : reader->order + 1;
	u64 awaited = link_horizon(reader);

	base->horizon = reader->in_prologue ? 0 : MIN(final, awaited);
	return NULL;
}
