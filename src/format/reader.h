/*
 * What a file format gives to the stream. Reading has a cheap serial part and a dear parallel
 * one: scan() cuts the file into extents, and any thread can then list and decode their records.
 */
#pragma once

#include <stdatomic.h>

#include "format/block.h"
#include "format/input.h"
#include "format/recording.h"

/* A place in the order of records that lies after all of them. */
#define ORDER_END UINT64_MAX

/* Records that lie together in one block. The extent holds the block. */
struct extent {
	struct reader *reader;
	size_t recording_index; /* in the stream */
	struct block *block;
	bool pinned;
	u32 begin, end; /* in the block */
	u32 count;
	u64 least_order, greatest_order;
	u64 previous_order; /* of the record before: records without a time count on from it */
	u64 file_offset;    /* for messages */
	const void *layout; /* the format's own: what it takes to decode them */
};

/* A record that is not decoded yet. */
struct ref {
	u64 order;
	const u8 *bytes;
	const struct extent *extent;
	const void *link; /* what link() has found out about it; may be NULL */
};

struct refs {
	VECTOR_MEMBERS(struct ref);
};

/* A record that changes threads or mappings, with a copy of its bytes. Freed with free(). */
struct change {
	struct record record;
	u8 bytes[];
};

struct reader_ops {
	/* Reads on for about a megabyte, or until it would have to wait. */
	struct error *(*scan)(struct reader *reader);
	/* Appends the records of these kinds in a pinned extent, in file order. Thread-safe. */
	bool (*list)(const struct extent *extent, u32 kinds, struct refs *refs);
	/* False if the record is malformed. Thread-safe. */
	bool (*decode)(const struct ref *ref, struct record *record);
	/*
	 * For records that depend on their neighbours in time. Gets each in order, and appends
	 * what it stands for: none, itself or several. Their links may live in `arena`.
	 */
	bool (*link)(struct reader *reader, const struct ref *ref, struct refs *refs,
		     struct arena *arena);
	/* Gives the recording a reader of this format, which takes over `input`. */
	struct error *(*open)(struct recording *recording, struct input *input);
	void (*close)(struct reader *reader);
};

/* The first member of a format's own reader. */
struct reader {
	const struct reader_ops *ops;
	struct recording *recording;
	struct input input;
	struct expansion expansion; /* of the compressed parts inside the input */
	struct block_pool pool;
	bool needs_links;

	/* What scan() has found and the stream has not taken yet. */
	VECTOR(struct extent) extents;
	VECTOR(struct change *) changes;
	/* No record that is still to come belongs before this. ORDER_END: none is to come. */
	u64 horizon;
	u64 bytes_scanned; /* after decompression */
	u64 bytes_done, bytes_total;

	struct notes remarks;
	size_t damaged_places;
	const char *early_end; /* how and where the records stop short; may be NULL */
	_Atomic u64 malformed_records, first_malformed_offset;
};

/* Names an event for which the recording stores no name. `instance` is ftrace's, or "". */
MUST_CHECK struct error *event_make_name(struct recording *recording, struct event *event,
					 const char *instance);

/* Notes a damaged place that the reading goes on after. */
void reader_damage(struct reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);
/* Notes how and where the records stop short, unless that is known. */
void reader_cut(struct reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);
/* Notes `error` as a damaged place if it is ERROR_DAMAGED; otherwise returns it. */
MUST_CHECK struct error *reader_tolerate(struct reader *reader, struct error *error);

/* Hands an extent to the stream, which then holds its block too. */
MUST_CHECK bool reader_add_extent(struct reader *reader, struct extent extent);
MUST_CHECK struct error *extent_pin(struct extent *extent);
void extent_release(struct extent *extent);

void ref_note_malformed(const struct ref *ref);

/* False, and noted, if the record is malformed. Thread-safe. */
static inline bool ref_decode(const struct ref *ref, struct record *record)
{
	if (likely(ref->extent->reader->ops->decode(ref, record)))
		return true;
	ref_note_malformed(ref);
	return false;
}

/* Scans, and names the recording in an error. */
MUST_CHECK struct error *reader_scan(struct reader *reader);
void reader_drop_changes(struct reader *reader);
void reader_destroy(struct reader *reader);
/* Refuses the recording if its compressed parts, with this one, are a bomb. */
MUST_CHECK struct error *reader_count_expansion(struct reader *reader,
						const struct compression *method, u64 taken,
						u64 given);
