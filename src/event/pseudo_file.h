/* Reading sysfs and tracefs, where a file that is absent is an answer and not an error. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

struct folder_names {
	const char **items; /* sorted */
	size_t count;
};

/* The text of FOLDER/NAME without its last newline; NULL if there is no such file. */
MUST_CHECK struct error *pseudo_file_read(struct arena *arena, const char *folder, const char *name,
					  const char **text);
/* The names in FOLDER/NAME that match a shell pattern; none if there is no such folder. */
MUST_CHECK struct error *pseudo_file_list(struct arena *arena, const char *folder, const char *name,
					  const char *pattern, struct folder_names *names);
