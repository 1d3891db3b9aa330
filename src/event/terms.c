#include "event/terms.h"

#include "base/cursor.h"
#include "base/scan.h"
#include "event/generic.h"
#include "event/nearest.h"

struct term {
	const char *name;
	const char *value; /* may be NULL */
};

struct terms {
	struct term *items;
	size_t count;
};

static char *trimmed(struct arena *arena, const char *start, size_t length)
{
	while (length && start[length - 1] == ' ')
		length--;
	return arena_copy(arena, start, length);
}

static struct error *scan_value(struct arena *arena, const char **at, const char **value)
{
	scan_blanks(at);

	bool quoted = scan_char(at, '\'');
	size_t length = strcspn(*at, quoted ? "'" : ",");

	TRY_ALLOC(*value = trimmed(arena, *at, length));
	*at += length;
	if (quoted && !scan_char(at, '\''))
		return error_new(ERROR_USAGE, "a quote is not closed");
	return NULL;
}

static struct error *split_terms(struct arena *arena, const char *at, struct terms *terms)
{
	*terms = (struct terms){arena_array(arena, strlen(at) / 2 + 1, sizeof(struct term))};
	TRY_ALLOC(terms->items);
	for (scan_blanks(&at); *at; scan_blanks(&at)) {
		size_t length = strcspn(at, "=,");

		if (!length)
			return error_new(ERROR_USAGE, "a term has no name");

		struct term *term = &terms->items[terms->count++];

		TRY_ALLOC(term->name = trimmed(arena, at, length));
		at += length;
		if (scan_char(&at, '='))
			TRY(scan_value(arena, &at, &term->value));
		if (!scan_char(&at, ',') && *at)
			return error_new(ERROR_USAGE, "a comma is missing before '%s'", at);
	}
	return NULL;
}

static struct error *unknown_term(struct arena *arena, const struct pmu *pmu, const char *name)
{
	static const char *const common[] = {"name", "period", "freq", "config"};
	static const char *const refused[] = {
		"call-graph", "stack-size", "max-stack",       "branch_type",  "time",
		"inherit",    "no-inherit", "overwrite",       "no-overwrite", "percore",
		"aux-output", "aux-action", "aux-sample-size", "metric-id",    "nr",
	};
	struct nearest nearest = {name};
	struct folder_names formats = {0}, aliases = {0};

	for (size_t i = 0; i < COUNT_OF(refused); i++)
		if (strcmp(name, refused[i]) == 0)
			return error_new(ERROR_USAGE, "perf's term '%s' is not implemented", name);
	if (pmu) {
		TRY(pseudo_file_list(arena, pmu->path, "format", "*", &formats));
		TRY(pmu_alias_names(arena, pmu, &aliases));
	}
	for (size_t i = 0; i < formats.count; i++)
		nearest_offer(&nearest, formats.items[i]);
	for (size_t i = 0; i < aliases.count; i++)
		nearest_offer(&nearest, aliases.items[i]);
	for (size_t i = 0; i < COUNT_OF(common); i++)
		nearest_offer(&nearest, common[i]);
	return nearest_error(&nearest, "term",
			     pmu ? "'anyperf list pmu' shows the terms of each PMU"
				 : "this event takes name, period and freq");
}

static struct error *read_format(struct arena *arena, const struct pmu *pmu, const char *name,
				 const char **format)
{
	const char *file = arena_printf(arena, "format/%s", name);

	*format = NULL;
	TRY_ALLOC(file);
	return pmu ? pseudo_file_read(arena, pmu->path, file, format) : NULL;
}

static struct error *set_rate(struct attr *attr, const struct term *term, u64 value)
{
	if (!term->value || !value)
		return error_new(ERROR_USAGE, "'%s' needs a number above 0", term->name);
	attr->sample_period = value;
	attr_set(attr, ATTR_FREQ, strcmp(term->name, "freq") == 0);
	return NULL;
}

static struct error *apply_term(struct arena *arena, const struct pmu *pmu, const struct term *term,
				struct event_choice *choice)
{
	u64 *config = attr_config_named(&choice->attr, bytes_of(term->name));
	bool is_rate = strcmp(term->name, "period") == 0 || strcmp(term->name, "freq") == 0;
	const char *format;
	u64 value = 1;

	if (strcmp(term->name, "name") == 0) {
		choice->name = term->value;
		return term->value && *term->value ? NULL
						   : error_new(ERROR_USAGE, "'name' needs a value");
	}
	TRY(read_format(arena, pmu, term->name, &format));
	if (!format && !config && !is_rate)
		return unknown_term(arena, pmu, term->name);
	if (term->value && !whole_number(term->value, &value))
		return error_new(ERROR_USAGE, "'%s' needs a number, not '%s'", term->name,
				 term->value);
	if (is_rate)
		return set_rate(&choice->attr, term, value);
	if (config) {
		*config = value;
		return NULL;
	}

	struct error *error = pmu_format_apply(format, value, &choice->attr);

	return error ? error_prefix(error, "term '%s'", term->name) : NULL;
}

static bool has_term(const struct terms *terms, const char *name)
{
	for (size_t i = 0; i < terms->count; i++)
		if (terms->items[i].name && strcmp(terms->items[i].name, name) == 0)
			return true;
	return false;
}

static struct error *apply_alias(struct arena *arena, const struct pmu *pmu,
				 const struct pmu_alias *alias, const struct terms *typed,
				 struct event_choice *choice)
{
	struct terms terms;

	choice->unit = alias->unit;
	choice->scale = alias->scale;
	TRY(split_terms(arena, alias->terms, &terms));
	for (const struct term *term = terms.items; term < terms.items + terms.count; term++) {
		if (!term->value || strcmp(term->value, "?") != 0)
			TRY(apply_term(arena, pmu, term, choice));
		else if (!has_term(typed, term->name))
			return error_new(ERROR_USAGE, "it needs a value for '%s'", term->name);
	}
	return NULL;
}

/* A term that is a whole event: an alias, rNNN or, on a core, a generic name. */
static struct error *apply_event(struct arena *arena, const struct pmu *pmu,
				 const struct terms *typed, const char *name,
				 struct event_choice *choice, bool *found)
{
	struct pmu_alias alias;
	struct attr named = {0};
	const char *format;

	*found = false;
	TRY(read_format(arena, pmu, name, &format));
	if (format)
		return NULL;
	TRY(pmu_find_alias(arena, pmu, name, &alias));
	*found = true;
	if (alias.terms)
		return apply_alias(arena, pmu, &alias, typed, choice);
	if (name[0] == 'r' && whole_hex_number(name + 1, &named.config)) {
		choice->attr.config = named.config;
		return NULL;
	}
	*found = pmu->is_core && generic_find(name, &named) && named.type != EVENT_SOFTWARE;
	if (*found) {
		choice->attr.type = named.type;
		choice->attr.config = named.config | (u64)choice->core << 32;
	}
	return NULL;
}

struct error *terms_apply(struct arena *arena, const struct pmu *pmu, const char *text,
			  struct event_choice *choice)
{
	const char *event = NULL;
	struct terms terms;

	TRY(split_terms(arena, text, &terms));

	struct term *end = terms.items + terms.count;

	/* The event goes first, so that other terms override its own wherever they stand. */
	for (struct term *term = terms.items; pmu && term < end; term++) {
		bool found = false;

		if (!term->value)
			TRY(apply_event(arena, pmu, &terms, term->name, choice, &found));
		if (found && event)
			return error_new(ERROR_USAGE, "'%s' and '%s' are two events", event,
					 term->name);
		if (found) {
			event = term->name;
			term->name = NULL;
		}
	}
	/* The PMU's bits have no meaning in the number of a generic event. */
	if (pmu && choice->attr.type != pmu->type)
		pmu = NULL;
	for (const struct term *term = terms.items; term < end; term++)
		if (term->name)
			TRY(apply_term(arena, pmu, term, choice));
	return NULL;
}
