#include "files/doctor.h"
#include "cli/command.h"
#include "cli/inputs.h"

struct arguments {
	struct common_arguments common;
	bool json, all;
};

static struct error *view(struct session *session, const void *context, struct console *console)
{
	const struct arguments *arguments = context;

	TRY(doctor_print(session, arguments->json, arguments->all, &console->output.text));
	return console_begin_output(console);
}

static struct error *run(void *context, struct console *console)
{
	struct arguments *arguments = context;

	arguments->common.search.keeps_evidence = true;
	arguments->common.inlining = INLINES_HIDDEN;
	return inputs_view_together(&arguments->common, console, view);
}

static const struct option_spec options[] = {
	{"verbose", 'v', OPTION_FLAG, offsetof(struct arguments, all),
	 .help = "say where each file was found, also if all is well with it"},
	{"json", 0, OPTION_FLAG, offsetof(struct arguments, json), .help = "print JSON"},
	{0},
};

static const struct option_group group = {"Output", options};

static const struct example examples[] = {
	{"board.data", "why are there no names?"},
	{"run.data --strict", "fail unless every file is at hand"},
	{0},
};

const struct command doctor_command = {
	.name = "doctor",
	.operands = "[FILE]...",
	.summary = "Check the binaries that a recording needs, and say what would mend each",
	.syntax = {OPTION_GROUPS(&group, &input_group, &search_group, &general_group)},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.run = run,
};
