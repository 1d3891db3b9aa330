/* Turns pages into extents of entries, always in the ring that is furthest behind. */
#include "format/perf/types.h"
#include "format/trace_dat/page.h"
#include "format/trace_dat/private.h"

#define STEP_SIZE KIB(128)
/* No real entry into a function is longer, and a held one must leave room in its block. */
#define LONGEST_CALL KIB(1)

/* All rings fill one block in turn, so that a thousand CPUs do not take a thousand blocks. */
static struct error *open_extent(struct dat_reader *reader, struct ring *ring, u32 room)
{
	struct extent *extent = &reader->open_extent;
	size_t held = ring->held_call.length;

	if (!extent->block || extent->block->size - extent->end < held + room) {
		block_release(extent->block, true);
		*extent = (struct extent){0};
		TRY(block_allocate(&reader->base.pool, &extent->block));
	}
	*extent = (struct extent){.block = extent->block,
				  .begin = extent->end,
				  .end = extent->end,
				  .least_order = ORDER_END,
				  .layout = ring};
	if (!held)
		return NULL;
	reader->open_call = memcpy(extent->block->data + extent->end, ring->held_call.data, held);
	extent->least_order = extent->greatest_order = reader->open_call->time;
	extent->end += (u32)held;
	extent->count++;
	ring->held_call.length = 0;
	return NULL;
}

static struct error *close_extent(struct dat_reader *reader, struct ring *ring, bool more_follow)
{
	struct extent *extent = &reader->open_extent;

	if (reader->open_call && more_follow) {
		u32 length = entry_length(reader->open_call->size);

		text_add(&ring->held_call, reader->open_call, length);
		ring->settled = MIN(ring->settled, reader->open_call->time);
		extent->end -= length;
		extent->count--;
	}
	reader->open_call = NULL;
	TRY_ALLOC(!ring->held_call.failed &&
		  (!extent->count || reader_add_extent(&reader->base, *extent)));
	return NULL;
}

/* A call is a leaf if the next event on its CPU is its return. */
static void follow_calls(struct dat_reader *reader, struct entry *entry)
{
	struct entry *call = reader->open_call;
	enum call_role role = entry->is_loss ? CALL_NONE : entry->kind->event.call_role;

	reader->open_call = role == CALL_ENTERED && entry->size <= LONGEST_CALL ? entry : NULL;
	if (!call || role != CALL_LEFT)
		return;

	struct bytes entered = entry_payload(call), left = entry_payload(entry);

	if (field_number(call->kind->ip, entered) == field_number(entry->kind->ip, left) &&
	    memcmp(entered.data + PAYLOAD_PID_OFFSET, left.data + PAYLOAD_PID_OFFSET, 4) == 0) {
		call->is_leaf = entry->is_leaf = true;
		call->amount = call_duration(entry->kind, left);
	}
}

static inline struct error *add_entry(struct dat_reader *reader, struct ring *ring,
				      struct entry head, struct bytes payload)
{
	struct extent *extent = &reader->open_extent;
	u32 length = entry_length(payload.size);

	if (unlikely(extent->block->size - extent->end < length)) {
		TRY(close_extent(reader, ring, true));
		TRY(open_extent(reader, ring, length));
	}

	struct entry *entry = (void *)(extent->block->data + extent->end);

	head.size = (u32)payload.size;
	*entry = head;
	memcpy(entry + 1, payload.data, payload.size);
	extent->end += length;
	extent->count++;
	extent->least_order = MIN(extent->least_order, head.time);
	extent->greatest_order = MAX(extent->greatest_order, head.time);
	if (reader->open_call || head.kind->event.call_role == CALL_ENTERED)
		follow_calls(reader, entry);
	return NULL;
}

/* A loss is told with the event that follows it. */
static struct error *take_loss(struct dat_reader *reader, struct ring *ring, struct entry next,
			       u64 lost)
{
	struct recording_totals *totals = &reader->base.recording->totals;

	totals->by_type[PERF_LOST]++;
	totals->lost_samples = totals->lost_records = add_saturating(totals->lost_records, lost);
	reader->uncounted_losses += !lost;
	next.is_loss = true;
	next.amount = lost;
	return add_entry(reader, ring, next, bytes_of(""));
}

static struct error *take_event(struct dat_reader *reader, struct ring *ring, struct page *page,
				struct bytes payload)
{
	struct recording_totals *totals = &reader->base.recording->totals;
	u16 id = load_u16(payload.data, page->events.big_endian);
	u64 time = MIN(trace_clock_time(&reader->clock, ring->cpu, page->stamp), ORDER_END - 2);
	const struct kind *kind = kind_find(ring->instance, id);

	if (unlikely(!kind))
		TRY(kind_add(reader, ring->instance, id, &kind));

	struct entry head = {time, kind};

	if (unlikely(page->follows_loss))
		TRY(take_loss(reader, ring, head, page->lost));
	page->follows_loss = false;
	if (head.kind->tasks[0].pid)
		TRY(tasks_learn_names(reader, head.kind, payload));
	totals->first_time = totals->samples ? MIN(totals->first_time, time) : time;
	totals->last_time = MAX(totals->last_time, time);
	totals->by_type[PERF_SAMPLE] = ++totals->samples;
	ring->last_time = time;
	return add_entry(reader, ring, head, payload);
}

/* `offset` is that of the page, or of its chunk. */
static struct error *take_page(struct dat_reader *reader, struct ring *ring, struct bytes bytes,
			       u64 offset)
{
	struct page page = page_open(bytes, &reader->header);
	u64 time_before = ring->last_time;

	for (struct bytes payload; page_next(&page, &payload);)
		TRY(take_event(reader, ring, &page, payload));
	if (page.events.overrun)
		reader_damage(&reader->base,
			      "at offset %" PRIu64 ": skipped the rest of a damaged page of CPU %d",
			      offset, ring->cpu);
	/* Two pages must agree, or one damaged time stamp would hold back the rest of the ring. */
	ring->settled = MIN(time_before, ring->last_time);
	return NULL;
}

static struct error *scan_ring(struct dat_reader *reader, struct ring *ring)
{
	u32 page_size = ring->instance->page_size;
	u64 offset = ring->at;
	struct bytes pages;

	TRY(ring_read(reader, ring, &pages));
	TRY(open_extent(reader, ring, 0));
	for (size_t at = 0; at < pages.size; at += page_size)
		TRY(take_page(reader, ring,
			      (struct bytes){pages.data + at, MIN(page_size, pages.size - at)},
			      ring->instance->compressed ? offset : offset + at));
	return close_extent(reader, ring, ring->at < ring->end);
}

static void finish(struct dat_reader *reader)
{
	struct reader *base = &reader->base;

	base->horizon = ORDER_END;
	if (reader->uncounted_losses)
		notes_add(&base->remarks,
			  "%s: the kernel lost events without counting them, %" PRIu64 " time%s",
			  recording_label(base->recording), reader->uncounted_losses,
			  plural(reader->uncounted_losses));
}

struct error *scan_rings(struct reader *base)
{
	struct dat_reader *reader = (struct dat_reader *)base;
	struct heap *behind = &reader->behind;

	for (u64 end = base->bytes_scanned + STEP_SIZE;
	     behind->count && base->bytes_scanned < end;) {
		struct ring *ring = behind->items[0].item;

		TRY(scan_ring(reader, ring));
		if (ring->at == ring->end) {
			heap_pop(behind);
		} else {
			behind->items[0].key = ring->settled;
			heap_sink(behind);
		}
	}
	if (behind->count)
		base->horizon = MAX(base->horizon, behind->items[0].key);
	else
		finish(reader);
	return NULL;
}
