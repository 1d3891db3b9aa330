/* For each binary, the samples that pass through it. */
#pragma once

#include "binary/binary.h"

struct binary_count {
	struct binary *binary;
	u64 samples;
	u64 last_stack; /* several frames of one stack count once */
};

/* A zeroed one is ready. */
struct binary_counts {
	VECTOR(struct binary_count) by_binary;
	u64 samples;	   /* in all */
	u64 stack_samples; /* of the current stack */
};

/* Begins a stack in which so many samples were taken. */
static inline void binary_counts_begin(struct binary_counts *counts, u64 samples)
{
	counts->samples += samples;
	counts->stack_samples = samples;
}

/* These return false when memory runs out. */
MUST_CHECK bool binary_counts_add(struct binary_counts *counts, struct binary *binary);
MUST_CHECK bool binary_counts_merge(struct binary_counts *into, const struct binary_counts *from);
void binary_counts_free(struct binary_counts *counts);
