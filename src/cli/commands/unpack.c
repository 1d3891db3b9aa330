#include "cli/command.h"
#include "files/pack.h"

static struct error *run(void *context, struct console *console)
{
	const struct strings *operands = &((const struct common_arguments *)context)->operands;
	struct recording *recording;

	if (operands->count != 2)
		return error_new(ERROR_USAGE, "unpack: give a packed file and a folder");
	TRY(recording_open(operands->items[0], &recording));

	struct error *error =
		unpack_write(recording, operands->items[1], &console->output.text, &console->notes);

	recording_add_notes(recording, &console->notes);
	recording_close(recording);
	return error;
}

static const struct example examples[] = {
	{"run.data tree && perf report -i run.data --symfs tree --kallsyms tree/kallsyms",
	 "for perf"},
	{0},
};

const struct command unpack_command = {
	.name = "unpack",
	.operands = "FILE DIR",
	.summary = "Write out the files of a packed recording, as a tree for perf's --symfs",
	.syntax = {OPTION_GROUPS(&general_group)},
	.examples = examples,
	.arguments_size = sizeof(struct common_arguments),
	.run = run,
};
