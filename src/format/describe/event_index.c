#include "format/describe/event_index.h"

struct error *event_index_update(struct event_index *index, const struct recording *recording)
{
	for (; index->event_count < recording->events.count; index->event_count++) {
		struct event *event = recording->events.items[index->event_count];

		VECTOR_EACH(&event->ids, id)
			TRY_ALLOC(table_set(&index->by_id, *id, event));
	}
	return NULL;
}

void event_index_free(struct event_index *index)
{
	table_free(&index->by_id);
	index->event_count = 0;
}
