#include "cli/command.h"

const struct command *const commands[] = {
	&report_command,      &script_command,
	&info_command,	      &ls_command,
	&evlist_command,      &buildid_list_command,
	&stat_report_command, &pack_command,
	&unpack_command,      &doctor_command,
	&convert_command,     &help_command,
	&version_command,     NULL,
};

struct error *command_find(const char *name, const char *verb, const struct command **result)
{
	const struct command *near = NULL;

	for (const struct command *const *command = commands; *command; command++) {
		if (strcmp((*command)->name, name) != 0)
			continue;
		near = *command;
		if (!near->verb || (verb && strcmp(near->verb, verb) == 0)) {
			*result = near;
			return NULL;
		}
	}
	if (near)
		return error_new(ERROR_USAGE, "of '%s', only '%s %s' is supported", name, name,
				 near->verb);
	return error_new(ERROR_USAGE, "unknown command '%s'; 'anyperf help' lists them all", name);
}
