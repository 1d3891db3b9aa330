#include "cli/usage.h"

static struct error *run(void *context, struct console *console)
{
	const struct strings *words = &((struct common_arguments *)context)->operands;
	const struct command *command;

	if (words->count) {
		TRY(command_find(words->items[0], words->count > 1 ? words->items[1] : NULL,
				 &command));
		usage_of_command(&console->output.text, command);
	} else {
		usage_overview(&console->output.text, commands, featured_commands);
	}
	return console_begin_output(console);
}

static const struct example examples[] = {
	{"report", "the options of one command, with examples"},
	{0},
};

const struct command help_command = {
	.name = "help",
	.operands = "[COMMAND]",
	.summary = "List the commands, or explain one",
	.syntax = {OPTION_GROUPS(&general_group)},
	.examples = examples,
	.arguments_size = sizeof(struct common_arguments),
	.run = run,
};
