/* An image's call frame information. Each table is found and indexed when it is first needed. */
#pragma once

#include "base/once.h"
#include "binary/frames/cfi.h"

struct files;
struct image;

enum frame_table { EH_FRAME, DEBUG_FRAME, FRAME_TABLE_COUNT };

/* A zeroed one is ready. */
struct frame_tables {
	struct once prepared[FRAME_TABLE_COUNT];
	struct cfi tables[FRAME_TABLE_COUNT];
};

/* The rule at `address` in one of the tables of a loaded image, and its entry. Thread-safe. */
bool image_table_rule(struct files *files, struct image *image, enum frame_table table, u64 address,
		      struct cfi_entry *entry, struct unwind_rule *rule);
void frame_tables_free(struct frame_tables *tables);
