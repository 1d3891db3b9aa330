#include "view/export/export.h"

#include <unistd.h>

#include "cli/command.h"
#include "cli/inputs.h"

struct arguments {
	struct common_arguments common;
	struct export_options view;
	const char *format;
};

#define AT(member) offsetof(struct arguments, member)

static struct error *view(struct session *session, const void *context, struct console *console)
{
	const struct arguments *arguments = context;

	return export_write(session, &arguments->view, &console->notes);
}

static struct error *run(void *context, struct console *console)
{
	struct arguments *arguments = context;
	struct export_options *options = &arguments->view;

	options->path = arguments->common.output ? arguments->common.output : "-";
	options->max_stack = arguments->common.max_stack;
	TRY(export_find_format(arguments->format, options->path, &options->format));
	if (!export_is_text(options->format) && strcmp(options->path, "-") == 0 &&
	    isatty(STDOUT_FILENO))
		return error_new(ERROR_USAGE, "this format is not text; give a file with -o");
	return inputs_view_together(&arguments->common, console, view);
}

static const struct option_spec options[] = {
	{"output", 'o', OPTION_STRING, AT(common.output), "FILE",
	 "the file to write (default: standard output)"},
	{"format", 0, OPTION_STRING, AT(format), "FORMAT",
	 "folded, svg, pprof, firefox, perfetto or sqlite (default: by the\n"
	 "ending .folded, .svg, .pb.gz, .json, .pftrace or .db)"},
	{"event", 'e', OPTION_STRING, AT(view.event), "NAME",
	 "only this event (default: all for perfetto and sqlite,\n"
	 "else the first that has samples)"},
	{0},
};

static const struct option_group group = {"Output", options};

static const struct example examples[] = {
	{"-o flames.svg", "a flame graph of perf.data"},
	{"--format folded --comm postgres", "folded stacks of one program"},
	{"a.data b.data --event cycles -o fleet.pb.gz", "two machines in one profile for pprof"},
	{"trace.dat -o sched.pftrace", "scheduling and tracepoints for Perfetto"},
	{0},
};

const struct command export_command = {
	.name = "export",
	.operands = "[FILE]...",
	.summary = "Write a flame graph, or a profile for another tool",
	.description = "A sample weighs as much as its period, and unlike events are never mixed.",
	.syntax = {OPTION_GROUPS(&group, &input_group, &verbose_group, &filter_group, &search_group,
				 &names_group, &general_group)},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.run = run,
};
