/* The places in a unit's code where a function was inlined. */
#pragma once

#include "binary/dwarf/ranges.h"

struct scope {
	const struct scope *outer; /* NULL if it lies directly in a real function */
	struct value origin;
	u32 call_file, call_line;
	u32 index; /* counts up from 0 in its unit */
};

struct scopes {
	const struct unit *unit;
	struct symbols by_address; /* the innermost */
	u32 count;
};

void scopes_read(struct scopes *scopes, const struct unit *unit, struct code_bounds code);
void scopes_free(struct scopes *scopes);

static inline const struct scope *scopes_find(const struct scopes *scopes, u64 address)
{
	return symbols_find_item(&scopes->by_address, address);
}

/* The inlined function's linkage name, or else its name in the source; NULL if it has neither. */
const char *scope_name(const struct scopes *scopes, const struct scope *scope);
