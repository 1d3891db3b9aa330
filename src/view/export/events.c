#include "view/export/events.h"

#include "event/generic.h"
#include "profile/joined_events.h"

static bool is_of_one_core_kind(const char *name)
{
	static const char *const pmus[] = {"cpu_core/", "cpu_atom/", "cpu_lowpower/", "armv7_",
					   "armv8_",	"armv9_",    "apple_"};

	for (size_t i = 0; i < COUNT_OF(pmus); i++)
		if (bytes_start_with(bytes_of(name), pmus[i]))
			return true;
	return false;
}

/* A raw code means something else on each kind of core. */
static bool is_raw_code(const char *terms)
{
	size_t length = strcspn(terms, "=,:/");

	return terms[length] == '=' ||
	       (*terms == 'r' && 1 + strspn(terms + 1, "0123456789abcdefx") == length);
}

/* "cpu_atom/cycles/P" and "cpu_core/cycles:P/" are both "cycles:P". */
static const char *name_on_any_core(struct arena *arena, const char *name)
{
	const char *first = strchr(name, '/'), *last = strrchr(name, '/');

	if (first == last || !is_of_one_core_kind(name) || is_raw_code(first + 1))
		return name;
	return arena_printf(arena, "%.*s%s%s", (int)(last - first - 1), first + 1,
			    last[1] && last[1] != ':' ? ":" : "", last + 1);
}

static bool has_name(const void *event, const void *name)
{
	return strcmp(((const struct export_event *)event)->name, name) == 0;
}

static bool add_event(struct export_events *events, const struct event *recorded, const char *name)
{
	u64 hash = hash_bytes(name, strlen(name));
	struct export_event *event = table_find(&events->by_name, hash, has_name, name);

	if (!event) {
		const struct export_event made = {name, events->all.count,
						  generic_is_clock(&recorded->attr)};

		event = arena_copy(&events->arena, &made, sizeof(made));
		if (!event || !VECTOR_PUSH(&events->all, event) ||
		    !table_add(&events->by_name, hash, event))
			return false;
	}
	return table_set(&events->by_event, (uintptr_t)recorded, event);
}

/* An event that one recording has twice would count double. The second is "NAME#2". */
static const char *distinct_name(struct arena *arena, const struct joined_event *joined,
				 bool joins_cores)
{
	const char *name = joined->word->raw;

	if (joins_cores)
		name = name_on_any_core(arena, name);
	return name && joined->earlier_namesakes
		       ? arena_printf(arena, "%s#%zu", name, joined->earlier_namesakes + 1)
		       : name;
}

static struct error *gather(struct export_events *events, const struct profile *profile,
			    struct names *names, bool joins_cores)
{
	struct joined_events joined = {0};
	struct error *error = joined_events_make(&joined, profile, names);

	for (size_t i = 0; !error && i < profile->events.count; i++) {
		const struct event *event = profile->events.items[i].event;
		const char *name =
			distinct_name(&events->arena, joined_event_of(&joined, event), joins_cores);

		if (!name || !add_event(events, event, name))
			error = error_no_memory();
	}
	joined_events_free(&joined);
	for (size_t i = 0; !error && i < profile->tallies.count; i++) {
		const struct tally *tally = profile->tallies.items[i];

		add_weight(&events_find(events, tally->event)->weight, tally->weight);
	}
	return error;
}

/*
 * As "cycles" is for "cycles:P", "sched_switch" for "sched:sched_switch", and "cpu_atom/cycles/"
 * for "cpu_atom/cycles/P" and "cpu_atom/cycles:P/".
 */
static bool is_short_for(const char *wanted, const char *name)
{
	const char *colon = strchr(name, ':');
	size_t length = strlen(wanted) - bytes_end_with(bytes_of(wanted), "/");

	return (colon && strcmp(colon + 1, wanted) == 0) ||
	       (strncmp(name, wanted, length) == 0 && strchr(":/", name[length]));
}

static const struct export_event *find_wanted(const struct export_events *events,
					      const char *wanted)
{
	const struct export_event *found = NULL;
	size_t count = 0;

	VECTOR_EACH(&events->all, event) {
		if (has_name(*event, wanted))
			return *event;
		if (is_short_for(wanted, (*event)->name)) {
			found = *event;
			count++;
		}
	}
	return count == 1 ? found : NULL;
}

static const struct export_event *first_sampled(const struct export_events *events)
{
	static const struct export_event none = {"none"};

	VECTOR_EACH(&events->all, event)
		if ((*event)->weight.samples)
			return *event;
	return events->all.count ? events->all.items[0] : &none;
}

static void list_others(const struct export_events *events, bool only_sampled, struct text *list)
{
	VECTOR_EACH(&events->all, event)
		if (*event != events->chosen && (!only_sampled || (*event)->weight.samples))
			text_printf(list, "%s%s", list->length ? ", " : "", (*event)->name);
}

static void drop_others(const struct export_events *events, struct profile *profile)
{
	size_t samples = 0, tallies = 0;

	VECTOR_EACH(&profile->samples, sample)
		if (events_find(events, sample->tally->event) == events->chosen)
			profile->samples.items[samples++] = *sample;
	VECTOR_EACH(&profile->tallies, tally) {
		if (events_find(events, (*tally)->event) == events->chosen) {
			(*tally)->index = (u32)tallies;
			profile->tallies.items[tallies++] = *tally;
		}
	}
	profile->samples.count = samples;
	profile->tallies.count = tallies;
}

struct error *events_choose(struct export_events *events, struct profile *profile,
			    struct names *names, const char *wanted, bool many, struct notes *notes)
{
	struct error *error = NULL;
	struct text others = {0};

	/* The one event that is taken must not lack the time spent on the other kind of core. */
	TRY(gather(events, profile, names, wanted ? !is_of_one_core_kind(wanted) : !many));
	if (wanted || !many) {
		events->chosen = wanted ? find_wanted(events, wanted) : first_sampled(events);
		list_others(events, events->chosen, &others);
	}
	if (others.failed) {
		error = error_no_memory();
	} else if (wanted && !events->chosen) {
		error = error_new(ERROR_USAGE, "--event needs one of %s; not '%s'",
				  text_string(&others), wanted);
	} else if (events->chosen && others.length) {
		notes_add(notes, "exported %s, and not %s%s", events->chosen->name,
			  text_string(&others), wanted ? "" : "; choose with --event");
		drop_others(events, profile);
	}
	if (!error && !profile->tallies.count)
		notes_add(notes, "there are no samples to export");
	text_free(&others);
	return error;
}

void events_free(struct export_events *events)
{
	VECTOR_FREE(&events->all);
	table_free(&events->by_event);
	table_free(&events->by_name);
	arena_free(&events->arena);
}
