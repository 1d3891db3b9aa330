/*
 * An address space at one time: layers of sorted mappings, of which the newer hide the older. A
 * layer never changes, so a fork costs nothing, every earlier state stays at hand, and readers need
 * no lock.
 */
#pragma once

#include "binary/jit/jit.h"

struct mapping {
	u64 start, end;
	struct placement placement; /* without a binary: nothing is mapped here any more */
};

/* The newest layer stands for the space. NULL is the empty one. */
struct space {
	const struct space *older;
	const struct mapping *const *mappings; /* by address; they do not overlap */
	u32 count;
	u32 rank; /* older layers have no lesser one */
};

/*
 * A process with a jitdump gets an empty layer for each state of its generated code. Whatever is
 * remembered about an address in a space then holds for good, as it does without a dump.
 */
struct dated_space {
	struct space layer;
	struct jit_view view;
};

/* NULL unless the space is a dated one. */
static inline const struct jit_view *space_jit_view(const struct space *space)
{
	return space->count ? NULL : &((const struct dated_space *)space)->view;
}

struct mappings {
	VECTOR_MEMBERS(const struct mapping *);
};

/* Owns all the spaces made with it. A zeroed one is ready. */
struct space_maker {
	struct arena arena;
	u64 layers_made;
	struct mappings upper, merged;
};

/* Replaces `space` by one that has `mapping`, which is not empty, over whatever was there. */
MUST_CHECK struct error *space_map(struct space_maker *maker, const struct space **space,
				   struct mapping mapping);
void space_maker_free(struct space_maker *maker);

/* What is left of the mapping around `address`. It has no binary if there is none. */
struct mapping space_find(const struct space *space, u64 address);
/* UINT64_MAX if the space is empty. */
u64 space_lowest_address(const struct space *space);

static inline bool space_has(const struct space *space, u64 address)
{
	return space_find(space, address).placement.binary;
}
