/* A recording's events, and how to tell which of them a record belongs to. */
#include "format/perf/private.h"

enum { EVENT_LIMIT = 65536, LAYOUT_LIMIT = 4096 };

struct error *events_add_id(struct perf_reader *reader, struct event *event, u64 id)
{
	TRY_ALLOC(VECTOR_PUSH(&event->ids, id));
	TRY_ALLOC(VECTOR_PUSH(&reader->new_ids, (struct event_id){id, event}));
	reader->layout_stale = true;
	return NULL;
}

struct error *event_complete(struct perf_reader *reader, struct event *event)
{
	struct recording *recording = reader->base.recording;

	if (event->attr.type == EVENT_TRACEPOINT) {
		if (recording->trace_formats)
			event->format =
				trace_formats_find(recording->trace_formats, event->attr.config);
		TRY_ALLOC(!event->format || trace_format_load_fields(event->format));
		if (!event->name)
			event->name = table_get(&reader->type_names, event->attr.config);
	}
	return event->name && *event->name ? NULL : event_make_name(recording, event, "");
}

struct error *events_add(struct perf_reader *reader, struct bytes attr, struct words ids)
{
	struct recording *recording = reader->base.recording;

	if (recording->events.count == EVENT_LIMIT)
		return error_new(ERROR_FAILED, "it describes more than %d events", EVENT_LIMIT);

	struct event *event = ARENA_NEW(&recording->arena, struct event);

	TRY_ALLOC(event && VECTOR_PUSH(&recording->events, event));
	event->index = recording->events.count - 1;
	attr_decode(&event->attr, attr, recording->big_endian);
	reader->layout_stale = true;
	if (reader->in_prologue) {
		reader->defers_chains |= attr_has(&event->attr, ATTR_DEFER_CALLCHAIN);
		reader->base.needs_links |=
			reader->defers_chains || event->attr.sample_type & SAMPLE_READ;
	}
	for (size_t i = 0; i < ids.count; i++)
		TRY(events_add_id(reader, event, words_at(&ids, i)));
	return reader->in_prologue ? NULL : event_complete(reader, event);
}

/*
 * An entry of the old list of event types. It names by `config` alone, and by what was asked for
 * rather than what was recorded, so it is trusted only for tracepoints.
 */
struct error *events_keep_type_name(struct perf_reader *reader, struct cursor entry)
{
	u64 config = cursor_u64(&entry);
	struct bytes name = cursor_padded_text(&entry, cursor_left(&entry));

	if (!name.size || table_get(&reader->type_names, config))
		return NULL;

	char *copy = arena_string(&reader->base.recording->arena, name);

	TRY_ALLOC(copy && table_set(&reader->type_names, config, copy));
	return NULL;
}

static u32 size_of_fields(u64 sample_type, u64 fields)
{
	return 8 * (u32)__builtin_popcountll(sample_type & fields);
}

static u32 time_offset(const struct event *event)
{
	u64 type = event->attr.sample_type;

	if (!(type & SAMPLE_TIME))
		return 0;
	return PERF_HEADER_SIZE + size_of_fields(type, SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID);
}

/* All events must agree on where the id is, so the first speaks for them. */
static void place_ids(struct layout *layout)
{
	u64 type = layout->first->attr.sample_type;

	if (type & SAMPLE_IDENTIFIER) {
		layout->sample_id_offset = PERF_HEADER_SIZE;
		layout->trailer_id_offset = 8;
	} else if (type & SAMPLE_ID) {
		layout->sample_id_offset =
			PERF_HEADER_SIZE +
			size_of_fields(type, SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR);
		layout->trailer_id_offset = 8 + size_of_fields(type, SAMPLE_CPU | SAMPLE_STREAM_ID);
	}
	if (!attr_has(&layout->first->attr, ATTR_SAMPLE_ID_ALL))
		layout->trailer_id_offset = 0;
}

struct error *layout_refresh(struct perf_reader *reader)
{
	const struct recording *recording = reader->base.recording;

	if (++reader->layouts_made > LAYOUT_LIMIT)
		return error_new(ERROR_FAILED, "its events change more than %d times",
				 LAYOUT_LIMIT);

	struct layout *layout = calloc(1, sizeof(*layout));

	TRY_ALLOC(layout);
	layout->older = reader->layout;
	layout->big_endian = recording->big_endian;
	reader->layout = layout;
	reader->layout_stale = false;
	if (!recording->events.count)
		return NULL;

	layout->first = recording->events.items[0];
	layout->several_events = recording->events.count > 1;
	layout->time_offset = time_offset(layout->first);
	layout->timed = layout->time_offset && attr_has(&layout->first->attr, ATTR_SAMPLE_ID_ALL);
	place_ids(layout);
	VECTOR_EACH(&recording->events, event)
		if (time_offset(*event) != layout->time_offset)
			layout->time_offset = 0;
	VECTOR_EACH(&reader->new_ids, entry)
		TRY_ALLOC(table_set(&layout->events_by_id, entry->id, (void *)entry->event));
	reader->new_ids.count = 0;
	return NULL;
}

void layout_free(struct layout *layout)
{
	while (layout) {
		struct layout *older = (struct layout *)layout->older;

		table_free(&layout->events_by_id);
		free(layout);
		layout = older;
	}
}

const struct event *layout_event_by_id(const struct layout *layout, u64 id)
{
	const struct event *event = table_get(&layout->events_by_id, id);

	for (const struct layout *older = layout->older; older && !event; older = older->older)
		event = table_get(&older->events_by_id, id);
	if (event)
		return event;
	/* What the recorder makes up has no id. */
	return id && layout->several_events ? NULL : layout->first;
}
