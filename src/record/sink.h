/* Where the records go: a perf.data in file mode, or in pipe mode if it is no regular file. */
#pragma once

#include "base/new_file.h"
#include "format/packed/packer.h"
#include "format/perf/writer.h"
#include "record/compressor.h"

/* No compressed record gives more than this. */
#define COMPRESSED_PIECE KIB(60)

/* Call the functions in their order here. */
struct sink {
	struct text records; /* callers append here, and call sink_drain() now and then */
	bool is_pipe;
	u64 size;			/* of the output so far */
	u64 record_bytes, stored_bytes; /* before and after compression */

	const char *label;
	struct perf_writer writer;
	struct new_file file; /* until it is in its place */
	char *old_path;	      /* NULL if there is no earlier file to keep */
	int replaced;	      /* what had that name before, or -1 */
	struct compressor *compressor;
};

/* Leaves an earlier file as it is. `level` is zstd's, or 0. */
MUST_CHECK struct error *sink_open(struct sink *sink, const char *path, int level);
/* The features must be enough to read the records, should the recorder get no further. */
MUST_CHECK struct error *sink_begin(struct sink *sink, struct written_events events,
				    const struct bytes features[FEATURE_LIMIT]);
/* Gives the file its name, and an earlier one ".old". */
MUST_CHECK struct error *sink_publish(struct sink *sink);

/* Adds records, without copying them if they are many. */
MUST_CHECK struct error *sink_add(struct sink *sink, struct bytes records);
/* Writes `records` once enough have gathered. */
MUST_CHECK struct error *sink_drain(struct sink *sink);
/* Writes them all, and marks that every ring has been read once. */
MUST_CHECK struct error *sink_end_round(struct sink *sink);

/* These two are for file mode. If they fail, the file is as readable as it was before. */
MUST_CHECK struct error *sink_finish(struct sink *sink, const struct bytes features[FEATURE_LIMIT]);
MUST_CHECK struct error *sink_pack(struct sink *sink, const struct packer *packer);
/* Also after a failure to open. */
MUST_CHECK struct error *sink_close(struct sink *sink);
