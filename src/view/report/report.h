/* `report`: for each event, a table of where its samples fell, as perf's text or as JSON. */
#pragma once

#include "base/output.h"
#include "profile/session.h"

/* Whether the samples in a function's callees count for it too, where there are stacks. */
enum report_children { CHILDREN_ON, CHILDREN_OFF };

/* All zeros give perf's defaults. */
struct report_options {
	const char *sort;	/* as typed; may be NULL */
	const char *call_graph; /* -g's argument as typed; "" if it had none; may be NULL */
	bool inverted;		/* graphs begin with the callers */
	enum report_children children;
	double percent_limit;
	unsigned max_stack; /* 0: no limit */
	bool hierarchy;
	bool json;
	bool browsing; /* tells threads and addresses apart, and leaves the rows to the browser */

	/* For the text. */
	bool show_samples, show_period;
	bool quiet;
	bool follows_header;   /* so no hint at --header is needed */
	const char *separator; /* may be NULL */
};

struct report;

/*
 * Reads the session's records. Bad options give ERROR_USAGE before any are read. The options'
 * strings and the session must outlive the report.
 */
MUST_CHECK struct error *report_create(struct session *session,
				       const struct report_options *options,
				       struct report **result);
void report_destroy(struct report *report);
MUST_CHECK struct error *report_print(struct report *report, struct output *output);
bool report_is_empty(const struct report *report);

/* Whether `words` is a valid `call_graph`. */
bool report_is_call_graph(const char *words);
