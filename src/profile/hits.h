/*
 * Counts samples without stacks by their offset in a binary, and names the offsets later. A hot
 * address is then named once instead of a million times, and the counting need not wait while
 * symbols are being loaded. Not thread-safe.
 */
#pragma once

#include "profile/addresses.h"
#include "profile/tallies.h"

struct hit {
	const struct tally *origin; /* its one frame is the binary's `unnamed` */
	u64 offset;
	struct weight weight;
};

enum { HITS_IN_FLIGHT = 8 };

/* A zeroed one is ready. */
struct hits {
	struct hit *cache;
	unsigned cache_bits;
	/* Hits wait here while their place in the cache is fetched from memory. */
	struct hit in_flight[HITS_IN_FLIGHT];
	size_t count;
	VECTOR(struct hit) unnamed;  /* evicted from the cache */
	struct addresses *addresses; /* gets what has been named too; may be NULL */
};

/* These return false when memory runs out. What has been named goes to `tallies`. */
MUST_CHECK bool hits_add(struct hits *hits, struct tallies *tallies, const struct tally *origin,
			 u64 offset, u64 period);
MUST_CHECK bool hits_name_all(struct hits *hits, struct tallies *tallies);
void hits_free(struct hits *hits);
