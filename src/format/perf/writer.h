/*
 * Lays out a perf.data in file mode. It needs only libc and src/base. Call, in this order:
 * perf_writer_begin(), perf_writer_begin_data() and perf_writer_finish(). What is appended to
 * `output` between the first two is a gap that readers step over; after that come the records.
 */
#pragma once

#include "base/output.h"
#include "format/perf/types.h"

struct written_event {
	struct bytes attr; /* in the file's byte order; of one size for all events */
	const u64 *ids;
	size_t id_count;
	const char *name; /* for perf_describe_events() */
};

struct written_events {
	const struct written_event *items;
	size_t count; /* at least 1 */
};

struct file_section {
	u64 offset, size;
};

/* The caller sets the first four members and zeroes the others. */
struct perf_writer {
	struct output output; /* its `fd` is an empty regular file */
	bool big_endian;
	u8 word_size;	     /* of the recording machine; 0 counts as 8 */
	bool foreign_memory; /* see FOREIGN_MEMORY_TAG */

	u64 attr_entry_size;
	struct file_section attrs, data;
};

MUST_CHECK struct error *perf_writer_begin(struct perf_writer *writer,
					   struct written_events events);
/* Fills the gap; see EARLY_FEATURES_TAG. */
void perf_writer_put_early_features(struct perf_writer *writer,
				    const struct bytes features[FEATURE_LIMIT]);
/* From here on the file reads as an unfinished recording: its header says "no data yet". */
MUST_CHECK struct error *perf_writer_begin_data(struct perf_writer *writer);
/*
 * Adds the sections whose `data` is not NULL and completes the header. `events`, if given, replace
 * those of the beginning. Leaves the descriptor at the end of the last section.
 */
MUST_CHECK struct error *perf_writer_finish(struct perf_writer *writer,
					    const struct bytes features[FEATURE_LIMIT],
					    const struct written_events *events);
void perf_writer_free(struct perf_writer *writer);

/* Appends a string as feature sections hold it. */
void perf_put_string(struct text *section, const char *string, bool big_endian);
/* Appends the content of an EVENT_DESC section. */
void perf_describe_events(struct text *section, struct written_events events, bool big_endian);

struct written_build_id {
	const char *path;
	struct bytes id; /* at most 20 */
	u16 mode;	 /* as in a record's header */
	s32 pid;	 /* -1 for the host */
};

/* Appends an entry of the BUILD_ID section, unless its path is longer than one can be. */
void perf_put_build_id(struct text *section, struct written_build_id entry, bool big_endian);
