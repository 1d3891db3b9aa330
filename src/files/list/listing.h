/* `ls`: finds recordings by their magic, and picks and sorts them by what they say of themselves.
 */
#pragma once

#include "files/list/filter.h"

struct listing_options {
	const char *const *words; /* each names a folder or a recording, or else is a pattern */
	size_t word_count;
	struct listing_filter filter; /* without its patterns */
	const char *sort;	      /* a column's name; may be NULL */
	bool recursive;
	unsigned jobs; /* 0: one for each processor */
};

/* What cannot be read is noted and passed over. Free the listing even after an error. */
MUST_CHECK struct error *listing_make(const struct listing_options *options,
				      struct summaries *listing, struct notes *notes);
