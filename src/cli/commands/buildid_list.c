#include "cli/command.h"
#include "cli/inputs.h"
#include "view/describe/describe.h"

struct arguments {
	struct common_arguments common;
	struct buildid_list_options view;
};

#define AT(member) offsetof(struct arguments, view.member)

static struct error *view(struct recording *recording, const void *context, struct output *output)
{
	const struct arguments *arguments = context;

	return buildid_list_print(recording, &arguments->view, output);
}

static struct error *run(void *arguments, struct console *console)
{
	return inputs_view_each(arguments, console, view, JOIN_UNDER_HEADINGS);
}

static const struct option_spec options[] = {
	{"with-hits", 'H', OPTION_FLAG, AT(with_hits), .help = "only the files that were sampled"},
	{"kernel", 'k', OPTION_FLAG, AT(kernel), .help = "only the recorded kernel's id"},
	{0},
};

static const struct option_group group = {"Output", options};

static const struct refused_flag refused[] = {{"kernel-maps", 'm'}, {0}};

static const struct example examples[] = {
	{"-H board.data", "the files to fetch from the recording machine"},
	{0},
};

const struct command buildid_list_command = {
	.name = "buildid-list",
	.operands = "[FILE]...",
	.summary = "List the build ids of the recorded binaries",
	.syntax = {OPTION_GROUPS(&group, &input_group, &verbose_group, &general_group), refused},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.run = run,
};
