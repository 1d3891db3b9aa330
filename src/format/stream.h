/*
 * The records of one or more recordings, in batches that can be worked on side by side. Before a
 * batch is handed out, every change to threads and mappings up to its last record has been passed
 * to `apply`, in time order. The batches do not depend on who asks for them, or when.
 */
#pragma once

#include "format/reader.h"

struct stream_options {
	struct recording *const *recordings;
	size_t recording_count;
	u32 kinds;    /* a mask of the kinds of record that batches hold */
	bool ordered; /* batches and their records come in time order */
	/* No batch is handed out between changes of one epoch. */
	struct error *(*apply)(void *context, size_t recording, const struct record *change,
			       u64 epoch);
	void *context;
};

/* A zeroed batch is ready to be filled. */
struct batch {
	struct refs refs; /* see batch_refs() */
	u64 epoch;	  /* of the latest change when it was handed out */
	u32 unlisted_kinds;
	VECTOR(struct run *) runs; /* the extents that no later batch needs */
	struct arena links;
};

struct stream;

MUST_CHECK struct error *stream_create(const struct stream_options *options,
				       struct stream **result);
/* The batches must be freed first. */
void stream_destroy(struct stream *stream);

/*
 * Refills `batch`, unless the records are at their end. One thread at a time may call it. A batch
 * may be refilled when the work on it is done; if the stream is ordered, that on all earlier ones
 * too.
 */
MUST_CHECK struct error *stream_next(struct stream *stream, struct batch *batch, bool *filled);
/* Scans on a little without handing anything out, unless much is waiting already. */
MUST_CHECK struct error *stream_read_ahead(struct stream *stream, bool *more);
/* Before the first batch: some more of the samples that are due. The batches bring them again. */
MUST_CHECK struct error *stream_preview(struct stream *stream, struct refs *refs, u64 *epoch,
					bool *more);
/* Some recordings can be read only in time order, whatever was asked for. */
bool stream_is_ordered(const struct stream *stream);
void stream_progress(const struct stream *stream, u64 *bytes_done, u64 *bytes_total);

/*
 * The batch's records, for which it may use `room`. NULL when memory runs out. Any thread may call
 * it, beside stream_next().
 */
const struct refs *batch_refs(const struct batch *batch, struct refs *room);
void batch_free(struct stream *stream, struct batch *batch);

/* The index of the recording that a batch's record is from. */
static inline size_t ref_recording(const struct ref *ref)
{
	return ref->extent->recording_index;
}
