/* Which recorded events count as one, and which of them an export takes. */
#pragma once

#include "base/table.h"
#include "profile/profile.h"

/* One event as all recordings have counted it; if it is taken alone, on all kinds of core. */
struct export_event {
	const char *name; /* not escaped */
	size_t index;
	bool is_time; /* its periods are nanoseconds */
	struct weight weight;
};

/* A zeroed one is empty. */
struct export_events {
	VECTOR(struct export_event *) all;
	const struct export_event *chosen; /* NULL if all are taken */
	struct table by_event, by_name;
	struct arena arena;
};

/*
 * Takes the `wanted` event. If that is NULL, it takes all if `many` fit, and else the first with
 * samples. The others' tallies and samples leave the profile.
 */
MUST_CHECK struct error *events_choose(struct export_events *events, struct profile *profile,
				       struct names *names, const char *wanted, bool many,
				       struct notes *notes);
void events_free(struct export_events *events);

static inline struct export_event *events_find(const struct export_events *events,
					       const struct event *event)
{
	return table_get(&events->by_event, (uintptr_t)event);
}

static inline const char *event_unit(const struct export_event *event)
{
	return event->is_time ? "nanoseconds" : "count";
}
