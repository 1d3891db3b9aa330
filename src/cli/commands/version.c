#include "anyperf.h"
#include "cli/command.h"

static struct error *run(void *context, struct console *console)
{
	const struct common_arguments *arguments = context;

	if (arguments->operands.count)
		return error_new(ERROR_USAGE, "version takes no arguments");
	text_printf(&console->output.text, "anyperf version %s\n", anyperf_version());
	return NULL;
}

static const struct refused_flag refused[] = {{"build-options"}, {0}};

static const struct example examples[] = {
	{"", "the same as anyperf --version"},
	{0},
};

const struct command version_command = {
	.name = "version",
	.summary = "Print anyperf's version",
	.syntax = {OPTION_GROUPS(&general_group), refused},
	.examples = examples,
	.arguments_size = sizeof(struct common_arguments),
	.run = run,
};
