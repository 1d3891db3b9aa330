/* Which samples a command looks at. */
#pragma once

#include "binary/binary.h"

/* As the user typed them; each may be NULL. Lists are separated by commas. */
struct filter_options {
	const char *comms, *dsos, *symbols; /* an item "file://PATH" reads names from a file */
	const char *pids, *tids;
	const char *cpus; /* "0,2-5" */
	const char *time; /* "START,STOP" in seconds, or perf's percent forms; several by spaces */
};

bool filter_options_select(const struct filter_options *options);

struct filter;

/* Sets `result` to NULL if the options let everything pass. */
MUST_CHECK struct error *filter_create(const struct filter_options *options, struct names *names,
				       struct recording *const *recordings, size_t recording_count,
				       struct filter **result);
void filter_destroy(struct filter *filter);

/* Time and processor set the scope: what lies outside it does not count towards any total. */
bool filter_in_scope(const struct filter *filter, size_t recording, const struct record *record);
bool filter_passes_thread(const struct filter *filter, s32 pid, s32 tid, const struct name *comm);
bool filter_passes_function(const struct filter *filter, const struct function *function);
bool filter_needs_names(const struct filter *filter);
