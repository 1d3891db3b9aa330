#include "cli/command.h"
#include "cli/inputs.h"
#include "view/describe/describe.h"

struct arguments {
	struct common_arguments common;
	bool json;
};

static struct error *view(struct recording *recording, const void *context, struct output *output)
{
	const struct arguments *arguments = context;

	return info_print(recording, arguments->json, output);
}

static struct error *run(void *context, struct console *console)
{
	struct arguments *arguments = context;

	return inputs_view_each(&arguments->common, console, view,
				arguments->json ? JOIN_AS_JSON_ARRAY : JOIN_UNDER_HEADINGS);
}

static const struct option_spec options[] = {
	{"json", 0, OPTION_FLAG, offsetof(struct arguments, json),
	 .help = "one JSON object; for several files, an array of them"},
	{0},
};

static const struct option_group group = {"Output", options};

static const struct example examples[] = {
	{"board.data", "where, when and how this was recorded"},
	{"--json *.data", "the same for programs, of many recordings"},
	{0},
};

const struct command info_command = {
	.name = "info",
	.operands = "[FILE]...",
	.summary = "Describe a recording: machine, command line, events, duration, build ids",
	.syntax = {OPTION_GROUPS(&group, &input_group, &verbose_group, &general_group)},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.run = run,
};
