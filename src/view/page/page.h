/* `view` and `diff -o`: one HTML file that holds a profile, and the script that shows it. */
#pragma once

#include "view/annotate/annotation.h"
#include "view/diff/diff.h"

/* With more, a browser takes seconds for each step. */
enum { PAGE_SAMPLES_APART = 5000000 };

struct page_options {
	struct annotator_options code;
	unsigned max_stack;
	size_t most_samples_apart; /* see slices_make() */
};

/*
 * These write to `path`, or for "-" to standard output. The session must have been opened with
 * `reads_twice`; for page_write(), which reads its records, with `keeps_evidence` too.
 */
MUST_CHECK struct error *page_write(struct session *session, const struct page_options *options,
				    const char *path);
MUST_CHECK struct error *page_write_diff(struct diff *diff, const char *path);
