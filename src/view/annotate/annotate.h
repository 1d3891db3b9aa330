/* `annotate`: chooses functions of a session, and prints their annotations. */
#pragma once

#include "base/output.h"
#include "view/annotate/annotation.h"

enum annotate_layout {
	LAYOUT_FULL,
	/* perf's lines, which have one number for each event: */
	LAYOUT_PERCENT,
	LAYOUT_SAMPLES,
	LAYOUT_PERIOD,
	LAYOUT_JSON,
};

struct annotate_options {
	struct annotator_options model;
	const char *symbol; /* NULL: the hottest functions */
	/* Of the instructions in `symbol`, or else of the functions. */
	double percent_limit;
	unsigned context; /* if not 0, hides all but this many instructions around hot ones */
	enum annotate_layout layout;
	bool hot_lines, full_paths, without_source;
	/* If not NULL, the text stays in the output, and this gets each instruction's place. */
	size_t *line_starts;
};

struct annotate;

/* Reads the session's records. If the symbol is unknown or ambiguous, `notes` get candidates. */
MUST_CHECK struct error *annotate_create(struct session *session,
					 const struct annotate_options *options,
					 struct notes *notes, struct annotate **result);
void annotate_destroy(struct annotate *annotate);
/* Functions without code are left out, and told in `notes`. It fails if that leaves none. */
MUST_CHECK struct error *annotate_print(struct annotate *annotate, struct output *output,
					struct notes *notes);
