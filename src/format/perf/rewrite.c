#include "format/perf/rewrite.h"

#include "format/describe/features.h"
#include "format/perf/private.h"
#include "format/perf/writer.h"

struct rewriter {
	struct recording *recording;
	struct perf_writer writer;
	struct text attrs;
	VECTOR(struct written_event) events;
};

static struct error *list_events(struct rewriter *rewriter, struct written_events *result)
{
	const struct recording *recording = rewriter->recording;
	u32 size = ATTR_FIRST_SIZE;

	VECTOR_EACH(&recording->events, event)
		size = MAX(size, MIN((*event)->attr.size, (u32)ATTR_KNOWN_SIZE));
	rewriter->attrs.length = rewriter->events.count = 0;
	TRY_ALLOC(text_reserve(&rewriter->attrs, size * recording->events.count));
	VECTOR_EACH(&recording->events, each) {
		const struct event *event = *each;
		u8 *bytes = (u8 *)rewriter->attrs.data + size * event->index;
		struct attr attr = event->attr;

		attr.size = size;
		attr_encode(&attr, bytes, rewriter->writer.big_endian);
		TRY_ALLOC(VECTOR_PUSH(&rewriter->events, (struct written_event){{bytes, size},
										event->ids.items,
										event->ids.count,
										event->name}));
	}
	*result = (struct written_events){rewriter->events.items, rewriter->events.count};
	return NULL;
}

static struct error *copy_record(void *context, const struct record *record)
{
	struct rewriter *rewriter = context;

	switch (record->type) {
	case PERF_ATTR:
	case PERF_EVENT_TYPE:
	case PERF_TRACING_DATA:
	case PERF_FEATURE:
	case PERF_AUXTRACE_INFO:
	case PERF_AUXTRACE:
	case PERF_COMPRESSED:
	case PERF_COMPRESSED2:
		return NULL;
	case PERF_FINISHED_ROUND:
		if (rewriter->recording->form == FORM_DIRECTORY)
			return NULL;
		break;
	default:
		break;
	}
	text_add(&rewriter->writer.output.text, record->body.data - PERF_HEADER_SIZE,
		 record->body.size + PERF_HEADER_SIZE);
	return output_drain(&rewriter->writer.output);
}

static struct error *rewrite(struct rewriter *rewriter, struct text *names)
{
	struct recording *recording = rewriter->recording;
	struct written_events first, last;
	struct bytes features[FEATURE_LIMIT];

	TRY(list_events(rewriter, &first));
	TRY(perf_writer_begin(&rewriter->writer, first));
	TRY(perf_writer_begin_data(&rewriter->writer));
	TRY(recording_each_record(recording, ALL_RECORD_KINDS, copy_record, rewriter));
	TRY(list_events(rewriter, &last));
	perf_describe_events(names, last, rewriter->writer.big_endian);
	TRY_ALLOC(!names->failed);
	memcpy(features, recording->features, sizeof(features));
	features[FEATURE_EVENT_DESC] = (struct bytes){(const u8 *)names->data, names->length};
	features[FEATURE_AUXTRACE] = features[FEATURE_DIR_FORMAT] = features[FEATURE_COMPRESSED] =
		(struct bytes){0};
	return perf_writer_finish(&rewriter->writer, features,
				  last.count > first.count ? &last : NULL);
}

struct error *perf_data_rewrite(struct recording *recording, bool big_endian, int fd)
{
	struct rewriter rewriter = {recording, {{.fd = fd}, big_endian, recording->word_size}};
	struct text names = {0};

	if (recording->is_trace_dat || big_endian != recording->big_endian)
		return error_new(ERROR_FAILED, "%s: cannot be written as such a perf.data",
				 recording_label(recording));

	struct error *error = rewrite(&rewriter, &names);

	text_free(&names);
	text_free(&rewriter.attrs);
	VECTOR_FREE(&rewriter.events);
	perf_writer_free(&rewriter.writer);
	return error;
}
