/* The anyperf command: finds the command that was asked for, parses its options and runs it. */
#include "cli/command.h"
#include "cli/heap.h"
#include "cli/signals.h"
#include "cli/usage.h"

static bool is_either(const char *word, const char *one, const char *other)
{
	return strcmp(word, one) == 0 || strcmp(word, other) == 0;
}

static const char *command_name(const char *word)
{
	if (is_either(word, "-h", "--help"))
		return help_command.name;
	return is_either(word, "-v", "--version") ? version_command.name : word;
}

static struct error *parse_and_run(const struct command *command, int count, char **words,
				   struct common_arguments *arguments, struct console *console)
{
	struct error *error =
		options_parse(&command->syntax, count, words, arguments, &arguments->operands);

	if (error)
		return error_prefix(error, "%s", command->name);
	console->no_pager |= arguments->no_pager;
	if (!arguments->help)
		return command->run(arguments, console);
	usage_of_command(&console->output.text, command);
	return console_begin_output(console);
}

/* `words` are those after the program's name, and end with NULL. */
static struct error *dispatch(int count, char **words, struct console *console)
{
	const struct command *command;

	/* perf takes this one before the command. */
	for (; count > 0 && strcmp(words[0], "--no-pager") == 0; count--, words++)
		console->no_pager = true;
	if (count <= 0) {
		usage_overview(&console->output.text);
		return error_new(ERROR_USAGE, "no command was given");
	}
	TRY(command_find(command_name(words[0]), words[1], &command));

	struct common_arguments *arguments = calloc(1, command->arguments_size);
	int verbs = command->verb != NULL;

	TRY_ALLOC(arguments);

	struct error *error =
		parse_and_run(command, count - verbs, words + verbs, arguments, console);

	options_free(&command->syntax, arguments);
	VECTOR_FREE(&arguments->operands);
	free(arguments);
	return error;
}

int main(int argc, char **argv)
{
	struct console console;

	heap_tune();
	signals_install();
	console_init(&console);
	return (int)console_finish(&console, dispatch(argc - 1, argv + 1, &console));
}
