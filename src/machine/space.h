/*
 * An address space at one time: a search tree that never changes. Mapping something gives a new
 * tree that shares all but one path with the old, so a fork costs nothing, every earlier state
 * stays at hand, and readers need no lock.
 */
#pragma once

#include "binary/jit/jit.h"

struct mapping {
	u64 start, end;
	struct placement placement; /* without a binary: nothing is mapped here any more */
};

/* NULL is the empty space. */
struct space {
	const struct mapping *mapping;
	const struct space *lower, *higher;
	u32 priority; /* a treap's: parents have the greater */
	u32 draft;
};

/*
 * A process with a jitdump gets a copy of its root for each state of its generated code. Whatever
 * is remembered about an address in a space then holds for good, as it does without a dump.
 */
struct dated_space {
	struct space root; /* its `draft` is SPACE_DATED */
	const struct space *original;
	struct jit_view view;
};

#define SPACE_DATED UINT32_MAX

/* Owns all the trees made with it. A zeroed one is ready. */
struct space_maker {
	struct arena arena;
	u64 nodes_made;
	u32 draft;
	bool out_of_memory;
};

/*
 * The space with `mapping` in place of whatever was there. The trees made since the last
 * space_maker_publish() are drafts, which this may change instead of copying them.
 */
MUST_CHECK struct error *space_map(struct space_maker *maker, const struct space **space,
				   struct mapping mapping);

static inline void space_maker_publish(struct space_maker *maker)
{
	maker->draft = (maker->draft + 1) % SPACE_DATED;
}

static inline const struct mapping *space_find(const struct space *space, u64 address)
{
	while (space) {
		const struct mapping *mapping = space->mapping;

		if (address >= mapping->start && address < mapping->end)
			return mapping->placement.binary ? mapping : NULL;
		space = address < mapping->start ? space->lower : space->higher;
	}
	return NULL;
}
