/* Finds what may be a recording. */
#pragma once

#include "files/list/summary.h"

/*
 * Adds an unread summary for `path` or, if that is a folder and not itself a recording, for each of
 * its files. Folders that cannot be read are noted.
 */
MUST_CHECK struct error *walk_path(const char *path, bool recursive, struct summaries *found,
				   struct notes *notes);
bool is_folder(const char *path);
