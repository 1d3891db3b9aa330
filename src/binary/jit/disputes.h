/* Addresses that several pieces of generated code claim, with no time to tell which is right. */
#pragma once

#include "binary/symbols.h"

enum { MOST_RIVALS = 4 };

/* The symbols at one address whose items disagree, in the order in which they were added. */
struct rivals {
	struct symbol items[MOST_RIVALS + 1];
	size_t count;
};

struct arbiter {
	bool (*agree)(const void *, const void *);
	/* May make one item of up to MOST_RIVALS, and may be NULL. False when memory runs out. */
	bool (*merge)(const struct rivals *rivals, struct arena *arena, const void **item);
};

/* For a log without times. Where there are rivals, it leaves their merged item, or else NULL. */
MUST_CHECK bool symbols_finish_with_disputes(struct symbols *symbols,
					     const struct arbiter *arbiter);
