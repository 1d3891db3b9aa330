/* One page of the kernel's ring buffer, as its files header_page and header_event describe it. */
#pragma once

#include "format/tracing/header.h"

enum {
	PAGE_TYPE_BITS = 5,
	PAGE_DELTA_BITS = 27,
	PAGE_STAMP_BITS = 59,
	/* The types between these are events of that many 32-bit words. */
	PAGE_LONG_EVENT = 0,
	PAGE_PADDING = 29,
	PAGE_TIME_EXTEND,
	PAGE_TIME_STAMP,
};

/* Every event begins with its format's id, two bytes of flags, and the pid. */
enum { PAYLOAD_PID_OFFSET = 4, SMALLEST_PAYLOAD = 8 };

struct page {
	struct cursor events; /* overrun if the page is damaged */
	u64 stamp;	      /* of the latest event */
	bool follows_loss;
	u64 lost; /* 0 if the page had no room to say */
};

static inline struct page page_open(struct bytes bytes, const struct tracing_header *header)
{
	const u64 follows_loss = BIT(31), counts_loss = BIT(30);
	struct cursor cursor = cursor_over(bytes, header->big_endian);
	struct page page = {.stamp = cursor_u64(&cursor)};
	u64 commit = cursor_sized(&cursor, header->long_size);

	cursor_skip(&cursor, header->page_data_offset - sizeof(u64) - header->long_size);
	page.events =
		cursor_over(cursor_bytes(&cursor, commit & (counts_loss - 1)), header->big_endian);
	page.events.overrun = cursor.overrun;
	page.follows_loss = commit & follows_loss && !cursor.overrun;
	if (commit & counts_loss)
		page.lost = cursor_sized(&cursor, header->long_size);
	return page;
}

/* A length that counts its own four bytes. */
static inline struct bytes page_counted_bytes(struct cursor *events)
{
	u64 length = round_up(cursor_u32(events), 4);

	return cursor_bytes(events, length - 4);
}

/* An absolute stamp has no room for its top bits: they carry on from the one before. */
static inline u64 page_complete_stamp(u64 stamp, u64 previous)
{
	u64 top = previous >> PAGE_STAMP_BITS << PAGE_STAMP_BITS;

	stamp |= top;
	return top && stamp < previous ? stamp + BIT(PAGE_STAMP_BITS) : stamp;
}

/* The next event's payload; false at the end of the page, or of what is whole in it. */
static inline bool page_next(struct page *page, struct bytes *payload)
{
	struct cursor *events = &page->events;

	while (cursor_left(events)) {
		u32 word = cursor_u32(events);
		u32 type = events->big_endian ? word >> PAGE_DELTA_BITS
					      : word & (u32)(BIT(PAGE_TYPE_BITS) - 1);
		u64 delta = events->big_endian ? word & (BIT(PAGE_DELTA_BITS) - 1)
					       : word >> PAGE_TYPE_BITS;

		if (likely(type < PAGE_PADDING)) {
			page->stamp += delta;
			*payload = type == PAGE_LONG_EVENT ? page_counted_bytes(events)
							   : cursor_bytes(events, 4 * (u64)type);
			if (unlikely(payload->size < SMALLEST_PAYLOAD))
				cursor_fail(events);
			return !events->overrun;
		}
		if (type == PAGE_PADDING && !delta)
			break;
		if (type == PAGE_PADDING)
			page_counted_bytes(events);
		else
			delta += (u64)cursor_u32(events) << PAGE_DELTA_BITS;
		page->stamp = type == PAGE_TIME_STAMP ? page_complete_stamp(delta, page->stamp)
						      : page->stamp + delta;
	}
	return false;
}
