#include "files/pack.h"
#include "cli/command.h"
#include "cli/inputs.h"

struct arguments {
	struct common_arguments common;
	struct pack_options pack;
	bool quiet;
};

#define AT(member) offsetof(struct arguments, member)

static struct error *write_packed(struct session *session, const void *context,
				  struct console *console)
{
	const struct arguments *arguments = context;
	struct error *error = pack_write(session, &arguments->pack, &console->output.text);

	if (arguments->quiet || strcmp(arguments->pack.output, "-") == 0)
		console->output.text.length = 0;
	return error;
}

static struct error *run(void *context, struct console *console)
{
	struct arguments *arguments = context;

	arguments->pack.output = arguments->common.output;
	arguments->common.search.keeps_evidence = true;
	arguments->common.reads_twice = true;
	arguments->common.inlining = arguments->pack.without_debug ? INLINES_HIDDEN : INLINES_SHOWN;
	return inputs_rewrite_one(&arguments->common, console, write_packed);
}

static const struct option_spec options[] = {
	{"output", 'o', OPTION_STRING, AT(common.output), "FILE",
	 "the packed file, or - for standard output"},
	{"no-debug", 0, OPTION_FLAG, AT(pack.without_debug),
	 .help = "leave separate debug files out"},
	{"sources", 0, OPTION_FLAG, AT(pack.with_sources),
	 .help = "add the source files that were sampled"},
	{"quiet", 'q', OPTION_FLAG, AT(quiet), .help = "do not list what went in"},
	{0},
};

static const struct option_group group = {"Output", options};

static const struct example examples[] = {
	{"-o run.data", "on the recording machine: perf.data and all that it needs"},
	{"-i board.data -o run.data --symfs rootfs --kallsyms kallsyms", "anywhere else"},
	{"-i run.data -o full.data --symbols build/ --sources",
	 "add debug files and sources later"},
	{0},
};

const struct command pack_command = {
	.name = "pack",
	.operands = "[FILE]",
	.summary = "Make one file of a recording and the binaries that it needs",
	.description = "Every command reads the result in place, and so does perf.",
	.syntax = {OPTION_GROUPS(&group, &input_group, &verbose_group, &search_group,
				 &general_group)},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.run = run,
};
