/* An output file that appears whole or not at all. Until then, an earlier one stays as it is. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

/* For what holds kernel addresses or stack memory. */
enum { PRIVATE_FILE = 0600, ORDINARY_FILE = 0666 };

struct new_file {
	int fd; /* of an empty regular file, open for reading too */
	const char *path;
	char *target;	/* NULL if `path` is no regular file, and gets a copy in the end */
	char *draft;	/* a free name beside the target */
	bool has_draft; /* otherwise the file has no name, and goes when we are killed */
};

/* `path` may be "-" for standard output, and must outlive the file. */
MUST_CHECK struct error *new_file_create(struct new_file *file, const char *path, mode_t mode);
/* For a writer that must open the file itself, as `draft`. The target must be a regular file. */
MUST_CHECK struct error *new_file_name_draft(struct new_file *file);
/* Puts the file in its place unless there is an `error`, which it passes on. Closes it. */
MUST_CHECK struct error *new_file_finish(struct new_file *file, struct error *error);
