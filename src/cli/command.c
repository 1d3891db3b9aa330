#include "cli/command.h"

const struct command *const commands[] = {
	&record_command, &report_command,	&script_command,
	&view_command,	 &annotate_command,	&diff_command,
	&export_command, &info_command,		&ls_command,
	&evlist_command, &buildid_list_command, &list_command,
	&stat_command,	 &stat_report_command,	&pack_command,
	&unpack_command, &doctor_command,	&convert_command,
	&help_command,	 &version_command,	NULL,
};

const struct command *const featured_commands[] = {&record_command, &report_command,
						   &script_command, &help_command, NULL};

struct error *command_find(const char *name, const char *verb, const struct command **result)
{
	*result = NULL;
	for (const struct command *const *each = commands; *each; each++) {
		const struct command *command = *each;

		if (strcmp(command->name, name) == 0 &&
		    (command->verb ? verb && strcmp(command->verb, verb) == 0 : !*result))
			*result = command;
	}
	if (*result)
		return NULL;
	return error_new(ERROR_USAGE, "unknown command '%s'; 'anyperf help' lists them all", name);
}
