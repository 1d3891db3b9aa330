/* One run over one or more recordings: their machines, their binaries and the user's filters. */
#pragma once

#include "profile/endings.h"
#include "profile/filter.h"
#include "profile/unnamed.h"

struct session_options {
	const char *const *paths;
	size_t path_count;
	struct search_options search;
	struct filter_options filter;
	const char *const *conditions; /* on tracepoint fields; all must hold */
	size_t condition_count;
	const char *const *time_offsets; /* each "FILE=SECONDS" */
	size_t time_offset_count;
	bool without_inlines;
	bool strict;	  /* see session_check_strict() */
	bool reads_twice; /* see recording_open_again() */
	unsigned jobs;	  /* 0: one for each processor */
	/* Called often, from any one thread at a time. `total` is 0 if unknown. May be NULL. */
	void (*progress)(void *context, u64 bytes_done, u64 total);
	void *progress_context;
};

/* One recording of a session. */
struct source {
	size_t index;
	struct recording *recording;
	const struct name *file; /* its path */
	const struct name *host; /* its machine's name, or "[unknown]" */
	struct binaries *binaries;
	struct machine *machine;
};

struct session {
	struct session_options options; /* `jobs` is never 0 here */
	struct source *sources;
	struct recording **recordings; /* the sources', in their order */
	size_t source_count;
	struct names *names;
	struct binary_store *store;
	struct filter *filter;		   /* NULL: all pass */
	struct field_filter *field_filter; /* likewise */
	struct binary_counts unnamed;
	bool has_explained_names; /* so that the notes need not */
	struct endings endings;
	/* The root of the stacks that end early, so that they do not pose as whole. */
	struct function truncated;
	struct binary nowhere; /* its binary */
};

/* The options' strings must outlive the session. A bad filter gives ERROR_USAGE. */
MUST_CHECK struct error *session_open(const struct session_options *options,
				      struct session **result);
void session_close(struct session *session);

/* False while some recording may still bring new events. */
bool session_knows_all_events(const struct session *session);

/* After the work: in a strict session, fails if a sample stayed unnamed for want of a file. */
MUST_CHECK struct error *session_check_strict(const struct session *session);

/* Says what was damaged or skipped, and what stayed unnamed. Call it after the work. */
void session_add_notes(const struct session *session, struct notes *notes);
