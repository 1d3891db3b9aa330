#include "view/diff/diff.h"
#include "cli/command.h"
#include "cli/inputs.h"
#include "view/page/page.h"

#define BETWEEN_SIDES "vs"

struct arguments {
	struct common_arguments common;
	struct diff_options view;
	bool json;
	double fail_above; /* negative: never */
};

#define AT(member) offsetof(struct arguments, member)

static void check_growth(const struct diff *diff, double percent, struct console *console)
{
	VECTOR_EACH(&diff->comparisons, comparison) {
		if (!comparison_grew(comparison, percent))
			continue;
		notes_add(&console->notes, "'%s' grew by more than %g%%",
			  comparison->event->name->raw, percent);
		console->passed_status = STATUS_GREW;
	}
}

static struct error *show(struct diff *diff, const struct arguments *arguments,
			  struct console *console)
{
	if (arguments->common.output)
		return page_write_diff(diff, arguments->common.output);
	TRY(console_begin_output(console));
	return (arguments->json ? diff_print_json : diff_print_text)(diff, &console->output);
}

static struct error *view(struct session *session, const void *context, struct console *console)
{
	const struct arguments *arguments = context;
	struct diff *diff;

	TRY(diff_create(session, &arguments->view, &console->notes, &diff));
	if (arguments->fail_above >= 0)
		check_growth(diff, arguments->fail_above, console);

	struct error *error = show(diff, arguments, console);

	diff_destroy(diff);
	return error;
}

/* Leaves only the recordings in `paths`, and counts those before. */
static struct error *split_sides(struct strings *paths, size_t *before)
{
	size_t at = 0;

	while (at < paths->count && strcmp(paths->items[at], BETWEEN_SIDES) != 0)
		at++;
	if (at && at + 1 < paths->count) {
		*before = at;
		for (paths->count--; at < paths->count; at++)
			paths->items[at] = paths->items[at + 1];
		return NULL;
	}
	if (at < paths->count || paths->count > SIDES)
		return error_new(ERROR_USAGE, "give two recordings, or the runs of each side as "
					      "BEFORE... " BETWEEN_SIDES " AFTER...");
	*before = 1;
	if (paths->count == SIDES)
		return NULL;

	const char *after = paths->count ? paths->items[0] : "perf.data";

	paths->count = 0;
	TRY_ALLOC(VECTOR_PUSH(paths, "perf.data.old") && VECTOR_PUSH(paths, after));
	return NULL;
}

static struct error *run(void *context, struct console *console)
{
	struct arguments *arguments = context;

	if (arguments->fail_above >= 0 && (arguments->view.share || arguments->view.children))
		return error_new(ERROR_USAGE,
				 "--fail-above judges the total; leave out --share and --children");
	if (arguments->json && arguments->common.output)
		return error_new(ERROR_USAGE, "-o writes a web page; redirect --json instead");
	TRY(split_sides(&arguments->common.operands, &arguments->view.runs_before));
	arguments->view.max_stack = arguments->common.max_stack;
	arguments->view.stacks = arguments->common.reads_twice = arguments->common.output;

	struct error *error = inputs_view_together(&arguments->common, console, view);

	/* A failure outranks the verdict. */
	if (error && error->kind != ERROR_PIPE_CLOSED)
		console->passed_status = STATUS_DONE;
	return error;
}

static const struct option_spec options[] = {
	{"share", 0, OPTION_FLAG, AT(view.share),
	 .help = "compare shares of each run, as perf does"},
	{"children", 0, OPTION_FLAG, AT(view.children), .help = "count a function's callees too"},
	{"percent-limit", 0, OPTION_PERCENT, AT(view.percent_limit), "PERCENT",
	 "hide unmarked functions below this share (default: 0.5)"},
	{"run-variation", 0, OPTION_PERCENT, AT(view.run_variation), "PERCENT",
	 "how much like runs differ at least, besides sampling (default: 3)"},
	{"fail-above", 0, OPTION_PERCENT, AT(fail_above), "PERCENT",
	 "exit with 4 if the total grew by more, and not by chance"},
	{"json", 0, OPTION_FLAG, AT(json), .help = "print JSON"},
	{"output", 'o', OPTION_STRING, AT(common.output), "PAGE",
	 "write a differential flame graph, as one HTML file"},
	{0},
};

static const struct option_spec input[] = {FORCE_OPTION, {0}};

static const struct option_group group = {"Comparing", options}, force_group = {"Input", input};

/* clang-format off */
static const struct refused_flag refused[] = {
	{"baseline-only", 'b'}, {"compute", 'c'}, {"cycles-hist"}, {"dump-raw-trace", 'D'},
	{"field-separator", 't'}, {"formula", 'F'}, {"modules", 'm'}, {"order"}, {"percentage"},
	{"period", 'p'}, {"quiet", 'q'}, {"sort", 's'}, {"stream"},
	{0},
};
/* clang-format on */

static const struct example examples[] = {
	{"old.data new.data", "what became slower or faster"},
	{"old*.data vs new*.data", "several runs of each, whose scatter is then measured"},
	{"old.data new.data --fail-above 5%", "a check for continuous integration"},
	{0},
};

static const struct arguments defaults = {
	.view = {.run_variation = 3, .percent_limit = 0.5},
	.fail_above = -1,
};

const struct command diff_command = {
	.name = "diff",
	.operands = "[BEFORE AFTER | BEFORE... " BETWEEN_SIDES " AFTER...]",
	.summary = "Compare recordings, and mark what changed by more than the noise",
	.description =
		"Figures are time or events per run. The default is perf.data.old perf.data.",
	.syntax = {OPTION_GROUPS(&group, &force_group, &verbose_group, &filter_group, &search_group,
				 &names_group, &general_group),
		   refused},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.defaults = &defaults,
	.run = run,
};
