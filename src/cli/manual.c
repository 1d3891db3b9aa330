#include "cli/manual.h"

#include "anyperf.h"
#include "cli/usage.h"

/* Each line begins with an empty character, so that none is taken for a request. */
static void put_roff(struct text *text, const char *words)
{
	text_put(text, "\\&");
	for (; *words; words++) {
		if (*words == '\n')
			text_put(text, "\n\\&");
		else if (*words == '\\')
			text_put(text, "\\e");
		else if (*words == '\'')
			text_put(text, "\\(aq");
		else if (*words == '-')
			text_put(text, "\\-");
		else
			text_char(text, *words);
	}
}

static void put_line(struct text *text, const char *request, const char *words)
{
	text_put(text, request);
	put_roff(text, words);
	text_char(text, '\n');
}

static void put_name(struct text *text, const struct command *command, const char *between)
{
	text_put(text, "anyperf");
	if (command) {
		text_put(text, between);
		usage_name(text, command, between);
	}
}

static void put_head(struct text *text, const struct command *command)
{
	const char *operands = command ? command->operands : "[FILE]...";

	text_put(text, ".TH ");
	put_name(text, command, "-");
	text_printf(text, " 1 \"\" \"anyperf %s\"\n.SH NAME\n", anyperf_version());
	put_name(text, command, "\\-");
	put_line(text, " \\- ", command ? command->summary : PROGRAM_SUMMARY);
	text_put(text, ".SH SYNOPSIS\n.B ");
	put_name(text, command, " ");
	put_line(text, command ? "\n[OPTION]... " : "\nCOMMAND [OPTION]... ",
		 operands ? operands : "");
}

static void put_option(struct text *text, const struct option_spec *option, char letter)
{
	text_put(text, ".TP\n\\fB");
	if (letter)
		text_printf(text, "\\-%c, ", letter);
	text_put(text, "\\-\\-");
	put_roff(text, option->name);
	if (option->argument) {
		text_put(text, option->type == OPTION_OPTIONAL ? " \\fR[\\fI" : " \\fI");
		put_roff(text, option->argument);
		text_put(text, option->type == OPTION_OPTIONAL ? "\\fR]" : "");
	}
	put_line(text, "\\fR\n", option->help);
	text_put(text, option->type == OPTION_ALWAYS ? "(always so)\n" : "");
}

static void put_command(struct text *text, const struct command *command)
{
	const struct syntax *syntax = &command->syntax;
	const char *title = "";

	if (command->description)
		put_line(text, ".SH DESCRIPTION\n", command->description);
	text_put(text, ".SH OPTIONS\n");
	for (const struct option_group *const *group = syntax->groups; *group; group++) {
		if (strcmp(title, (*group)->title) != 0)
			put_line(text, ".SS ", (*group)->title);
		title = (*group)->title;
		for (const struct option_spec *option = (*group)->options; option->name; option++)
			put_option(text, option, option_letter(syntax, option));
	}
	text_put(text, ".SH EXAMPLES\n");
	for (const struct example *example = command->examples; example->purpose; example++) {
		text_put(text, ".TP\n\\fB");
		put_name(text, command, " ");
		put_line(text, " ", example->arguments);
		put_line(text, "\\fR", example->purpose);
	}
	if (syntax->refused)
		text_put(text, ".SH OPTIONS OF PERF THAT ARE NOT SUPPORTED\n.nh\n.ad l\n");
	for (const struct refused_flag *flag = syntax->refused; flag && flag->name; flag++)
		put_line(text, "\\-\\-", flag->name);
	text_put(text, ".SH SEE ALSO\n.BR anyperf (1)\n");
}

static void put_overview(struct text *text)
{
	text_put(text, ".SH COMMANDS\n");
	for (const struct command *const *each = commands; *each; each++) {
		const struct command *command = *each;

		text_put(text, ".TP\n.BR ");
		put_name(text, command, "\\-");
		put_line(text, " (1)\n", command->summary);
	}
	put_line(text, ".SH EXIT STATUS\n", EXIT_STATUSES);
}

void manual_page(struct text *text, const struct command *command)
{
	put_head(text, command);
	if (command)
		put_command(text, command);
	else
		put_overview(text);
}
