/* A finished report, as its two printers see it. */
#pragma once

#include "view/report/report.h"
#include "view/report/rows.h"

struct report {
	const struct session *session;
	struct report_options options;
	struct keys keys;
	struct profile *profile;
	struct task_names tasks;
	VECTOR(struct sheet *) sheets; /* in the order of their events; some have no samples */
	u64 lost_samples;
	struct graph graph; /* of the row that is being printed */
	struct arena arena;
};

/* Makes `report->graph` that of a row that has one. */
MUST_CHECK struct error *report_build_graph(struct report *report, const struct sheet *sheet,
					    const struct row *row);

MUST_CHECK struct error *report_print_text(struct report *report, struct output *output);
MUST_CHECK struct error *report_print_json(struct report *report, struct output *output);
