/*
 * The views that describe a recording and need no symbols. Each appends to `output`; the caller
 * flushes it. Those that read the records use up the recording's one reading.
 */
#pragma once

#include "base/output.h"
#include "format/recording.h"

/* `info`: the machine, the command line, the events, times, counts and build ids. */
MUST_CHECK struct error *info_print(struct recording *recording, bool json, struct output *output);

/* `--header` and `--header-only`; `full` is -I. Leaves the records unread. */
MUST_CHECK struct error *header_print(struct recording *recording, bool full,
				      struct output *output);

/* `report --stats`: how many records there are of each type. */
MUST_CHECK struct error *stats_print(struct recording *recording, struct output *output);

struct evlist_options {
	bool verbose;	/* -v: the whole attribute */
	bool frequency; /* -F: the sampling rate */
	bool groups;	/* -g: a group on one line */
};

MUST_CHECK struct error *evlist_print(struct recording *recording,
				      const struct evlist_options *options, struct output *output);

struct buildid_list_options {
	bool with_hits; /* -H: only the files that were sampled */
	bool kernel;	/* -k: only the recorded kernel's id, without its name */
};

MUST_CHECK struct error *buildid_list_print(struct recording *recording,
					    const struct buildid_list_options *options,
					    struct output *output);
