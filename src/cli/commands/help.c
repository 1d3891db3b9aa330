#include "cli/completion.h"
#include "cli/manual.h"
#include "cli/usage.h"

struct arguments {
	struct common_arguments common;
	const char *format;
};

static void put_names(struct text *text)
{
	for (const struct command *const *command = commands; *command; command++) {
		usage_name(text, *command, " ");
		text_char(text, '\n');
	}
}

static struct error *put_help(struct text *text, const char *format, const struct command *command)
{
	if (!format && command)
		usage_of_command(text, command);
	else if (!format)
		usage_overview(text, commands, featured_commands);
	else if (strcmp(format, "man") == 0)
		manual_page(text, command);
	else if (strcmp(format, "bash") == 0)
		completion_for_bash(text);
	else if (strcmp(format, "zsh") == 0)
		completion_for_zsh(text);
	else if (strcmp(format, "names") == 0)
		put_names(text);
	else
		return error_new(ERROR_USAGE, "--format needs man, bash, zsh or names, not '%s'",
				 format);
	return NULL;
}

static struct error *run(void *context, struct console *console)
{
	const struct arguments *arguments = context;
	const struct strings *words = &arguments->common.operands;
	const struct command *command = NULL;

	if (words->count)
		TRY(command_find(words->items[0], words->count > 1 ? words->items[1] : NULL,
				 &command));
	TRY(put_help(&console->output.text, arguments->format, command));
	return console_begin_output(console);
}

static const struct option_spec options[] = {
	{"format", 0, OPTION_STRING, offsetof(struct arguments, format), "KIND",
	 "man: a manual page; bash, zsh: completion; names: the commands"},
	{0},
};

static const struct option_group group = {"Output", options};

static const struct example examples[] = {
	{"report", "the options of one command, with examples"},
	{"--format man report | man -l -", "the same as a manual page"},
	{0},
};

const struct command help_command = {
	.name = "help",
	.operands = "[COMMAND]",
	.summary = "List the commands, or explain one",
	.syntax = {OPTION_GROUPS(&group, &general_group)},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.run = run,
};
