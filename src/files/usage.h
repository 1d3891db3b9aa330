/* The files that a recording's samples need: as their own code, or as a caller's. */
#pragma once

#include "profile/profile.h"

struct used_binary {
	struct binary *binary;
	u64 own_samples;
	u64 samples; /* that pass through it in any way */
	u64 unnamed_samples;
};

/* For sorting: the most used first. */
int used_binary_order(const void *left, const void *right);

struct used_source {
	const struct name *path;
	struct binary *binary; /* the first to be mapped of those that name it */
};

struct usage {
	u64 samples;
	VECTOR(struct used_binary) binaries; /* the most used first */
	VECTOR(struct used_source) sources;  /* by path */
};

/* `with_lines` also finds the source files, and has all debug data opened that the samples hit. */
MUST_CHECK struct error *usage_measure(struct session *session, bool with_lines,
				       struct usage *usage);
/* For a view that has a profile anyway. It finds only the binaries in stacks, and no sources. */
MUST_CHECK struct error *usage_of_profile(const struct session *session,
					  const struct profile *profile, struct usage *usage);
void usage_free(struct usage *usage);
