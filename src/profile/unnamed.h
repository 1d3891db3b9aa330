/* Counts the samples that pass through code without a name, so that the user can be told why. */
#pragma once

#include "machine/locator.h"

struct unnamed_count {
	struct binary *binary;
	u64 samples;
	u64 last_stack; /* several frames of one stack count once */
};

/* A zeroed one is ready. */
struct unnamed_counts {
	VECTOR(struct unnamed_count) by_binary;
	u64 samples;	   /* named or not */
	u64 stack_samples; /* of the current stack */
};

/* Begins a stack in which so many samples were taken. */
static inline void unnamed_begin(struct unnamed_counts *counts, u64 samples)
{
	counts->samples += samples;
	counts->stack_samples = samples;
}

/* These return false when memory runs out. */
MUST_CHECK bool unnamed_count(struct unnamed_counts *counts, struct binary *binary);

/* Looks at one frame of the current stack. */
MUST_CHECK static inline bool unnamed_check(struct unnamed_counts *counts,
					    const struct function *function)
{
	return function_is_named(function) || unnamed_count(counts, function->binary);
}

MUST_CHECK bool unnamed_merge(struct unnamed_counts *into, const struct unnamed_counts *from);
void unnamed_add_notes(const struct unnamed_counts *counts, struct notes *notes);
void unnamed_free(struct unnamed_counts *counts);
