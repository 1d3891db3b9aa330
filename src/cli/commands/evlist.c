#include "cli/command.h"
#include "cli/inputs.h"
#include "view/describe/describe.h"

struct arguments {
	struct common_arguments common;
	struct evlist_options view;
};

#define AT(member) offsetof(struct arguments, view.member)

static struct error *view(struct recording *recording, const void *context, struct output *output)
{
	const struct arguments *arguments = context;

	return evlist_print(recording, &arguments->view, output);
}

static struct error *run(void *arguments, struct console *console)
{
	return inputs_view_each(arguments, console, view, JOIN_UNDER_HEADINGS);
}

static const struct option_spec options[] = {
	{"verbose", 'v', OPTION_FLAG, AT(verbose), .help = "show each event's whole attribute"},
	{"freq", 'F', OPTION_FLAG, AT(frequency), .help = "show the sampling rate"},
	{"group", 'g', OPTION_FLAG, AT(groups), .help = "show each group on one line"},
	{0},
};

static const struct option_group group = {"Output", options};

static const struct refused_flag refused[] = {{"trace-fields"}, {0}};

static const struct example examples[] = {
	{"", "the events in perf.data"},
	{"-v board.data", "exactly what the kernel was asked for"},
	{0},
};

const struct command evlist_command = {
	.name = "evlist",
	.operands = "[FILE]...",
	.summary = "List the recorded events",
	.syntax = {OPTION_GROUPS(&group, &input_group, &general_group), refused},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.run = run,
};
