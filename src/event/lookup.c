#include "event/lookup.h"

#include <linux/hw_breakpoint.h>
#include <string.h>

#include "base/scan.h"
#include "event/generic.h"
#include "event/nearest.h"
#include "event/pfm.h"
#include "event/terms.h"
#include "event/tracefs.h"

struct lookup {
	struct event_choices *choices;
	struct arena *arena;
	const struct pmus *pmus;
	struct typed_event typed;
	size_t first; /* in `choices` */
	/* The name up to its first colon, and what follows that. */
	const char *head, *tail;
};

static bool found_any(const struct lookup *lookup)
{
	return lookup->choices->count > lookup->first;
}

static const char *cut_at_colon(struct arena *arena, const char *text, const char **rest)
{
	size_t length = strcspn(text, ":");

	*rest = text + length + (text[length] == ':');
	return arena_copy(arena, text, length);
}

static struct error *about_event(const struct lookup *lookup, struct error *error)
{
	return error ? error_prefix(error, "event '%s'", lookup->typed.whole) : NULL;
}

static struct error *adjust(struct lookup *lookup, struct event_choice *choice,
			    const struct pmu *pmu, const char *terms, const char *modifiers)
{
	if (terms)
		TRY(terms_apply(lookup->arena, pmu, terms, choice));
	TRY(modifiers_apply(modifiers, choice));
	return modifiers_apply(lookup->typed.modifiers, choice);
}

/* `modifiers` are those that were part of the name. */
static struct error *add(struct lookup *lookup, struct event_choice choice, const struct pmu *pmu,
			 const char *terms, const char *modifiers)
{
	TRY_ALLOC(choice.name);
	TRY(about_event(lookup, adjust(lookup, &choice, pmu, terms, modifiers)));
	choice.leader = lookup->choices->count;
	TRY_ALLOC(VECTOR_PUSH(lookup->choices, choice));
	return NULL;
}

static struct error *add_as_typed(struct lookup *lookup, struct event_choice choice,
				  const char *modifiers)
{
	choice.name = lookup->typed.whole;
	return add(lookup, choice, NULL, lookup->typed.terms, modifiers);
}

/* One of several PMUs gets a name that says which. */
static struct error *add_on_pmu(struct lookup *lookup, const struct pmu *pmu, const char *terms,
				const char *modifiers, bool several)
{
	struct event_choice choice = {
		.name = several ? arena_printf(lookup->arena, "%s/%s/%s%s", pmu->name, terms,
					       modifiers, lookup->typed.modifiers)
				: lookup->typed.whole,
		.attr.type = pmu->type,
		.cpus = pmu->cpus,
		.core = pmu->is_core && lookup->pmus->hybrid ? pmu->type : 0,
	};

	return add(lookup, choice, pmu, terms, modifiers);
}

/* The bare name as the first of the terms. */
static const char *name_and_terms(struct lookup *lookup)
{
	const char *terms = lookup->typed.terms;

	return terms && *terms ? arena_printf(lookup->arena, "%s,%s", lookup->head, terms)
			       : lookup->head;
}

static struct error *find_pmu(struct lookup *lookup)
{
	const struct pmus *pmus = lookup->pmus;
	size_t count = 0;

	for (size_t i = 0; lookup->typed.terms && i < pmus->count; i++)
		count += pmu_matches(&pmus->items[i], lookup->typed.name);
	for (size_t i = 0; count && i < pmus->count; i++)
		if (pmu_matches(&pmus->items[i], lookup->typed.name))
			TRY(add_on_pmu(lookup, &pmus->items[i], lookup->typed.terms, "",
				       count > 1));
	return NULL;
}

static struct error *find_generic(struct lookup *lookup)
{
	struct event_choice choice = {.attr.type = EVENT_RAW};
	const char *name = lookup->head;

	if (!generic_find(name, &choice.attr) &&
	    !(name[0] == 'r' && whole_hex_number(name + 1, &choice.attr.config)))
		return NULL;
	if (choice.attr.type == EVENT_SOFTWARE || !lookup->pmus->hybrid)
		return add_as_typed(lookup, choice, lookup->tail);

	const char *terms = name_and_terms(lookup);

	TRY_ALLOC(terms);
	for (size_t i = 0; i < lookup->pmus->count; i++)
		if (lookup->pmus->items[i].is_core)
			TRY(add_on_pmu(lookup, &lookup->pmus->items[i], terms, lookup->tail, true));
	return NULL;
}

static struct error *find_alias(struct lookup *lookup)
{
	const struct pmus *pmus = lookup->pmus;
	const char *terms = name_and_terms(lookup);
	bool *has_it = arena_array(lookup->arena, pmus->count + 1, sizeof(*has_it));
	size_t count = 0;

	TRY_ALLOC(terms && has_it);
	/* Otherwise it is one of libpfm4's names, some of which differ only in letter case. */
	if (*lookup->tail && !are_modifiers(lookup->tail))
		return NULL;
	for (size_t i = 0; i < pmus->count; i++) {
		struct pmu_alias alias;

		TRY(pmu_find_alias(lookup->arena, &pmus->items[i], lookup->head, &alias));
		has_it[i] = alias.terms;
		count += has_it[i];
	}
	for (size_t i = 0; i < pmus->count; i++)
		if (has_it[i])
			TRY(add_on_pmu(lookup, &pmus->items[i], terms, lookup->tail, count > 1));
	return NULL;
}

/* ADDRESS[/LENGTH], and the letters of the accesses. */
static struct error *set_breakpoint(struct attr *attr, char *place, const char *accesses)
{
	char *length = strchr(place, '/');

	if (length)
		*length++ = '\0';
	if (!whole_number(place, &attr->config1))
		return error_new(ERROR_USAGE, "'%s' is not an address", place);
	attr->bp_type = (strchr(accesses, 'r') ? HW_BREAKPOINT_R : 0) |
			(strchr(accesses, 'w') ? HW_BREAKPOINT_W : 0) |
			(strchr(accesses, 'x') ? HW_BREAKPOINT_X : 0);
	if (attr->bp_type > HW_BREAKPOINT_X)
		return error_new(ERROR_USAGE, "a breakpoint is for data (r, w) or for code (x)");
	attr->config2 = attr->bp_type == HW_BREAKPOINT_X ? sizeof(long) : HW_BREAKPOINT_LEN_4;
	if (length && (!whole_number(length, &attr->config2) || !attr->config2))
		return error_new(ERROR_USAGE, "'%s' is not a length", length);
	return NULL;
}

static struct error *find_breakpoint(struct lookup *lookup)
{
	if (strcmp(lookup->head, "mem") != 0 || *lookup->tail < '0' || *lookup->tail > '9')
		return NULL;

	struct event_choice choice = {.attr = {.type = EVENT_BREAKPOINT, .sample_period = 1}};
	const char *rest, *modifiers;
	char *place = (char *)cut_at_colon(lookup->arena, lookup->tail, &rest);
	const char *accesses = cut_at_colon(lookup->arena, rest, &modifiers);

	TRY_ALLOC(place && accesses);
	if (!*accesses || accesses[strspn(accesses, "rwx")]) {
		accesses = "rw";
		modifiers = rest;
	}
	TRY(about_event(lookup, set_breakpoint(&choice.attr, place, accesses)));
	return add_as_typed(lookup, choice, modifiers);
}

static struct error *add_tracepoint(void *context, const char *system, const char *event, u64 id)
{
	struct lookup *lookup = context;
	const char *colon = strchrnul(lookup->tail, ':');
	/* What was typed after the two patterns. */
	const char *ending = lookup->typed.whole + strlen(lookup->typed.name) - strlen(colon);
	struct event_choice choice = {
		.name = arena_printf(lookup->arena, "%s:%s%s", system, event, ending),
		.attr = {.type = EVENT_TRACEPOINT, .config = id},
		.tracepoint = arena_printf(lookup->arena, "%s/%s", system, event),
	};

	TRY_ALLOC(choice.tracepoint);
	return add(lookup, choice, NULL, lookup->typed.terms, colon + (*colon == ':'));
}

static struct error *find_tracepoints(struct lookup *lookup)
{
	const char *modifiers, *events = cut_at_colon(lookup->arena, lookup->tail, &modifiers);

	TRY_ALLOC(events);
	return *events ? tracefs_each(lookup->arena, lookup->head, events, add_tracepoint, lookup)
		       : NULL;
}

/* libpfm4 has modifiers of its own. Those of perf that it refuses, such as :pp, may come last. */
static struct error *find_in_libpfm(struct lookup *lookup)
{
	const char *name = lookup->typed.name, *colon = strrchr(name, ':'), *modifiers = "";
	struct event_choice choice = {0};
	bool found;
	struct error *error = pfm_encode(name, &choice, &found);

	if (error && colon && are_modifiers(colon + 1)) {
		error_free(error);
		modifiers = colon + 1;
		TRY_ALLOC(name = arena_copy(lookup->arena, name, (size_t)(colon - name)));
		error = pfm_encode(name, &choice, &found);
	}
	TRY(about_event(lookup, error));
	for (size_t i = 0; found && i < lookup->pmus->count; i++)
		if (lookup->pmus->items[i].type == choice.attr.type)
			choice.cpus = lookup->pmus->items[i].cpus;
	return found ? add_as_typed(lookup, choice, modifiers) : NULL;
}

static struct error *offer(void *nearest, const struct catalog_entry *entry)
{
	if (!entry->is_template)
		nearest_offer(nearest, entry->name);
	if (entry->alias)
		nearest_offer(nearest, entry->alias);
	return NULL;
}

/* Either error may be NULL. They explain the failure if no name is near. */
static struct error *unknown_event(struct lookup *lookup, const struct error *of_tracefs,
				   const struct error *of_libpfm)
{
	const char *name = lookup->typed.name, *colon = strrchr(name, ':');

	if (colon && are_modifiers(colon + 1))
		TRY_ALLOC(name = arena_copy(lookup->arena, name, (size_t)(colon - name)));

	struct nearest nearest = {name};

	for (size_t i = 0; lookup->typed.terms && i < lookup->pmus->count; i++)
		nearest_offer(&nearest, lookup->pmus->items[i].name);
	for (enum catalog_kind kind = 0; kind < CATALOG_KINDS; kind++)
		error_free(catalog_each(kind, offer, &nearest));
	if (of_libpfm && of_libpfm->kind == ERROR_USAGE &&
	    (!nearest.count || !nearest.distance || strchr(name, '=')))
		return error_new(ERROR_USAGE, "%s", of_libpfm->message);
	if (of_tracefs && !nearest.count && strchr(name, ':'))
		return error_new(ERROR_FAILED, "cannot look up the tracepoint '%s': %s", name,
				 of_tracefs->message);
	if (of_libpfm && !nearest.count)
		return error_new(ERROR_USAGE, "unknown %s", of_libpfm->message);
	return nearest_error(&nearest, lookup->typed.terms ? "PMU or event" : "event",
			     "'anyperf list' shows this machine's events");
}

struct error *event_look_up(struct event_choices *choices, const struct pmus *pmus,
			    const struct typed_event *typed)
{
	static struct error *(*const finders[])(struct lookup *) = {find_pmu, find_generic,
								    find_breakpoint, find_alias};
	struct lookup lookup = {choices, &choices->arena, pmus, *typed, choices->count};

	TRY_ALLOC(lookup.head = cut_at_colon(lookup.arena, typed->name, &lookup.tail));
	for (size_t i = 0; i < COUNT_OF(finders) && !found_any(&lookup); i++)
		TRY(finders[i](&lookup));
	if (found_any(&lookup))
		return NULL;

	/* One who may not read tracefs can still use libpfm4's names, which have the same form. */
	struct error *of_tracefs = find_tracepoints(&lookup);

	if (found_any(&lookup) || (of_tracefs && of_tracefs->kind == ERROR_USAGE))
		return of_tracefs;

	struct error *of_libpfm = find_in_libpfm(&lookup);
	struct error *error =
		found_any(&lookup) ? NULL : unknown_event(&lookup, of_tracefs, of_libpfm);

	error_free(of_libpfm);
	error_free(of_tracefs);
	return error;
}
