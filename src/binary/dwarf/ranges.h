/* The addresses that an entry covers. */
#pragma once

#include "binary/dwarf/units.h"

/*
 * Where a program's code lies. What a linker drops keeps its debug data, but with an address
 * outside of that: 0, 1 or -1.
 */
struct code_bounds {
	u64 start, end;
};

static inline bool is_code_address(struct code_bounds bounds, u64 address)
{
	return address >= bounds.start && address < bounds.end;
}

struct range_walk {
	u64 start, end; /* of the current range */

	const struct unit *unit;
	struct code_bounds code;
	u64 *allowance;
	struct cursor list;
	u64 base;
	bool is_single, is_base_dropped;
};

/*
 * Entries may share a list, so a few bytes could ask for any time and memory. This is how many
 * items the entries in `size` bytes may read between them. No real ones come near it.
 */
static inline u64 range_allowance(u64 size)
{
	return KIB(16) + 4 * size;
}

/* Each item of a list takes one from `allowance`, and the list ends when none is left. */
struct range_walk ranges_of(const struct unit *unit, const struct entry *entry,
			    struct code_bounds code, u64 *allowance);
/* Moves to the next range that holds code, the first included; false after the last. */
bool ranges_next(struct range_walk *walk);

/* Lets `item` cover the entry's ranges in `map`, over what is there. False when memory runs out. */
MUST_CHECK bool ranges_add(struct symbols *map, struct range_walk walk, const void *item);
