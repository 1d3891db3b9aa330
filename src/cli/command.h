/* The commands. Each is a description and a function, in a file of its own under commands/. */
#pragma once

#include "cli/common.h"
#include "cli/console.h"

struct example {
	const char *arguments; /* what follows the command's name */
	const char *purpose;
};

struct command {
	const char *name;
	const char *verb;     /* a second word, as in "stat report"; may be NULL */
	const char *operands; /* as the usage line shows them */
	const char *summary;
	const char *description; /* may be NULL */
	struct syntax syntax;
	const struct example *examples; /* ended by an empty one */
	size_t arguments_size;		/* of a structure that begins with common_arguments */
	const void *defaults;		/* such a structure; NULL: all zeros */
	struct error *(*run)(void *arguments, struct console *console);
};

#define OPTION_GROUPS(...) ((const struct option_group *const[]){__VA_ARGS__, NULL})

extern const struct command annotate_command, buildid_list_command, convert_command, diff_command,
	doctor_command, evlist_command, export_command, help_command, info_command, list_command,
	ls_command, pack_command, record_command, report_command, script_command, stat_command,
	stat_report_command, unpack_command, version_command, view_command;

/* In the order of the help, and ended by NULL. */
extern const struct command *const commands[];
/* Those whose first example the overview shows. */
extern const struct command *const featured_commands[];

/* `verb` is the word after the name, or NULL. */
MUST_CHECK struct error *command_find(const char *name, const char *verb,
				      const struct command **result);
/* Parses `words`, but for the first, and runs the command or shows its help. */
MUST_CHECK struct error *command_run(const struct command *command, int count, char **words,
				     struct console *console);
