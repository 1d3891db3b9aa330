#include "view/describe/event_list.h"

#include <fnmatch.h>

#include "base/escape.h"
#include "event/catalog.h"
#include "event/model_events.h"
#include "event/parse.h"
#include "view/describe/words.h"

enum { NAME_WIDTH = 50 };

static const struct kind {
	const char *label;
	const char *words[2]; /* that ask for all of it */
} kinds[CATALOG_KINDS] = {
	[CATALOG_HARDWARE] = {"Hardware event", {"hw", "hardware"}},
	[CATALOG_SOFTWARE] = {"Software event", {"sw", "software"}},
	[CATALOG_CACHE] = {"Hardware cache event", {"cache", "hwcache"}},
	[CATALOG_PMU] = {"Kernel PMU event", {"pmu", "pmus"}},
	[CATALOG_TRACEPOINT] = {"Tracepoint event", {"tracepoint", "tracepoints"}},
	[CATALOG_LIBPFM] = {"libpfm4 event", {"pfm", "libpfm"}},
};

struct lister {
	const struct event_list_options *options;
	struct output *output;
	const struct kind *kind; /* NULL for a model's events */
	size_t shown;
};

static const struct kind *kind_named(const char *word)
{
	for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
		if (strcmp(word, kind->words[0]) == 0 || strcmp(word, kind->words[1]) == 0)
			return kind;
	return NULL;
}

static bool name_matches(const char *pattern, const char *name)
{
	if (!name)
		return false;
	return strpbrk(pattern, "*?[") ? fnmatch(pattern, name, FNM_CASEFOLD) == 0
				       : strcasestr(name, pattern) != NULL;
}

/* Without an entry: whether any of the present kind may be. */
static bool is_wanted(const struct lister *lister, const struct catalog_entry *entry)
{
	for (size_t i = 0; i < lister->options->pattern_count; i++) {
		const char *pattern = lister->options->patterns[i];
		const struct kind *kind = lister->kind ? kind_named(pattern) : NULL;

		if (kind ? kind == lister->kind
			 : !entry || name_matches(pattern, entry->name) ||
				    name_matches(pattern, entry->alias))
			return true;
	}
	return !lister->options->pattern_count;
}

static void print_details(struct text *text, size_t start, const struct kind *kind,
			  const struct catalog_entry *entry)
{
	if (entry->alias) {
		text_put(text, " OR ");
		text_escaped_string(text, entry->alias);
	}
	text_align(text, start, -NAME_WIDTH);
	if (kind)
		text_printf(text, " [%s]",
			    entry->is_template ? "Raw event descriptor" : kind->label);
	if (entry->detail) {
		text_char(text, ' ');
		text_escaped_string(text, entry->detail);
	}
}

static struct error *print_entry(void *context, const struct catalog_entry *entry)
{
	struct lister *lister = context;
	struct text *text = &lister->output->text;
	bool names_only = lister->options->names_only;

	if (!is_wanted(lister, entry) || (names_only && entry->is_template))
		return NULL;
	lister->shown++;
	text_put(text, names_only ? "" : "  ");

	size_t start = text->length;

	text_escaped_string(text, entry->name);
	if (!names_only)
		print_details(text, start, lister->kind, entry);
	text_char(text, '\n');
	return output_drain(lister->output);
}

static struct error *print_machine(struct lister *lister, struct notes *notes)
{
	for (enum catalog_kind kind = 0; kind < CATALOG_KINDS; kind++) {
		lister->kind = &kinds[kind];

		struct error *error =
			is_wanted(lister, NULL) ? catalog_each(kind, print_entry, lister) : NULL;

		if (error && (error->kind == ERROR_PIPE_CLOSED || error->kind == ERROR_NO_MEMORY))
			return error;
		if (error)
			notes_add(notes, "%ss are left out: %s", kinds[kind].label, error->message);
		error_free(error);
	}
	return NULL;
}

static struct error *print_model(struct lister *lister, struct text *name, struct text *code)
{
	for (struct model_walk walk = {lister->options->model}; model_walk_next(&walk);) {
		name->length = code->length = 0;
		text_add(name, walk.event.name.data, walk.event.name.size);
		text_add(name, walk.event.mask.data, walk.event.mask.size);
		text_raw_code(code, walk.event.config, walk.event.config1);

		struct catalog_entry entry = {text_string(name), .detail = text_string(code)};

		TRY_ALLOC(!name->failed && !code->failed);
		TRY(print_entry(lister, &entry));
	}
	return NULL;
}

struct error *event_list_print(const struct event_list_options *options, struct output *output,
			       struct notes *notes)
{
	struct lister lister = {options, output};
	struct text name = {0}, code = {0};
	struct error *error =
		options->model ? print_model(&lister, &name, &code) : print_machine(&lister, notes);

	text_free(&name);
	text_free(&code);
	if (!error && !lister.shown)
		notes_add(notes, "no event matches");
	return error;
}

void cpu_models_print(struct text *text)
{
	for (const struct cpu_model *model = cpu_models; model->name; model++)
		text_printf(text, "  %-24s %s\n", model->name, model->description);
}

void text_raw_code(struct text *text, u64 config, u64 config1)
{
	text_address(text, config);
	if (config1)
		text_printf(text, "/0x%" PRIx64, config1);
}

static void print_choice(struct text *text, const struct event_choices *choices,
			 const struct event_choice *choice)
{
	static const struct recording no_recording;
	const struct event_choice *leader = &choices->items[choice->leader];

	text_escaped_string(text, choice->name);
	text_put(text, ": ");
	text_attr(text, &no_recording, &(struct event){choice->attr, choice->name}, ": ");
	if (leader != choice) {
		text_put(text, ", leader: ");
		text_escaped_string(text, leader->name);
	}
	if (choice->cpus) {
		text_put(text, ", cpus: ");
		text_escaped_string(text, choice->cpus);
	}
	text_char(text, '\n');
}

struct error *event_attrs_print(const char *events, struct output *output)
{
	struct event_choices choices = {0};
	struct error *error = event_choices_parse(&choices, events);

	VECTOR_EACH(&choices, choice)
		print_choice(&output->text, &choices, choice);
	event_choices_free(&choices);
	return error;
}
