#include "profile/joined_events.h"

#include "format/describe/raw_events.h"

static const struct name *intern_name(struct names *names, const struct event_total *total,
				      event_namer *namer)
{
	struct text text = {0};

	namer(&text, total->source->recording, total->event);

	const struct name *name = text.failed ? NULL : names_intern(names, text_bytes(&text));

	text_free(&text);
	return name;
}

struct namesakes {
	VECTOR(struct joined_event *) joined;
	const struct source *source; /* the latest that has the word */
	size_t taken;		     /* by that one */
};

struct joining {
	struct joined_events *events;
	struct names *names;
	struct table by_word;
	struct arena arena;
};

static struct error *join(struct joining *joining, const struct event_total *total)
{
	struct joined_events *events = joining->events;
	const struct name *word = intern_name(joining->names, total, event_word);
	const struct name *title = intern_name(joining->names, total, event_title);
	struct namesakes *namesakes = table_get(&joining->by_word, (uintptr_t)word);

	TRY_ALLOC(word && title);
	if (!namesakes) {
		TRY_ALLOC(namesakes = ARENA_NEW(&joining->arena, struct namesakes));
		TRY_ALLOC(table_set(&joining->by_word, (uintptr_t)word, namesakes));
	}
	if (namesakes->source != total->source)
		namesakes->taken = 0;
	namesakes->source = total->source;
	if (namesakes->taken == namesakes->joined.count)
		TRY_ALLOC(VECTOR_PUSH(&namesakes->joined, &events->items[events->count++]));

	struct joined_event *joined = namesakes->joined.items[namesakes->taken];

	*joined = (struct joined_event){word, title, total->event, (size_t)(joined - events->items),
					namesakes->taken++};
	TRY_ALLOC(table_set(&events->by_event, (uintptr_t)total->event, joined));
	return NULL;
}

struct error *joined_events_make(struct joined_events *events, const struct profile *profile,
				 struct names *names)
{
	struct joining joining = {events, names};
	struct error *error = NULL;
	struct namesakes *namesakes;

	TRY_ALLOC(VECTOR_RESERVE(events, profile->events.count));
	for (size_t i = 0; !error && i < profile->events.count; i++)
		error = join(&joining, &profile->events.items[i]);
	TABLE_EACH(&joining.by_word, namesakes)
		VECTOR_FREE(&namesakes->joined);
	table_free(&joining.by_word);
	arena_free(&joining.arena);
	return error;
}

void joined_events_free(struct joined_events *events)
{
	VECTOR_FREE(events);
	table_free(&events->by_event);
}
