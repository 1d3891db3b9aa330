/* Settles the options, reads the profile and deals its tallies out to one sheet for each event. */
#include "format/describe/raw_events.h"
#include "unwind/stack.h"
#include "view/report/model.h"
#include "view/report/share.h"

#define DEFAULT_THRESHOLD 0.5

/* The sheets of all events with one name. A file's nth such event gets the nth sheet. */
struct namesakes {
	VECTOR(struct sheet *) sheets;
	const struct source *source;
	size_t taken; /* by that source */
};

struct dealer {
	struct report *report;
	struct table namesakes_by_name, sheets_by_event;
};

bool report_is_call_graph(const char *words)
{
	struct error *error = graph_style_parse(&(struct graph_style){0}, words);
	bool valid = !error;

	error_free(error);
	return valid;
}

static struct error *parse_options(struct report *report, struct graph_style *style)
{
	const struct report_options *options = &report->options;

	if (options->separator && (!options->separator[0] || strchr(options->separator, '.')))
		return error_new(ERROR_USAGE, "the field separator cannot be empty or hold a '.'");
	*style = (struct graph_style){
		.order = options->inverted ? ORDER_CALLER : ORDER_UNSET,
		.threshold =
			options->percent_limit > 0 ? options->percent_limit : DEFAULT_THRESHOLD,
	};
	if (options->call_graph)
		TRY(graph_style_parse(style, options->call_graph));
	else if (options->json && !options->inverted)
		style->form = GRAPH_NONE;
	return keys_parse(&report->keys, options->sort, report->session);
}

static const struct name *intern_name(const struct report *report, const struct event_total *total,
				      event_namer *namer)
{
	struct text text = {0};

	namer(&text, total->source->recording, total->event);

	const struct name *name =
		text.failed ? NULL : names_intern(report->session->names, text_bytes(&text));

	text_free(&text);
	return name;
}

static struct error *add_event(struct dealer *dealer, const struct event_total *total)
{
	struct report *report = dealer->report;
	const struct name *name = intern_name(report, total, event_word);

	TRY_ALLOC(name);

	struct namesakes *namesakes = table_get(&dealer->namesakes_by_name, (uintptr_t)name);

	if (!namesakes) {
		TRY_ALLOC(namesakes = ARENA_NEW(&report->arena, struct namesakes));
		TRY_ALLOC(table_set(&dealer->namesakes_by_name, (uintptr_t)name, namesakes));
	}
	if (namesakes->source != total->source)
		namesakes->taken = 0;
	namesakes->source = total->source;
	if (namesakes->taken == namesakes->sheets.count) {
		struct sheet *fresh = ARENA_NEW(&report->arena, struct sheet);

		TRY_ALLOC(fresh && VECTOR_PUSH(&report->sheets, fresh) &&
			  VECTOR_PUSH(&namesakes->sheets, fresh));
	}

	struct sheet *sheet = namesakes->sheets.items[namesakes->taken++];

	sheet->event = name;
	TRY_ALLOC(sheet->title = intern_name(report, total, event_title));
	sheet->has_stacks |= event_has_stacks(total->event);
	share_add(&sheet->all, total->all);
	TRY_ALLOC(table_set(&dealer->sheets_by_event, (uintptr_t)total->event, sheet));
	return NULL;
}

static struct error *deal(struct dealer *dealer, const struct profile *profile)
{
	VECTOR_EACH(&profile->events, total)
		TRY(add_event(dealer, total));
	VECTOR_EACH(&profile->tallies, tally) {
		struct sheet *sheet =
			table_get(&dealer->sheets_by_event, (uintptr_t)(*tally)->event);

		TRY_ALLOC(VECTOR_PUSH(&sheet->tallies, *tally));
	}
	return NULL;
}

static struct error *make_sheets(struct report *report)
{
	struct dealer dealer = {report};
	struct error *error = deal(&dealer, report->profile);
	struct namesakes *namesakes;

	TABLE_EACH(&dealer.namesakes_by_name, namesakes)
		VECTOR_FREE(&namesakes->sheets);
	table_free(&dealer.namesakes_by_name);
	table_free(&dealer.sheets_by_event);
	return error;
}

static struct row_rules rules_for(const struct report *report, const struct sheet *sheet,
				  struct graph_style style)
{
	const struct report_options *options = &report->options;
	bool children = sheet->has_stacks && options->children != CHILDREN_OFF;

	if (!sheet->has_stacks)
		style.form = GRAPH_NONE;
	if (style.order == ORDER_UNSET)
		style.order = children ? ORDER_CALLER : ORDER_CALLEE;
	return (struct row_rules){
		.keys = &report->keys,
		.tasks = &report->tasks,
		.hierarchy = options->hierarchy,
		.children = children,
		.percent_limit = options->percent_limit,
		.graph = style,
	};
}

static struct error *fill(struct report *report, struct session *session)
{
	struct graph_style style = {0};

	TRY(parse_options(report, &style));

	struct profile_options needs = keys_needs(&report->keys);

	needs.stacks = style.form != GRAPH_NONE || report->options.children != CHILDREN_OFF;
	needs.max_stack = report->options.max_stack;
	if (report->options.browsing)
		needs.by_comm = needs.by_pid = needs.by_tid = needs.by_address = true;
	TRY(profile_build(session, &needs, &report->profile));
	TRY(keys_check(&report->keys, session));
	for (size_t i = 0; i < session->source_count; i++)
		report->lost_samples = add_saturating(
			report->lost_samples, session->sources[i].recording->totals.lost_samples);
	if (needs.by_tid)
		TRY(task_names_choose(&report->tasks, report->profile));
	TRY(make_sheets(report));
	VECTOR_EACH(&report->sheets, sheet) {
		(*sheet)->rules = rules_for(report, *sheet, style);
		if (!report->options.browsing)
			TRY(sheet_make_rows(*sheet));
	}
	return NULL;
}

struct error *report_create(struct session *session, const struct report_options *options,
			    struct report **result)
{
	struct report *report = calloc(1, sizeof(*report));

	TRY_ALLOC(report);
	report->session = session;
	report->options = *options;

	struct error *error = fill(report, session);

	if (error)
		report_destroy(report);
	else
		*result = report;
	return error;
}

void report_destroy(struct report *report)
{
	if (!report)
		return;
	graph_free(&report->graph);
	VECTOR_EACH(&report->sheets, sheet)
		sheet_free(*sheet);
	VECTOR_FREE(&report->sheets);
	task_names_free(&report->tasks);
	profile_destroy(report->profile);
	arena_free(&report->arena);
	free(report);
}

struct error *report_build_graph(struct report *report, const struct sheet *sheet,
				 const struct row *row)
{
	report->graph.style = sheet->rules.graph;
	return graph_build(&report->graph, &row->trails, sheet->all.period);
}

bool report_is_empty(const struct report *report)
{
	return !report->profile->tallies.count;
}

struct error *report_print(struct report *report, struct output *output)
{
	return report->options.json ? report_print_json(report, output)
				    : report_print_text(report, output);
}
