/* The sections that name and group the events: EVENT_DESC and GROUP_DESC. */
#include "format/describe/event_index.h"
#include "format/describe/section.h"

static struct event *described_event(const struct recording *recording,
				     const struct event_index *index, const struct words *ids,
				     size_t position)
{
	struct event *event = ids->count ? event_index_find(index, words_at(ids, 0)) : NULL;

	if (!event && position < recording->events.count)
		return recording->events.items[position];
	return event;
}

static struct error *describe_event(struct recording *recording, struct event *event,
				    struct bytes name, const struct words *ids)
{
	if (name.size) {
		const char *copy = arena_string(&recording->arena, name);

		TRY_ALLOC(copy);
		event->name = copy;
	}
	if (event->ids.count)
		return NULL;
	for (size_t i = 0; i < ids->count; i++)
		TRY_ALLOC(VECTOR_PUSH(&event->ids, words_at(ids, i)));
	return NULL;
}

static struct error *describe_events(struct recording *recording, const struct event_index *index,
				     struct cursor *cursor)
{
	u32 count = cursor_u32(cursor);
	u32 attr_size = cursor_u32(cursor);

	for (u32 position = 0; position < count; position++) {
		cursor_skip(cursor, attr_size);
		u32 id_count = cursor_u32(cursor);
		struct bytes name = section_string(cursor);
		struct words ids = cursor_words(cursor, id_count);

		if (cursor->overrun)
			break;
		struct event *event = described_event(recording, index, &ids, position);

		if (event)
			TRY(describe_event(recording, event, name, &ids));
	}
	return NULL;
}

struct error *apply_event_names(struct recording *recording, struct cursor *cursor)
{
	struct event_index index = {0};
	struct error *error = event_index_update(&index, recording);

	if (!error)
		error = describe_events(recording, &index, cursor);
	event_index_free(&index);
	return error;
}

static struct error *form_group(struct recording *recording, struct bytes name, size_t first,
				size_t count)
{
	struct event **members = recording->events.items + first;

	for (size_t i = 0; i < count; i++)
		members[i]->leader = members[0];
	if (name.size && !bytes_equal(name, bytes_of(UNNAMED_GROUP)))
		TRY_ALLOC(members[0]->group_name = arena_string(&recording->arena, name));
	return NULL;
}

struct error *apply_groups(struct recording *recording, struct cursor *cursor)
{
	size_t count = section_count(cursor, SECTION_STRING_SIZE + 8);
	u64 first_free = 0;

	/* The pipes of Linux 4.14 describe their groups before they have any events. */
	if (!recording->events.count)
		return NULL;
	for (size_t group = 1; group <= count; group++) {
		struct bytes name = section_string(cursor);
		u64 first = cursor_u32(cursor);
		u64 members = cursor_u32(cursor);

		if (cursor->overrun)
			break;
		if (!members || first < first_free || first + members > recording->events.count)
			return error_new(
				ERROR_DAMAGED,
				"group %zu of the GROUP_DESC section does not fit the events",
				group);
		TRY(form_group(recording, name, (size_t)first, (size_t)members));
		first_free = first + members;
	}
	return NULL;
}
