/* What the parts of the perf.data reader share. */
#pragma once

#include "base/table.h"
#include "format/feed.h"
#include "format/perf/record_header.h"
#include "format/reader.h"

/*
 * How to tell a record's event and time. It never changes once extents point to it: events that
 * arrive later make a new layout on top of the older one.
 */
struct layout {
	const struct layout *older;
	bool big_endian;
	const struct event *first;
	bool several_events;
	struct table events_by_id;
	/* Where the id is: from the start of a sample, from the end of other records. 0: nowhere.
	 */
	u32 sample_id_offset, trailer_id_offset;
	u32 time_offset; /* in the samples of all events; 0 if they differ or have no time */
	bool timed;	 /* otherwise the file's order is the only one */
};

/* A stretch of bytes that are no records, while the scan searches for its end. */
struct gap {
	bool open;
	bool only_text;
	u64 start;
};

struct event_id {
	u64 id;
	const struct event *event;
};

struct perf_reader {
	struct reader base;

	/* The records come from `file`, and from `inflated` where that holds compressed ones. */
	struct feed file, inflated;
	bool inflating;
	bool compression_broken;
	struct gap gaps[2];		    /* in each of the two feeds */
	VECTOR(struct input) parts;	    /* a directory's data.N files */
	VECTOR(const char *) part_prefixes; /* "data.N: ", for messages */
	size_t parts_begun;
	u64 earlier_parts_size;

	struct extent open_extent;
	u64 order;		       /* of the latest record */
	u64 round_end, last_round_end; /* just after the greatest order of a round */
	u64 settled;		       /* the horizon that the rounds give */

	/* Until the first sample, records may still describe the recording. */
	bool in_prologue;
	bool chromeos_features;
	struct text split_record;
	struct table type_names; /* by `config`, from the old list of event types */

	struct layout *layout;
	VECTOR(struct event_id) new_ids;
	size_t layouts_made;
	bool layout_stale;

	u64 dropped_samples, closing_lost_samples;
	struct table counters; /* the last value of each that samples have read */
	struct arena counter_arena;
	bool sums_counters; /* see rewrite_prepare_stream() */
	struct table counter_sums;
	struct table deferred_chains;
	VECTOR(u64) awaited_chains;
	bool defers_chains;
};

/* header.c */
MUST_CHECK struct error *header_read(struct perf_reader *reader);

/* events.c */
MUST_CHECK struct error *events_add(struct perf_reader *reader, struct bytes attr,
				    struct words ids);
MUST_CHECK struct error *events_add_id(struct perf_reader *reader, struct event *event, u64 id);
MUST_CHECK struct error *events_keep_type_name(struct perf_reader *reader, struct cursor entry);
/* Once the description is whole: gives the event its format, and a name if it has none. */
MUST_CHECK struct error *event_complete(struct perf_reader *reader, struct event *event);
MUST_CHECK struct error *layout_refresh(struct perf_reader *reader);
void layout_free(struct layout *layout);
const struct event *layout_event_by_id(const struct layout *layout, u64 id);

/* metadata.c: the records that describe the recording, and are no part of what happened. */
MUST_CHECK struct error *metadata_take(struct perf_reader *reader, u32 type, struct bytes record);
bool metadata_is_chromeos_feature(struct perf_reader *reader, u32 type, struct bytes record);
MUST_CHECK struct error *metadata_keep_feature(struct perf_reader *reader, u64 feature,
					       struct bytes section);
MUST_CHECK struct error *metadata_end_prologue(struct perf_reader *reader);

/* scan.c */
MUST_CHECK struct error *scan_records(struct reader *base);
const char *scan_part_prefix(const struct perf_reader *reader);

/* gap.c */
bool record_header_fits(const struct feed *feed, bool big_endian, bool at_end);
bool gap_skip(struct gap *gap, struct feed *feed, bool big_endian, bool at_end);
void gap_close(struct perf_reader *reader, struct gap *gap, u64 end);

/* decode.c */
enum record_kind record_kind_of(u32 type);
/* The place in the order of the record that follows the one at `previous`. */
u64 record_order(const struct layout *layout, const u8 *bytes, u64 previous);
bool list_records(const struct extent *extent, u32 kinds, struct refs *refs);
bool decode_record(const struct layout *layout, const u8 *bytes, struct record *record);
bool decode_ref(const struct ref *ref, struct record *record);

/* link.c */
struct link {
	const struct event *event; /* if set, the sample counts `period` for this group member */
	u64 period;
	struct words counters; /* if it has data, it replaces the sample's */
	struct words deferred_chain;
	u64 deferred_order;
};

MUST_CHECK struct error *link_note_deferred(struct perf_reader *reader, const u8 *bytes);
u64 link_horizon(struct perf_reader *reader);
bool link_record(struct reader *base, const struct ref *ref, struct refs *refs,
		 struct arena *arena);
void link_free(struct perf_reader *reader);

/*
 * Each header tells where the next is, so the processor cannot look ahead. Long records mostly have
 * one size; among short ones, any cache line may hold a header.
 */
static inline void prefetch_record(const u8 *record, size_t size)
{
	if (size > 512) {
		__builtin_prefetch(record + 8 * size);
		return;
	}
	__builtin_prefetch(record + 2048);
	if (size > 64) {
		__builtin_prefetch(record + 2048 + 64);
		__builtin_prefetch(record + 2048 + 128);
		__builtin_prefetch(record + 2048 + 192);
	}
}

/* No record may sort at ORDER_END, which is also what some writers store for "no time". */
static inline u64 order_from_time(u64 time, u64 previous)
{
	return time < ORDER_END - 1 ? time : previous;
}
