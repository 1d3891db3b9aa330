/* anyperf-record: `anyperf record` as a program of its own. */
#include "cli/command.h"
#include "cli/signals.h"

int main(int argc, char **argv)
{
	struct console console;

	signals_install();
	console_init(&console);
	return console_finish(&console, command_run(&record_command, argc, argv, &console));
}
