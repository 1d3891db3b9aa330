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
	struct cursor list;
	u64 base;
	bool is_single, is_base_dropped;
};

struct range_walk ranges_of(const struct unit *unit, const struct entry *entry,
			    struct code_bounds code);
/* Moves to the next range that holds code, the first included; false after the last. */
bool ranges_next(struct range_walk *walk);

/* Lets `item` cover the entry's ranges in `map`, over what is there. False when memory runs out. */
MUST_CHECK bool ranges_add(struct symbols *map, struct range_walk walk, const void *item);
