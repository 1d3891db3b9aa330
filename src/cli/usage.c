#include "cli/usage.h"

enum { PAGE_WIDTH = 90, SUMMARY_COLUMN = 17, HELP_COLUMN = 30 };

void usage_name(struct text *text, const struct command *command, const char *between)
{
	text_put(text, command->name);
	if (command->verb)
		text_printf(text, "%s%s", between, command->verb);
}

/* Ends the line that began at `start` with `lines`, each of them at `column`. */
static void put_column(struct text *text, size_t start, int column, const char *lines)
{
	if (text->length - start + 2 > (size_t)column) {
		text_char(text, '\n');
		start = text->length;
	}
	text_align(text, start, -column);
	for (; *lines; lines++) {
		text_char(text, *lines);
		if (*lines == '\n')
			text_repeat(text, ' ', (size_t)column);
	}
}

static void put_example(struct text *text, const struct command *command,
			const struct example *example)
{
	text_printf(text, "  # %s\n  anyperf ", example->purpose);
	usage_name(text, command, " ");
	text_printf(text, "%s%s\n", example->arguments[0] ? " " : "", example->arguments);
}

void usage_overview(struct text *text, const struct command *const *all,
		    const struct command *const *featured)
{
	text_put(text, "Usage: anyperf COMMAND [OPTION]... [FILE]...\n\n" PROGRAM_SUMMARY
		       ".\n\nCommands:\n");
	for (const struct command *const *command = all; *command; command++) {
		size_t start = text->length;

		text_put(text, "  ");
		usage_name(text, *command, " ");
		put_column(text, start, SUMMARY_COLUMN, (*command)->summary);
		text_char(text, '\n');
	}
	text_put(text, "\nExamples:\n");
	for (; *featured; featured++)
		put_example(text, *featured, (*featured)->examples);
	text_put(text, "\nExit status: " EXIT_STATUSES "\n");
}

static void put_option(struct text *text, const struct option_spec *option, char letter)
{
	size_t start = text->length;

	if (letter)
		text_printf(text, "  -%c, --%s", letter, option->name);
	else
		text_printf(text, "      --%s", option->name);
	if (option->argument)
		text_printf(text, option->type == OPTION_OPTIONAL ? " [%s]" : " %s",
			    option->argument);
	put_column(text, start, HELP_COLUMN, option->help);
	text_put(text, option->type == OPTION_ALWAYS ? " (always so)\n" : "\n");
}

static void put_options(struct text *text, const struct syntax *syntax)
{
	const char *title = "";

	for (const struct option_group *const *group = syntax->groups; *group; group++) {
		if (strcmp(title, (*group)->title) != 0)
			text_printf(text, "\n%s:\n", (*group)->title);
		title = (*group)->title;
		for (const struct option_spec *option = (*group)->options; option->name; option++)
			put_option(text, option, option_letter(syntax, option));
	}
}

static void put_refused(struct text *text, const struct refused_flag *flags)
{
	size_t column = PAGE_WIDTH;

	text_put(text, "\nOptions of perf that are not supported:");
	for (const struct refused_flag *flag = flags; flag->name; flag++) {
		size_t width = strlen(" --") + strlen(flag->name);

		if (column + width > PAGE_WIDTH) {
			text_put(text, "\n ");
			column = 1;
		}
		text_printf(text, " --%s", flag->name);
		column += width;
	}
	text_char(text, '\n');
}

void usage_of_command(struct text *text, const struct command *command)
{
	text_put(text, "Usage: anyperf ");
	usage_name(text, command, " ");
	text_printf(text, " [OPTION]...%s%s\n\n%s.\n", command->operands ? " " : "",
		    command->operands ? command->operands : "", command->summary);
	if (command->description)
		text_printf(text, "%s\n", command->description);
	put_options(text, &command->syntax);
	text_put(text, "\nExamples:\n");
	for (const struct example *example = command->examples; example->purpose; example++)
		put_example(text, command, example);
	if (command->syntax.refused)
		put_refused(text, command->syntax.refused);
}
