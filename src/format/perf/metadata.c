/* The records that describe a recording: all that a pipe has for a header, and simpleperf's. */
#include "format/describe/features.h"
#include "format/perf/private.h"

static struct error *take_attr(struct perf_reader *reader, struct cursor body)
{
	struct cursor head = body;

	cursor_skip(&head, 4);

	u32 size = cursor_u32(&head);
	struct bytes attr = cursor_bytes(&body, size ? size : ATTR_FIRST_SIZE);

	if (attr.size < ATTR_FIRST_SIZE)
		return error_new(ERROR_DAMAGED, "an event's description cannot have %u bytes",
				 size);
	return events_add(reader, attr, cursor_words(&body, cursor_left(&body) / 8));
}

static struct error *take_event_update(struct perf_reader *reader, struct cursor body)
{
	struct arena *arena = &reader->base.recording->arena;
	u64 what = cursor_u64(&body), id = cursor_u64(&body);
	struct event *event = (struct event *)layout_event_by_id(reader->layout, id);

	if (!event || body.overrun)
		return NULL;
	if (what == UPDATE_SCALE) {
		u64 bits = cursor_u64(&body);

		memcpy(&event->scale, &bits, sizeof(event->scale));
	} else if (what == UPDATE_UNIT || (what == UPDATE_NAME && reader->in_prologue)) {
		const char *text =
			arena_string(arena, cursor_padded_text(&body, cursor_left(&body)));

		TRY_ALLOC(text);
		*(what == UPDATE_UNIT ? &event->unit : &event->name) = text;
	}
	return NULL;
}

static struct error *take_event_ids(struct perf_reader *reader, struct cursor body)
{
	const struct recording *recording = reader->base.recording;

	for (size_t left = cursor_count(&body, cursor_u64(&body), 16); left; left--) {
		u64 index = cursor_u64(&body), id = cursor_u64(&body);

		if (index < recording->events.count)
			TRY(events_add_id(reader, recording->events.items[index], id));
	}
	return NULL;
}

static struct error *keep(struct perf_reader *reader, struct bytes bytes, struct bytes *kept)
{
	/* Other threads may be looking at the description by now. */
	if (!reader->in_prologue)
		return NULL;
	kept->data = arena_copy(&reader->base.recording->arena, bytes.data, bytes.size);
	kept->size = bytes.size;
	TRY_ALLOC(kept->data);
	return NULL;
}

struct error *metadata_keep_feature(struct perf_reader *reader, u64 feature, struct bytes section)
{
	return feature < FEATURE_LIMIT
		       ? keep(reader, section, &reader->base.recording->features[feature])
		       : NULL;
}

static struct error *take_feature(struct perf_reader *reader, struct cursor body)
{
	u64 feature = cursor_u64(&body);

	/* An empty one past the last feature only marks the end of the list. */
	if (!cursor_left(&body) && feature > FEATURE_STAT)
		return NULL;
	return metadata_keep_feature(reader, feature, cursor_bytes(&body, cursor_left(&body)));
}

/* simpleperf cuts a record that is too long for a header's size into several. */
static struct error *take_joined(struct perf_reader *reader)
{
	struct text joined = reader->split_record;
	struct bytes record = {(const u8 *)joined.data, joined.length};
	struct error *error = joined.failed ? error_no_memory() : NULL;

	reader->split_record = (struct text){0};
	if (!error && record.size >= PERF_HEADER_SIZE) {
		u32 type = record_type(record.data, reader->base.recording->big_endian);

		if (type != SIMPLEPERF_SPLIT)
			error = metadata_take(reader, type, record);
	}
	text_free(&joined);
	return error;
}

/*
 * ChromeOS once sent each feature as a record of type 66 + its number, and upstream has since
 * given those types to others. Its first ones are exactly one string, which upstream's never are.
 */
bool metadata_is_chromeos_feature(struct perf_reader *reader, u32 type, struct bytes record)
{
	struct cursor body = record_body(record, reader->base.recording->big_endian);

	if (type < PERF_ID_INDEX || type > PERF_FEATURE)
		return false;
	if (type <= PERF_AUXTRACE_ERROR && reader->base.recording->form == FORM_PIPE) {
		u32 length = cursor_u32(&body);

		reader->chromeos_features |=
			length && length % 64 == 0 && length == cursor_left(&body);
	}
	return reader->chromeos_features;
}

struct error *metadata_take(struct perf_reader *reader, u32 type, struct bytes record)
{
	struct recording *recording = reader->base.recording;
	struct cursor body = record_body(record, recording->big_endian);

	switch (type) {
	case PERF_ATTR:
		return recording->form == FORM_PIPE ? take_attr(reader, body) : NULL;
	case PERF_EVENT_TYPE:
		return reader->in_prologue ? events_keep_type_name(reader, body) : NULL;
	case PERF_EVENT_UPDATE:
		return take_event_update(reader, body);
	case PERF_FEATURE:
		return take_feature(reader, body);
	case PERF_TRACING_DATA:
	case SIMPLEPERF_TRACING_DATA:
		return metadata_keep_feature(reader, FEATURE_TRACING_DATA,
					     cursor_bytes(&body, cursor_u32(&body)));
	case SIMPLEPERF_KERNEL_SYMBOL:
		return keep(reader, cursor_bytes(&body, cursor_u32(&body)),
			    &recording->embedded_kallsyms);
	case SIMPLEPERF_EVENT_ID:
		return take_event_ids(reader, body);
	case SIMPLEPERF_SPLIT:
		if (reader->in_prologue)
			text_add(&reader->split_record, body.at, cursor_left(&body));
		return NULL;
	case SIMPLEPERF_SPLIT_END:
		return take_joined(reader);
	default:
		return NULL;
	}
}

struct error *metadata_end_prologue(struct perf_reader *reader)
{
	struct recording *recording = reader->base.recording;

	if (!reader->in_prologue)
		return NULL;
	reader->in_prologue = false;
	for (unsigned feature = 0; feature < FEATURE_LIMIT; feature++)
		if (recording->features[feature].data)
			TRY(reader_tolerate(&reader->base, features_apply(recording, feature)));

	/* The features may have brought ids. */
	reader->new_ids.count = 0;
	VECTOR_EACH(&recording->events, event)
		VECTOR_EACH(&(*event)->ids, id)
			TRY_ALLOC(VECTOR_PUSH(&reader->new_ids, (struct event_id){*id, *event}));
	reader->layout_stale = true;
	VECTOR_EACH(&recording->events, event)
		TRY(event_complete(reader, *event));
	return NULL;
}
