/* From the events that a user types to the kernel's attributes, for `record`, `stat` and `list`. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"
#include "event/attr.h"

/* A pattern, or a hybrid machine's several kinds of core, makes several of one typed event. */
struct event_choice {
	const char *name; /* as typed; of a pattern, what it matched */
	struct attr attr; /* what is counted, with the modifiers, and a period if one was given */

	size_t leader;		/* the index of its group's first event; its own if in no group */
	const char *group_name; /* of a leader; may be NULL */
	const char *filter;	/* for the kernel; may be NULL */
	const char *tracepoint; /* "system/event", as under tracefs; NULL for other events */
	const char *cpus;	/* such as "0-7", if its PMU counts only there; may be NULL */
	const char *unit;	/* may be NULL */
	double scale;		/* from counts to that unit; 0: none */
	u32 core;		/* on a hybrid machine, the type of its core's PMU; otherwise 0 */

	bool has_levels;    /* the user chose among u, k and h */
	bool most_precise;  /* :P */
	bool reads_group;   /* :S */
	bool group_is_weak; /* :W */
};

/* A zeroed list is empty. */
struct event_choices {
	VECTOR_MEMBERS(struct event_choice);
	size_t last_added; /* the index of the first event of the latest text */
	struct arena arena;
};

/* Adds the events of one -e. A mistake gives ERROR_USAGE, with the nearest names. */
MUST_CHECK struct error *event_choices_parse(struct event_choices *choices, const char *text);
/* --filter, which applies to the events of the -e before it. */
MUST_CHECK struct error *event_choices_filter(struct event_choices *choices, const char *filter);
/* Both of these for each pair of `words`: "event" or "filter", and its text. */
MUST_CHECK struct error *event_choices_from_words(struct event_choices *choices,
						  const char *const *words, size_t count);
void event_choices_free(struct event_choices *choices);
