/* Counts the samples that pass through code without a name, so that the user can be told why. */
#pragma once

#include "machine/locator.h"

struct unnamed_count {
	struct binary *binary;
	u64 samples;
	u64 last_sample; /* several frames of one sample count once */
};

/* A zeroed one is ready. */
struct unnamed_counts {
	VECTOR(struct unnamed_count) by_binary;
	u64 samples; /* named or not */
};

/* Counts `binary` for the current sample. False when memory runs out. */
MUST_CHECK bool unnamed_count(struct unnamed_counts *counts, struct binary *binary);
MUST_CHECK bool unnamed_merge(struct unnamed_counts *into, const struct unnamed_counts *from);
void unnamed_add_notes(const struct unnamed_counts *counts, struct notes *notes);
void unnamed_free(struct unnamed_counts *counts);
