#include "view/ls/ls.h"

#include <limits.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/pool.h"
#include "cli/command.h"
#include "files/list/listing.h"

struct arguments {
	struct common_arguments common;
	struct listing_options listing;
	const char *since;
	enum ls_style style;
	unsigned width;
};

#define AT(member) offsetof(struct arguments, member)

static unsigned terminal_width(void)
{
	struct winsize size;

	return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static struct error *run(void *context, struct console *console)
{
	struct arguments *arguments = context;
	struct listing_options *options = &arguments->listing;
	unsigned width = arguments->width ? arguments->width : terminal_width();
	struct summaries listing = {0};

	if (arguments->since)
		TRY(listing_parse_since(arguments->since, &options->filter.since));
	options->words = arguments->common.operands.items;
	options->word_count = arguments->common.operands.count;

	struct error *error = listing_make(options, &listing, &console->notes);

	if (!error)
		error = console_begin_output(console);
	if (!error)
		error = ls_print(&listing, arguments->style, width, &console->output);
	console->failed |= listing.incomplete;
	summaries_free(&listing);
	return error;
}

static const struct option_spec choice[] = {
	{"recursive", 'r', OPTION_FLAG, AT(listing.recursive), .help = "look in subfolders too"},
	{"event", 0, OPTION_STRING, AT(listing.filter.event), "PATTERN", "only with such an event"},
	{"host", 0, OPTION_STRING, AT(listing.filter.host), "PATTERN", "only from such a host"},
	{"arch", 0, OPTION_STRING, AT(listing.filter.arch), "NAME", "only from this architecture"},
	{"since", 0, OPTION_STRING, AT(since), "WHEN",
	 "only since a date (2024-03-01 14:30) or an age (12h, 3d)"},
	{"comm", 0, OPTION_STRING, AT(listing.filter.comm), "PATTERN",
	 "only with such a thread; reads the records"},
	{"build-id", 0, OPTION_STRING, AT(listing.filter.build_id), "HEX",
	 "only with a build id that begins so; may read the records"},
	{"jobs", 0, OPTION_NUMBER, AT(listing.jobs), "N",
	 "use N threads (default: one for each CPU)", POOL_MAX_JOBS},
	{0},
};

static const struct option_spec output[] = {
	{"sort", 0, OPTION_STRING, AT(listing.sort), "KEY",
	 "file (default), when, host, arch, kernel, duration or size"},
	{"long", 'l', OPTION_CHOICE, AT(style), NULL, "each recording in full, a fact to a line",
	 LS_LONG},
	{"json", 0, OPTION_CHOICE, AT(style), NULL, "a JSON array of objects", LS_JSON},
	{"null", '0', OPTION_CHOICE, AT(style), NULL, "only the paths, each ended by a NUL",
	 LS_PATHS},
	{"width", 'w', OPTION_NUMBER, AT(width), "N",
	 "fit the table into N columns (default: the terminal's)", USHRT_MAX},
	{0},
};

static const struct option_group choice_group = {"Which recordings", choice};
static const struct option_group output_group = {"Output", output};

static const struct example examples[] = {
	{"-r ~/profiles httpd", "all that mention httpd, in any subfolder"},
	{"'*UOPS*' --since 2w --sort when", "recent ones of such events, newest first"},
	{"--arch s390x -0 | xargs -0 anyperf info", "hand the files to another command"},
	{0},
};

const struct command ls_command = {
	.name = "ls",
	.operands = "[FOLDER | FILE | PATTERN]...",
	.summary = "List and find recordings by command line, event, machine or date",
	.description =
		"A word that names no folder or recording is a pattern for the file's name, the\n"
		"command line and the events. Without * ? or [ it matches anywhere.",
	.syntax = {OPTION_GROUPS(&choice_group, &output_group, &general_group)},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.run = run,
};
