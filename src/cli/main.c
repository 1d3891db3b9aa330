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

/* `words` are those after the program's name, and end with NULL. */
static struct error *dispatch(int count, char **words, struct console *console)
{
	const struct command *command;

	/* perf takes this one before the command. */
	for (; count > 0 && strcmp(words[0], "--no-pager") == 0; count--, words++)
		console->no_pager = true;
	if (count <= 0) {
		usage_overview(&console->output.text, commands, featured_commands);
		return error_new(ERROR_USAGE, "no command was given");
	}
	TRY(command_find(command_name(words[0]), words[1], &command));

	int verbs = command->verb != NULL;

	return command_run(command, count - verbs, words + verbs, console);
}

int main(int argc, char **argv)
{
	struct console console;

	heap_tune();
	signals_install();
	console_init(&console);
	return console_finish(&console, dispatch(argc - 1, argv + 1, &console));
}
