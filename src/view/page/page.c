/* The page of a profile: its events, and the other parts. */
#include "view/page/page.h"

#include "event/generic.h"
#include "view/page/parts.h"

/* Events of one name in different recordings are shown as one. */
struct page_events {
	VECTOR_MEMBERS(struct event_total); /* the latest of each */
	struct table by_event;
};

static struct event_total *place_for(struct page_events *events, const struct event_total *total)
{
	VECTOR_EACH(events, known)
		if (known->source != total->source &&
		    strcmp(known->event->name, total->event->name) == 0)
			return known;
	return &events->items[events->count++];
}

static struct error *join_events(const struct profile *profile, struct page_events *events)
{
	TRY_ALLOC(VECTOR_RESERVE(events, profile->events.count));
	VECTOR_EACH(&profile->events, total) {
		if (!total->all.samples)
			continue;

		struct event_total *place = place_for(events, total);

		*place = *total;
		TRY_ALLOC(table_set(&events->by_event, (uintptr_t)total->event, place));
	}
	return NULL;
}

static void write_events(const struct page_events *events, struct json *json)
{
	json_begin_array(json, "events");
	VECTOR_EACH(events, total) {
		json_begin_object(json, NULL);
		json_string(json, "name", total->event->name);
		json_string(json, "unit",
			    generic_is_clock(&total->event->attr) ? "time" : "events");
		json_end_object(json);
	}
	json_end_array(json);
}

static struct error *add_tallies(const struct profile *profile, const struct page_events *events,
				 struct page_stacks *stacks)
{
	VECTOR_EACH(&profile->tallies, tally) {
		const struct event_total *place =
			table_get(&events->by_event, (uintptr_t)(*tally)->event);

		TRY(page_stacks_add(stacks, *tally, (size_t)(place - events->items)));
	}
	return NULL;
}

struct making {
	struct profile *profile;
	struct page_events events;
	struct page_stacks stacks;
	struct text data;
};

static struct error *make(struct making *making, struct session *session,
			  const struct page_options *options)
{
	const struct profile_options needs = {
		.by_address = true,
		.stacks = true,
		.timed = true,
		.timed_threads = true,
		.max_stack = options->max_stack,
	};
	struct json json = {&making->data};

	TRY(profile_build(session, &needs, &making->profile));
	TRY(session_check_strict(session));
	TRY(join_events(making->profile, &making->events));
	TRY(add_tallies(making->profile, &making->events, &making->stacks));
	json_begin_object(&json, NULL);
	write_events(&making->events, &json);
	TRY(page_timeline_json(making->profile, &json));
	TRY(page_code_json(session, making->profile, &making->stacks.tree, &options->code, &json));
	TRY(page_stacks_json(&making->stacks, &json));
	TRY(page_doctor_json(session, making->profile, &json));
	TRY(page_description_json(session, &json));
	json_end_object(&json);
	return NULL;
}

struct error *page_write(struct session *session, const struct page_options *options,
			 const char *path)
{
	struct making making = {0};
	struct error *error = make(&making, session, options);

	page_stacks_free(&making.stacks);
	table_free(&making.events.by_event);
	VECTOR_FREE(&making.events);
	profile_destroy(making.profile);
	if (!error)
		error = page_save(&making.data, path);
	text_free(&making.data);
	return error;
}
