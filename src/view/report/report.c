/* Settles the options, reads the profile and deals its tallies out to one sheet for each event. */
#include "profile/joined_events.h"
#include "unwind/stack.h"
#include "view/report/model.h"

#define DEFAULT_THRESHOLD 0.5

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

static struct sheet *sheet_of(const struct report *report, const struct joined_events *events,
			      const struct event *event)
{
	return report->sheets.items[joined_event_of(events, event)->index];
}

static struct error *deal(struct report *report, struct joined_events *events)
{
	TRY(joined_events_make(events, report->profile, report->session->names));
	VECTOR_EACH(events, joined) {
		struct sheet *sheet = ARENA_NEW(&report->arena, struct sheet);

		TRY_ALLOC(sheet && VECTOR_PUSH(&report->sheets, sheet));
		sheet->event = joined->word;
		sheet->title = joined->title;
	}
	VECTOR_EACH(&report->profile->events, total) {
		struct sheet *sheet = sheet_of(report, events, total->event);

		sheet->has_stacks |= event_has_stacks(total->event);
		add_weight(&sheet->all, total->all);
	}
	VECTOR_EACH(&report->profile->tallies, tally) {
		struct sheet *sheet = sheet_of(report, events, (*tally)->event);

		TRY_ALLOC(VECTOR_PUSH(&sheet->tallies, *tally));
	}
	return NULL;
}

static struct error *make_sheets(struct report *report)
{
	struct joined_events events = {0};
	struct error *error = deal(report, &events);

	joined_events_free(&events);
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
