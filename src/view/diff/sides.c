#include "view/diff/sides.h"

#include "event/generic.h"
#include "format/describe/raw_events.h"
#include "unwind/stack.h"

struct sorter {
	struct sides *sides;
	VECTOR(struct shared_event *) candidates;
	struct table by_kind, by_event;
	struct text text;
};

/* Equal for events that count the same thing, whatever they are called and however sampled. */
static void put_kind(struct text *text, const struct event_total *total)
{
	const struct recording *recording = total->source->recording;
	const struct attr *attr = &total->event->attr;
	struct cache_event cache;

	if (attr->type == EVENT_TRACEPOINT) {
		text_put(text, total->event->name);
		return;
	}
	text_printf(text, "%d%d ", attr_has(attr, ATTR_EXCLUDE_USER),
		    attr_has(attr, ATTR_EXCLUDE_KERNEL));
	if (generic_is_clock(attr)) {
		text_put(text, "time");
	} else if (generic_event(attr) || generic_cache_event(attr, &cache)) {
		text_printf(text, "%" PRIu32 " %" PRIu64, attr->type, generic_config(attr));
	} else if (!event_decoded_names(text, recording, total->event, "|")) {
		/* A raw code means something else on another processor. */
		const char *processor = recording->host.cpu_description;

		text_printf(text, "%s %" PRIu64 " %s", total->event->name, attr->config,
			    processor ? processor : "");
	}
}

static const struct name *take_name(struct sorter *sorter)
{
	struct bytes bytes = text_bytes(&sorter->text);

	sorter->text.length = 0;
	return sorter->text.failed ? NULL : names_intern(sorter->sides->session->names, bytes);
}

static struct error *add_candidate(struct sorter *sorter, const struct event_total *total,
				   const struct name *kind)
{
	struct sides *sides = sorter->sides;
	struct shared_event *event = ARENA_NEW(&sides->arena, struct shared_event);

	TRY_ALLOC(event);
	event_word(&sorter->text, total->source->recording, total->event);
	event->name = take_name(sorter);
	event->is_time = generic_is_clock(&total->event->attr);
	event->has_stacks = true;
	event->first = total;
	event->all = arena_array(&sides->arena, sides->session->source_count, sizeof(*event->all));
	TRY_ALLOC(event->name && event->all && VECTOR_PUSH(&sorter->candidates, event) &&
		  table_set(&sorter->by_kind, (uintptr_t)kind, event));
	return NULL;
}

/* An event that was recorded twice counts once. Hybrid cores and ftrace's instances add up. */
static bool repeats(const struct attr *earlier, const struct attr *attr)
{
	return attr->type != EVENT_TRACEPOINT && generic_pmu(earlier) == generic_pmu(attr);
}

static struct error *sort_event(struct sorter *sorter, const struct event_total *total)
{
	put_kind(&sorter->text, total);

	const struct name *kind = take_name(sorter);

	TRY_ALLOC(kind);
	if (!table_get(&sorter->by_kind, (uintptr_t)kind))
		TRY(add_candidate(sorter, total, kind));

	struct shared_event *event = table_get(&sorter->by_kind, (uintptr_t)kind);

	if (!event->latest || event->latest->source != total->source)
		event->sources++;
	else if (repeats(&event->latest->event->attr, &total->event->attr))
		return NULL;
	event->latest = total;
	event->has_stacks &= event_has_stacks(total->event);
	add_weight(&event->all[total->source->index], total->all);
	TRY_ALLOC(table_set(&sorter->by_event, (uintptr_t)total->event, event));
	return NULL;
}

static bool has_samples(const struct sides *sides, const struct shared_event *event)
{
	for (size_t i = 0; i < sides->session->source_count; i++)
		if (event->all[i].samples)
			return true;
	return false;
}

static struct error *refuse(struct sorter *sorter)
{
	struct text *text = &sorter->text;

	VECTOR_EACH(&sorter->candidates, event)
		if (has_samples(sorter->sides, *event))
			text_printf(text, "%s'%s' in %s", text->length ? ", " : "",
				    (*event)->name->raw, (*event)->first->source->file->raw);
	if (!text->length)
		return error_new(ERROR_FAILED, "there are no samples to compare");
	return error_new(ERROR_FAILED, "unlike events cannot be compared: %s", text_string(text));
}

static struct error *choose_events(struct sorter *sorter, struct notes *notes)
{
	struct sides *sides = sorter->sides;
	size_t needed = sides->session->source_count;

	VECTOR_EACH(&sorter->candidates, event)
		if ((*event)->sources == needed && has_samples(sides, *event))
			TRY_ALLOC(VECTOR_PUSH(&sides->events, *event));
	if (!sides->events.count)
		return refuse(sorter);
	VECTOR_EACH(&sorter->candidates, event)
		if ((*event)->sources < needed && has_samples(sides, *event))
			notes_add(notes, "'%s' is left out: not every recording has it",
				  (*event)->name->raw);
	return NULL;
}

static struct error *sort_tallies(struct sorter *sorter, struct notes *notes)
{
	struct sides *sides = sorter->sides;

	VECTOR_EACH(&sides->profile->events, total)
		TRY(sort_event(sorter, total));
	TRY(choose_events(sorter, notes));
	VECTOR_EACH(&sides->profile->tallies, item) {
		const struct tally *tally = *item;
		struct shared_event *event = table_get(&sorter->by_event, (uintptr_t)tally->event);
		enum side side = side_of(sides, tally->source);

		if (!event || event->sources < sides->session->source_count)
			continue;
		TRY_ALLOC(VECTOR_PUSH(&event->tallies[side], tally));
		for (u32 i = 0; i < tally->depth; i++)
			TRY_ALLOC(
				matcher_note_side(&sides->matcher, tally->stack[i], side == AFTER));
	}
	/* A guard with a misspelt filter must not pass. */
	VECTOR_EACH(&sides->events, event)
		if ((*event)->tallies[BEFORE].count || (*event)->tallies[AFTER].count)
			return NULL;
	return error_new(ERROR_FAILED, "no sample of either side passes the filters");
}

struct error *sides_read(struct sides *sides, struct session *session, size_t runs_before,
			 struct profile_options options, struct notes *notes)
{
	sides->session = session;
	sides->runs[BEFORE] = runs_before;
	sides->runs[AFTER] = session->source_count - runs_before;
	sides->matcher.names = session->names;
	options.ordered = true;
	TRY(profile_build(session, &options, &sides->profile));

	struct sorter sorter = {sides};
	struct error *error = sort_tallies(&sorter, notes);

	VECTOR_FREE(&sorter.candidates);
	table_free(&sorter.by_kind);
	table_free(&sorter.by_event);
	text_free(&sorter.text);
	return error;
}

void sides_free(struct sides *sides)
{
	VECTOR_EACH(&sides->events, event) {
		VECTOR_FREE(&(*event)->tallies[BEFORE]);
		VECTOR_FREE(&(*event)->tallies[AFTER]);
	}
	VECTOR_FREE(&sides->events);
	matcher_free(&sides->matcher);
	profile_destroy(sides->profile);
	arena_free(&sides->arena);
}
