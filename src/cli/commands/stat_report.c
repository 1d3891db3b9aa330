#include "cli/command.h"
#include "cli/inputs.h"
#include "view/stat/stat.h"

struct arguments {
	struct common_arguments common;
	struct stat_style view;
};

#define AT(member) offsetof(struct arguments, view.member)

static struct error *view(struct recording *recording, const void *context, struct output *output)
{
	const struct arguments *arguments = context;

	return stat_report_print(recording, &arguments->view, output);
}

static struct error *run(void *context, struct console *console)
{
	struct arguments *arguments = context;

	stat_style_settle(&arguments->view);
	return inputs_view_each(&arguments->common, console, view, JOIN_UNDER_HEADINGS);
}

static const struct option_spec options[] = {
	{"no-aggr", 'A', OPTION_CHOICE, AT(aggregation), NULL, "count by CPU", STAT_PER_CPU},
	{"per-thread", 0, OPTION_CHOICE, AT(aggregation), NULL, "count by thread", STAT_PER_THREAD},
	{"per-core", 0, OPTION_CHOICE, AT(aggregation), NULL, "count by core", STAT_PER_CORE},
	{"per-die", 0, OPTION_CHOICE, AT(aggregation), NULL, "count by die", STAT_PER_DIE},
	{"per-socket", 0, OPTION_CHOICE, AT(aggregation), NULL, "count by socket", STAT_PER_SOCKET},
	{"per-node", 0, OPTION_CHOICE, AT(aggregation), NULL, "count by NUMA node", STAT_PER_NODE},
	{"field-separator", 'x', OPTION_STRING, AT(separator), "TEXT",
	 "fields for programs, with TEXT between them"},
	{0},
};

static const struct option_group group = {"Output", options};

static const struct refused_flag refused[] = {{"per-cache"}, {"per-cluster"}, {0}};

static const struct example examples[] = {
	{"stat.data", "the counts, as perf stat showed them"},
	{"-A -x, stat.data", "each CPU's counts as CSV"},
	{0},
};

const struct command stat_report_command = {
	.name = "stat",
	.verb = "report",
	.operands = "[FILE]...",
	.summary = "Show the counts that 'perf stat record' saved",
	.syntax = {OPTION_GROUPS(&group, &input_group, &verbose_group, &general_group), refused},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.run = run,
};
