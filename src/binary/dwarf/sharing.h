/*
 * Several units may point at one table, as those of dwz, Go and LLVM's link-time optimization do.
 * One of them reads it for all, so that time and memory grow only with the size of the file.
 */
#pragma once

#include "base/types.h"

struct dwarf_file;

enum table_kind { ABBREVIATION_TABLE, LINE_TABLE, TABLE_KINDS };

/* Where a unit's table lies in its section. */
struct table_place {
	u64 offset;
	u64 room;	     /* the most bytes that it can have; 0: there is none */
	struct unit *reader; /* the first unit that has this table */
	bool is_shared;
};

/* Completes the places of one kind, which come in as if each unit were alone. */
void share_tables(struct dwarf_file *file, enum table_kind kind);
