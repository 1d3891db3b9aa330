/* Finds a recording's events by the ids of their counters. A zeroed index is ready. */
#pragma once

#include "base/table.h"
#include "format/recording.h"

struct event_index {
	struct table by_id;
	size_t event_count; /* how many of the recording's events are in it */
};

/* Takes in the events that have been added since the last call, as a pipe does. */
MUST_CHECK struct error *event_index_update(struct event_index *index,
					    const struct recording *recording);
void event_index_free(struct event_index *index);

/* NULL for an unknown id, and for 0, which all counters have that were never opened. */
static inline struct event *event_index_find(const struct event_index *index, u64 id)
{
	return id ? table_get(&index->by_id, id) : NULL;
}
