/* Which events of different recordings add up: the n-th of a name in each. */
#pragma once

#include "profile/profile.h"

struct joined_event {
	const struct name *word, *title; /* see event_word() and event_title() */
	const struct event *event;	 /* the latest recording's */
	size_t index;
	size_t earlier_namesakes; /* in the same recording */
};

/* A zeroed one is empty. */
struct joined_events {
	VECTOR_MEMBERS(struct joined_event); /* in the order of the profile's events */
	struct table by_event;
};

/* `events` must be freed even after an error. */
MUST_CHECK struct error *joined_events_make(struct joined_events *events,
					    const struct profile *profile, struct names *names);
void joined_events_free(struct joined_events *events);

static inline const struct joined_event *joined_event_of(const struct joined_events *events,
							 const struct event *event)
{
	return table_get(&events->by_event, (uintptr_t)event);
}
