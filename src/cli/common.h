/* The options that several commands share. */
#pragma once

#include "cli/options.h"
#include "profile/session.h"

/* The first member of every command's arguments. */
struct common_arguments {
	struct strings operands; /* the plain arguments and those of -i, in their order */
	const char *output;	 /* the file that a command writes; NULL or "-": standard output */
	bool help, no_pager, verbose, strict, reads_twice;
	bool header, header_only, full_header;
	const char *colour;
	struct search_options search;
	struct strings symbol_paths;
	struct filter_options filter;
	struct strings conditions;
	enum inlining { INLINES_SHOWN, INLINES_HIDDEN } inlining;
	struct strings time_offsets;
	unsigned max_stack, jobs;
};

extern const struct option_group input_group, verbose_group, colour_group, header_group,
	filter_group, search_group, names_group, general_group;

#define INPUT_HELP                                                \
	"a recording, or - for standard input; may be repeated\n" \
	"(default: standard input if it is a pipe, else perf.data)"

/* clang-format off */
#define FORCE_OPTION {"force", 'f', OPTION_ALWAYS, .help = "read files of any owner"}
/* clang-format on */
