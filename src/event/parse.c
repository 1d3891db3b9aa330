/* The syntax of a list of events: commas, groups and slashes. */
#include "event/parse.h"

#include <ctype.h>

#include "base/cursor.h"
#include "base/scan.h"
#include "event/lookup.h"
#include "event/terms.h"

struct parser {
	struct event_choices *choices;
	struct pmus pmus;
	const char *text, *at;
};

static struct error *syntax_error(const struct parser *parser, const char *expected)
{
	if (!*parser->at)
		return error_new(ERROR_USAGE, "%s is missing at the end of '%s'", expected,
				 parser->text);
	return error_new(ERROR_USAGE, "%s is missing before '%s' in '%s'", expected, parser->at,
			 parser->text);
}

static const char *copy_since(struct parser *parser, const char *start)
{
	return arena_copy(&parser->choices->arena, start, (size_t)(parser->at - start));
}

static void skip_word(struct parser *parser)
{
	parser->at += strcspn(parser->at, ",{}/ \t\n");
}

static struct error *scan_modifiers(struct parser *parser, const char **modifiers)
{
	scan_char(&parser->at, ':');

	const char *start = parser->at;

	skip_word(parser);
	TRY_ALLOC(*modifiers = copy_since(parser, start));
	return NULL;
}

static struct error *scan_terms(struct parser *parser, const char **terms)
{
	const char *start = parser->at;

	for (bool quoted = false; *parser->at && (quoted || *parser->at != '/'); parser->at++)
		quoted ^= *parser->at == '\'';
	TRY_ALLOC(*terms = copy_since(parser, start));
	return scan_char(&parser->at, '/') ? NULL : syntax_error(parser, "a '/'");
}

static struct error *parse_event(struct parser *parser)
{
	struct typed_event typed = {.modifiers = ""};
	const char *start = parser->at;

	skip_word(parser);
	if (parser->at == start)
		return syntax_error(parser, "an event");
	/* The slash before a breakpoint's length opens no terms. */
	if (strncmp(start, "mem:", 4) == 0 && parser->at[0] == '/' && isdigit((u8)parser->at[1])) {
		parser->at++;
		skip_word(parser);
	}
	TRY_ALLOC(typed.name = copy_since(parser, start));
	if (scan_char(&parser->at, '/')) {
		TRY(scan_terms(parser, &typed.terms));
		TRY(scan_modifiers(parser, &typed.modifiers));
	}
	TRY_ALLOC(typed.whole = copy_since(parser, start));
	return event_look_up(parser->choices, &parser->pmus, &typed);
}

static bool has_core(const struct event_choice *members, size_t count, u32 core)
{
	for (size_t i = 0; i < count; i++)
		if (members[i].core == core)
			return true;
	return false;
}

/* Appends a group of the members that count on one kind of core, or with NULL of all. */
static struct error *add_group(struct event_choices *choices, const char *name,
			       const struct event_choice *members, size_t count,
			       const struct pmu *core)
{
	size_t leader = choices->count;

	for (size_t i = 0; i < count; i++) {
		struct event_choice member = members[i];

		if (core && member.core && member.core != core->type)
			continue;
		if (core)
			member.cpus = core->cpus;
		member.leader = leader;
		if (choices->count == leader)
			member.group_name = name;
		else /* The kernel takes these from a leader only. */
			member.attr.flags &= ~(BIT(ATTR_PINNED) | BIT(ATTR_EXCLUSIVE));
		TRY_ALLOC(VECTOR_PUSH(choices, member));
	}
	return NULL;
}

/* A group cannot span kinds of core, so each kind gets its own. */
static struct error *form_groups(struct parser *parser, const char *name, size_t first)
{
	struct event_choices *choices = parser->choices;
	size_t count = choices->count - first;
	const struct event_choice *members =
		arena_copy(&choices->arena, choices->items + first, count * sizeof(*members));

	TRY_ALLOC(members);
	choices->count = first;
	for (size_t i = 0; i < parser->pmus.count; i++) {
		const struct pmu *pmu = &parser->pmus.items[i];

		if (pmu->is_core && has_core(members, count, pmu->type))
			TRY(add_group(choices, name, members, count, pmu));
	}
	return choices->count == first ? add_group(choices, name, members, count, NULL) : NULL;
}

static struct error *parse_group(struct parser *parser, const char *name)
{
	struct event_choices *choices = parser->choices;
	size_t first = choices->count;
	const char *modifiers;

	do {
		scan_blanks(&parser->at);
		TRY(parse_event(parser));
		scan_blanks(&parser->at);
	} while (scan_char(&parser->at, ','));
	if (!scan_char(&parser->at, '}'))
		return syntax_error(parser, "a '}'");
	TRY(scan_modifiers(parser, &modifiers));
	for (size_t i = first; i < choices->count; i++)
		TRY(modifiers_apply(modifiers, &choices->items[i]));
	return form_groups(parser, *name ? name : NULL, first);
}

static struct error *parse_item(struct parser *parser)
{
	const char *start = parser->at;

	skip_word(parser);
	if (*parser->at != '{') {
		parser->at = start;
		return parse_event(parser);
	}

	const char *name = copy_since(parser, start);

	TRY_ALLOC(name);
	parser->at++;
	return parse_group(parser, name);
}

static struct error *parse_list(struct parser *parser)
{
	TRY(pmus_read(&parser->choices->arena, &parser->pmus));
	do {
		scan_blanks(&parser->at);
		TRY(parse_item(parser));
		scan_blanks(&parser->at);
	} while (scan_char(&parser->at, ','));
	return *parser->at ? syntax_error(parser, "a comma") : NULL;
}

struct error *event_choices_parse(struct event_choices *choices, const char *text)
{
	size_t first = choices->count;
	struct error *error = parse_list(&(struct parser){choices, .text = text, .at = text});

	if (error)
		choices->count = first;
	else
		choices->last_added = first;
	return error;
}

/* Tracepoints filter by their fields, and PMUs that trace by address. */
static bool takes_filter(const struct event_choice *choice)
{
	return choice->attr.type == EVENT_TRACEPOINT ||
	       (choice->attr.type > EVENT_BREAKPOINT && !choice->core);
}

struct error *event_choices_filter(struct event_choices *choices, const char *filter)
{
	bool applied = false;

	for (size_t i = choices->last_added; i < choices->count; i++) {
		struct event_choice *choice = &choices->items[i];

		if (!takes_filter(choice))
			continue;
		choice->filter = choice->filter ? arena_printf(&choices->arena, "(%s) && (%s)",
							       choice->filter, filter)
						: arena_string(&choices->arena, bytes_of(filter));
		TRY_ALLOC(choice->filter);
		applied = true;
	}
	return applied ? NULL
		       : error_new(ERROR_USAGE, "--filter must follow an -e with a tracepoint");
}

void event_choices_free(struct event_choices *choices)
{
	VECTOR_FREE(choices);
	arena_free(&choices->arena);
	choices->last_added = 0;
}

struct error *event_choices_from_words(struct event_choices *choices, const char *const *words,
				       size_t count)
{
	for (size_t i = 0; i < count; i += 2)
		TRY(strcmp(words[i], "filter") == 0 ? event_choices_filter(choices, words[i + 1])
						    : event_choices_parse(choices, words[i + 1]));
	return NULL;
}
