/* Which samples a command looks at. */
#pragma once

#include "base/error.h"

/* As the user typed them; each may be NULL. Lists are separated by commas. */
struct filter_options {
	const char *comms, *dsos, *symbols; /* an item "file://PATH" reads names from a file */
	const char *pids, *tids;
	const char *cpus; /* "0,2-5" */
	const char *time; /* "START,STOP" in seconds, or perf's percent forms; several by spaces */
};
