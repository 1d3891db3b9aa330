/*
 * An image's DWARF, read as far as addresses hit it. Any number of threads may ask: they load
 * different units at the same time, and take no lock for what is loaded.
 */
#pragma once

#include "binary/dwarf/lines.h"
#include "binary/dwarf/scopes.h"

struct dwarf {
	struct dwarf_file *file;
	struct code_bounds code;
	pthread_mutex_t lock;
	struct once indexed;
	u64 allowance; /* of ranges, while it is indexed */
	struct symbols units_by_address;
	struct unit_code *_Atomic *codes; /* for each unit; NULL until it is hit */
};

/* Of a loaded image; NULL if it has none. It lives as long as the image. */
struct dwarf *image_dwarf(struct files *files, struct image *image);
void dwarf_destroy(struct dwarf *dwarf);

static inline const struct unit *dwarf_unit_at(const struct dwarf *dwarf, u64 address)
{
	return symbols_find_item(&dwarf->units_by_address, address);
}

/* Of a unit that an address has led to. NULL when memory runs out. */
const struct scopes *dwarf_scopes(struct dwarf *dwarf, const struct unit *unit);
const struct lines *dwarf_lines(struct dwarf *dwarf, const struct unit *unit);
