/* A recording's records in file order, on the caller's thread. */
#include "format/reader.h"

struct visitor {
	u32 kinds;
	record_visitor *visit;
	struct error *(*release)(void *context);
	void *context;
	struct refs refs;
};

static struct error *visit_extent(struct visitor *visitor, const struct extent *extent)
{
	visitor->refs.count = 0;
	TRY_ALLOC(!visitor->kinds ||
		  extent->reader->ops->list(extent, visitor->kinds, &visitor->refs));
	VECTOR_EACH(&visitor->refs, ref) {
		struct record record;

		if (ref_decode(ref, &record) && visitor->kinds & BIT(record.kind))
			TRY(visitor->visit(visitor->context, &record));
	}
	return visitor->release ? visitor->release(visitor->context) : NULL;
}

static struct error *visit_all(struct visitor *visitor, struct reader *reader)
{
	for (;;) {
		VECTOR_EACH(&reader->extents, extent) {
			TRY(visit_extent(visitor, extent));
			extent_release(extent);
		}
		reader->extents.count = 0;
		reader_drop_changes(reader);
		if (reader->horizon == ORDER_END)
			return NULL;
		TRY(reader_scan(reader));
	}
}

struct error *recording_lend_records(struct recording *recording, u32 kinds, record_visitor *visit,
				     struct error *(*release)(void *context), void *context)
{
	struct visitor visitor = {kinds, visit, release, context};

	recording->reader->needs_links = false;

	struct error *error = visit_all(&visitor, recording->reader);

	VECTOR_FREE(&visitor.refs);
	return error;
}

struct error *recording_each_record(struct recording *recording, u32 kinds, record_visitor *visit,
				    void *context)
{
	return recording_lend_records(recording, kinds, visit, NULL, context);
}

struct error *recording_time_span(const struct recording *recording, u64 *first, u64 *last)
{
	*first = recording->first_sample_time;
	*last = recording->last_sample_time;
	if (*last || !recording->reader->input.seekable)
		return NULL;

	struct recording *copy = NULL;
	struct error *error = recording_open_again(recording, &copy);

	if (copy)
		error = recording_each_record(copy, 0, NULL, NULL);
	if (copy && !error) {
		*first = copy->totals.first_time;
		*last = copy->totals.last_time;
	}
	recording_close(copy);
	return error_forgive(error);
}
