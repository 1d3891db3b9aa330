/* Numbers byte strings from 0 as they first come: the tables of strings that formats have. */
#pragma once

#include "base/arena.h"
#include "base/table.h"
#include "base/vector.h"

/* A zeroed one is empty. When memory runs out, `failed` is set and stays set, as in a text. */
struct numbering {
	VECTOR(struct bytes) items; /* copies, each followed by a NUL */
	bool is_new;		    /* the last one that was asked for */
	bool failed;
	struct table table;
	struct arena arena;
};

u32 numbering_of(struct numbering *numbering, struct bytes item);
/* Returns false if it had failed. */
bool numbering_free(struct numbering *numbering);

#define BYTES_OF_VALUE(value) ((struct bytes){(const u8 *)&(value), sizeof(value)})
