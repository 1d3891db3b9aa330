#include "format/stream.h"

#include "base/heap.h"
#include "format/sort_refs.h"

/* Waiting extents stay mapped up to this much; beyond it, they are mapped again when due. */
#define PINNED_LIMIT MIB(16)
#define READ_AHEAD_LIMIT MIB(64)
/* A batch's records, and the text that is made of them, should fit a core's own cache. */
#define BATCH_BYTES KIB(96)
/* Of a longer record most is stack memory, of which little is ever read. */
#define RECORD_COST_LIMIT 768

/* An extent on its way through the stream. */
struct run {
	struct extent extent;
	bool listed;
	struct refs refs; /* for time order: its records, sorted */
	size_t next;
	size_t record_cost;
	u64 shift; /* from its orders to the merged ones */
};

struct stream {
	struct stream_options options;
	struct heap *changes; /* for each recording, those that are not due yet */
	u64 epoch;
	/* The recording that is furthest behind is scanned next. Out of order, the first is. */
	struct heap behind;
	u64 horizon;
	s64 least_offset; /* of the recordings' times */

	/* Keyed by the next record for time order; otherwise by the last, when all are due. */
	struct heap runs;
	u64 next_rank;
	size_t previewed;      /* runs */
	struct extent preview; /* the latest one's, with a hold and a pin of its own */
	size_t waiting_bytes, most_waiting_bytes;
	VECTOR(struct refs) spare_refs;
	struct refs scratch;
};

static size_t extent_size(const struct extent *extent)
{
	return extent->end - extent->begin;
}

static u64 shift_of(const struct stream *stream, const struct reader *reader)
{
	return (u64)(reader->recording->time_offset - stream->least_offset);
}

static u64 merged_order(u64 order, u64 shift)
{
	return MIN(add_saturating(order, shift), ORDER_END - 1);
}

static void release_run(struct stream *stream, struct run *run)
{
	extent_release(&run->extent);
	if (run->refs.items && !VECTOR_PUSH(&stream->spare_refs, run->refs))
		VECTOR_FREE(&run->refs);
	free(run);
}

static struct error *take_extent(struct stream *stream, struct extent *extent, size_t recording)
{
	struct run *run = calloc(1, sizeof(*run));
	u64 shift = shift_of(stream, extent->reader);
	u64 key = stream->options.ordered ? merged_order(extent->least_order, shift)
					  : extent->greatest_order;

	if (!run || !heap_push(&stream->runs, (struct heap_entry){key, stream->next_rank++, run})) {
		free(run);
		return error_no_memory();
	}
	run->shift = shift;
	run->extent = *extent;
	run->extent.recording_index = recording;
	run->record_cost = MIN(extent_size(extent) / extent->count, RECORD_COST_LIMIT);
	stream->waiting_bytes += extent_size(extent);
	if (stream->waiting_bytes > PINNED_LIMIT) {
		extent->block->holds++;
		run->extent.pinned = false;
		extent_release(extent);
	}
	extent->block = NULL;
	return NULL;
}

static struct error *take_changes(struct stream *stream, struct reader *reader, size_t recording)
{
	struct heap *waiting = &stream->changes[recording];

	VECTOR_EACH(&reader->changes, change) {
		struct heap_entry entry = {(*change)->record.order, stream->next_rank++, *change};

		TRY_ALLOC(heap_push(waiting, entry));
		*change = NULL;
	}
	reader->changes.count = 0;
	stream->epoch += heap_has_below(waiting, reader->horizon);
	while (heap_has_below(waiting, reader->horizon)) {
		struct change *change = heap_pop(waiting);
		struct error *error = stream->options.apply(stream->options.context, recording,
							    &change->record, stream->epoch);

		free(change);
		TRY(error);
	}
	return NULL;
}

static struct error *scan_on(struct stream *stream)
{
	struct heap_entry *slowest = &stream->behind.items[0];
	struct reader *reader = slowest->item;
	size_t recording = (size_t)slowest->rank;

	/* Opening the recording has scanned its beginning. */
	if (!reader->extents.count && reader->horizon != ORDER_END)
		TRY(reader_scan(reader));
	VECTOR_EACH(&reader->extents, extent)
		TRY(take_extent(stream, extent, recording));
	reader->extents.count = 0;
	TRY(take_changes(stream, reader, recording));

	if (reader->horizon == ORDER_END) {
		heap_pop(&stream->behind);
	} else if (stream->options.ordered) {
		slowest->key = merged_order(reader->horizon, shift_of(stream, reader));
		heap_sink(&stream->behind);
	}
	if (stream->options.ordered && stream->behind.count)
		stream->horizon = stream->behind.items[0].key;
	else
		stream->horizon = reader->horizon;
	return NULL;
}

/* The batch takes over the first waiting run. */
static struct error *retire_run(struct stream *stream, struct batch *batch)
{
	TRY_ALLOC(VECTOR_RESERVE(&batch->runs, 1));

	struct run *run = heap_pop(&stream->runs);

	batch->runs.items[batch->runs.count++] = run;
	stream->waiting_bytes -= extent_size(&run->extent);
	return NULL;
}

static struct error *fill_unordered(struct stream *stream, struct batch *batch)
{
	batch->unlisted_kinds = stream->options.kinds;
	for (size_t size = 0;
	     size < BATCH_BYTES && heap_has_below(&stream->runs, stream->horizon);) {
		TRY(retire_run(stream, batch));
		TRY(extent_pin(&VECTOR_LAST(&batch->runs)->extent));
		size += extent_size(&VECTOR_LAST(&batch->runs)->extent);
	}
	return NULL;
}

static struct error *list_sorted(struct stream *stream, struct run *run)
{
	TRY(extent_pin(&run->extent));
	if (stream->spare_refs.count)
		run->refs = stream->spare_refs.items[--stream->spare_refs.count];
	run->refs.count = 0;
	run->listed = true;
	TRY_ALLOC(run->extent.reader->ops->list(&run->extent, stream->options.kinds, &run->refs));
	TRY_ALLOC(sort_refs(&run->refs, &stream->scratch));
	return NULL;
}

static struct error *fill_ordered(struct stream *stream, struct batch *batch)
{
	struct heap *runs = &stream->runs;

	for (size_t cost = 0; cost < BATCH_BYTES && heap_has_below(runs, stream->horizon);) {
		struct run *run = runs->items[0].item;
		struct reader *reader = run->extent.reader;

		if (unlikely(!run->listed)) {
			TRY(list_sorted(stream, run));
		} else {
			const struct ref *ref = &run->refs.items[run->next++];

			TRY_ALLOC(reader->needs_links ? reader->ops->link(reader, ref, &batch->refs,
									  &batch->links)
						      : VECTOR_PUSH(&batch->refs, *ref));
			cost += run->record_cost;
		}
		if (unlikely(run->next == run->refs.count)) {
			TRY(retire_run(stream, batch));
			cost += RECORD_COST_LIMIT;
			continue;
		}
		runs->items[0].key = merged_order(run->refs.items[run->next].order, run->shift);
		heap_sink(runs);
	}
	return NULL;
}

static void empty_batch(struct stream *stream, struct batch *batch)
{
	VECTOR_EACH(&batch->runs, run)
		release_run(stream, *run);
	batch->runs.count = 0;
	batch->refs.count = 0;
	batch->unlisted_kinds = 0;
	arena_free(&batch->links);
}

static bool can_scan_ahead(const struct stream *stream, size_t limit)
{
	if (!stream->behind.count || stream->waiting_bytes >= limit)
		return false;

	const struct reader *reader = stream->behind.items[0].item;
	bool may_block = !reader->input.seekable && !S_ISREG(reader->input.status.st_mode);

	/* Out of order, the next recording must wait until this one's runs are gone. */
	return !may_block && (stream->options.ordered || stream->horizon != ORDER_END);
}

struct error *stream_read_ahead(struct stream *stream, bool *more)
{
	*more = can_scan_ahead(stream, READ_AHEAD_LIMIT);
	return *more ? scan_on(stream) : NULL;
}

struct error *stream_preview(struct stream *stream, struct refs *refs, u64 *epoch, bool *more)
{
	refs->count = 0;
	*epoch = stream->epoch;
	*more = stream->previewed < stream->runs.count;
	if (!*more)
		return NULL;

	const struct run *run = stream->runs.items[stream->previewed++].item;
	struct extent last = stream->preview, *extent = &stream->preview;

	if (merged_order(run->extent.greatest_order, run->shift) >= stream->horizon)
		return NULL;
	*extent = run->extent;
	extent->block->holds++;
	extent->pinned = false;

	/* The last one mostly lies in the same block, which then stays mapped. */
	struct error *error = extent_pin(extent);

	extent_release(&last);
	TRY(error);
	TRY_ALLOC(extent->reader->ops->list(extent, BIT(RECORD_SAMPLE), refs));
	return NULL;
}

struct error *stream_next(struct stream *stream, struct batch *batch, bool *filled)
{
	extent_release(&stream->preview);
	empty_batch(stream, batch);
	/*
	 * A whole round falls due at once, and finding the next takes as long as many batches.
	 * Scanning as much as is handed out spreads that work, so that the other threads never
	 * stand idle.
	 */
	if (can_scan_ahead(stream, stream->most_waiting_bytes))
		TRY(scan_on(stream));
	while (!heap_has_below(&stream->runs, stream->horizon) && stream->behind.count) {
		TRY(scan_on(stream));
		stream->most_waiting_bytes = stream->waiting_bytes;
	}
	*filled = stream->runs.count;
	batch->epoch = stream->epoch;
	return stream->options.ordered ? fill_ordered(stream, batch)
				       : fill_unordered(stream, batch);
}

const struct refs *batch_refs(const struct batch *batch, struct refs *room)
{
	if (!batch->unlisted_kinds)
		return &batch->refs;
	room->count = 0;
	VECTOR_EACH(&batch->runs, run) {
		const struct extent *extent = &(*run)->extent;

		if (!extent->reader->ops->list(extent, batch->unlisted_kinds, room))
			return NULL;
	}
	return room;
}

void batch_free(struct stream *stream, struct batch *batch)
{
	empty_batch(stream, batch);
	VECTOR_FREE(&batch->runs);
	VECTOR_FREE(&batch->refs);
}

bool stream_is_ordered(const struct stream *stream)
{
	return stream->options.ordered;
}

void stream_progress(const struct stream *stream, u64 *bytes_done, u64 *bytes_total)
{
	bool known = true;

	*bytes_done = *bytes_total = 0;
	for (size_t i = 0; i < stream->options.recording_count; i++) {
		const struct reader *reader = stream->options.recordings[i]->reader;

		*bytes_done += reader->bytes_done;
		*bytes_total += reader->bytes_total;
		known &= reader->input.seekable;
	}
	*bytes_done -= MIN(*bytes_done, stream->waiting_bytes);
	if (!known)
		*bytes_total = 0;
}

struct error *stream_create(const struct stream_options *options, struct stream **result)
{
	struct stream *stream = calloc(1, sizeof(*stream));

	TRY_ALLOC(stream);
	stream->options = *options;
	stream->changes = calloc(options->recording_count, sizeof(*stream->changes));

	bool enough = stream->changes;

	for (size_t i = 0; enough && i < options->recording_count; i++) {
		struct reader *reader = options->recordings[i]->reader;

		stream->least_offset = MIN(stream->least_offset, reader->recording->time_offset);
		stream->options.ordered |= reader->needs_links;
		enough = heap_push(&stream->behind, (struct heap_entry){0, i, reader});
	}
	if (!enough) {
		stream_destroy(stream);
		return error_no_memory();
	}
	*result = stream;
	return NULL;
}

void stream_destroy(struct stream *stream)
{
	if (!stream)
		return;
	for (size_t i = 0; stream->changes && i < stream->options.recording_count; i++) {
		VECTOR_EACH(&stream->changes[i], entry)
			free(entry->item);
		VECTOR_FREE(&stream->changes[i]);
	}
	extent_release(&stream->preview);
	VECTOR_EACH(&stream->runs, entry)
		release_run(stream, entry->item);
	VECTOR_EACH(&stream->spare_refs, refs)
		VECTOR_FREE(refs);
	VECTOR_FREE(&stream->spare_refs);
	VECTOR_FREE(&stream->scratch);
	VECTOR_FREE(&stream->runs);
	VECTOR_FREE(&stream->behind);
	free(stream->changes);
	free(stream);
}
