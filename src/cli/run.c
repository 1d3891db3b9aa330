#include "cli/command.h"
#include "cli/usage.h"

static struct error *parse_and_run(const struct command *command, int count, char **words,
				   struct common_arguments *arguments, struct console *console)
{
	struct error *error =
		options_parse(&command->syntax, count, words, arguments, &arguments->operands);

	if (error)
		return error_prefix(error, "%s%s%s", command->name, command->verb ? " " : "",
				    command->verb ? command->verb : "");
	console->no_pager |= arguments->no_pager;
	if (arguments->colour)
		TRY(console_set_colour(console, arguments->colour));
	if (!arguments->help)
		return command->run(arguments, console);
	usage_of_command(&console->output.text, command);
	return console_begin_output(console);
}

struct error *command_run(const struct command *command, int count, char **words,
			  struct console *console)
{
	struct common_arguments *arguments = calloc(1, command->arguments_size);

	TRY_ALLOC(arguments);
	if (command->defaults)
		memcpy(arguments, command->defaults, command->arguments_size);

	struct error *error = parse_and_run(command, count, words, arguments, console);

	options_free(&command->syntax, arguments);
	VECTOR_FREE(&arguments->operands);
	free(arguments);
	return error;
}
