#include "files/convert.h"
#include "base/new_file.h"
#include "cli/command.h"
#include "cli/inputs.h"

struct arguments {
	struct common_arguments common;
	bool unwind;
};

static struct error *write_converted(struct session *session, const void *context,
				     struct console *console)
{
	const struct arguments *arguments = context;
	struct new_file file;

	TRY(new_file_create(&file, arguments->common.output, PRIVATE_FILE));
	return new_file_finish(&file,
			       convert(session, arguments->unwind, file.fd, &console->notes));
}

static struct error *run(void *context, struct console *console)
{
	struct arguments *arguments = context;

	/* A call chain holds addresses. Whoever reads it finds what is inlined there. */
	arguments->common.inlining = INLINES_HIDDEN;
	return inputs_rewrite_one(&arguments->common, console, write_converted);
}

static const struct option_spec options[] = {
	{"output", 'o', OPTION_STRING, offsetof(struct arguments, common.output), "FILE",
	 "the perf.data to write, or - for standard output"},
	{"unwind", 0, OPTION_FLAG, offsetof(struct arguments, unwind),
	 .help = "replace stack copies by call chains, and leave out registers"},
	{0},
};

static const struct option_group group = {"Output", options};

static const struct example examples[] = {
	{"-i board.data -o perf.data", "make a recording that this machine's perf reads"},
	{"--unwind --symfs sysroot -i board.data -o small.data",
	 "keep the stacks, but no stack memory"},
	{0},
};

const struct command convert_command = {
	.name = "convert",
	.operands = "[FILE]",
	.summary = "Write a plain perf.data that perf 6.1 and later read",
	.syntax = {OPTION_GROUPS(&group, &input_group, &verbose_group, &search_group,
				 &general_group)},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.run = run,
};
