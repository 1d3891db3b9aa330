/* Counts the samples that pass through code without a name, so that the user can be told why. */
#pragma once

#include "profile/binary_counts.h"

/* Looks at one frame of the current stack. False when memory runs out. */
MUST_CHECK static inline bool unnamed_check(struct binary_counts *counts,
					    const struct function *function)
{
	return function_is_named(function) || binary_counts_add(counts, function->binary);
}

void unnamed_add_notes(const struct binary_counts *counts, struct notes *notes);
/* Fails if any of them is for want of a file. */
MUST_CHECK struct error *unnamed_require_files(const struct binary_counts *counts);
