/* Writes any perf.data that we read as a plain, whole, uncompressed one in file mode. */
#pragma once

#include "base/output.h"
#include "format/recording.h"

/*
 * Reads the records of `recording`, and writes to the empty regular file `fd` in the given byte
 * order. The file ends where its last section does.
 */
MUST_CHECK struct error *perf_data_rewrite(struct recording *recording, bool big_endian, int fd);
/*
 * A file's date tells which binaries are older than its samples. This passes that of a recording,
 * whose records have been read, on to the finished file `fd`.
 */
MUST_CHECK struct error *rewrite_keep_date(const struct recording *recording, int fd);

/* Rewriting in parts, for a caller that changes more. */

struct rewriting {
	struct recording *recording;
	bool big_endian;
	/* Only what perf 6.1 and later all read. See rewrite_needs_stream(). */
	bool portable;
	/* Without stack copies and registers. The caller puts call chains in their place. */
	bool unwound;
};

/* Appends the records to `output`, each by rewrite_record(). */
typedef struct error *record_source(void *context, struct output *output);

/* Without a `source`, the records are taken in file order. */
MUST_CHECK struct error *rewrite_file(const struct rewriting *rewriting, int fd,
				      record_source *source, void *context);
/* Appends the record, unless it has no place. A `chain` replaces a sample's own. Thread-safe. */
void rewrite_record(const struct rewriting *rewriting, const struct record *record,
		    const struct words *chain, struct text *out);
/* What the event's attribute becomes, but for its size. */
struct attr rewrite_attr(const struct rewriting *rewriting, const struct event *event);

/* Whether perf 6.1 does not know this type of record. */
bool rewrite_is_too_new_record(u32 type);
/*
 * Whether a portable file's records must come from a stream: samples await deferred call chains, or
 * read counters for each thread, of which perf 6.1 knows only the sum.
 */
bool rewrite_needs_stream(const struct recording *recording);
/* Makes a stream hand on a sample that reads counters once, with those sums, not for each member.
 */
void rewrite_prepare_stream(struct recording *recording);
