/* `stat`: counts, taken now or saved by `perf stat record`, as `perf stat` lays them out. */
#pragma once

#include "base/output.h"
#include "event/parse.h"
#include "format/describe/counts.h"
#include "record/target.h"

struct stat_style {
	enum stat_aggregation aggregation;
	const char *separator; /* -x: fields for programs, with this between them; may be NULL */
	bool json;	       /* -j: an object to a line; only for totals */
};

/* A tab is hard to type, so perf takes a backslash and a 't' for one. */
static inline void stat_style_settle(struct stat_style *style)
{
	if (style->separator && strcmp(style->separator, "\\t") == 0)
		style->separator = "\t";
}

/* `stat report`. Uses up the recording's one reading. */
MUST_CHECK struct error *stat_report_print(struct recording *recording,
					   const struct stat_style *style, struct output *output);

struct stat_options {
	struct target_request target;
	struct stat_style style;
	unsigned runs;	      /* 0: one */
	unsigned interval_ms; /* 0: only the totals */
	bool no_inherit, no_scale;
};

/*
 * `stat`: counts these events, or the usual ones if there are none, and writes the result. Sets
 * `status` to the exit status to pass on, also with an error if the command could not be run.
 */
MUST_CHECK struct error *stat_count(const struct stat_options *options,
				    struct event_choices *events, struct output *output,
				    struct notes *notes, int *status);
