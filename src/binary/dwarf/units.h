/* A file of DWARF as a list of units, and the values that a unit keeps in other sections. */
#pragma once

#include "binary/dwarf/entries.h"
#include "binary/dwarf/sharing.h"
#include "binary/files.h"

enum dwarf_section {
	SECTION_INFO,
	SECTION_ABBREV,
	SECTION_STR,
	SECTION_STR_OFFSETS,
	SECTION_RNGLISTS,
	SECTION_RANGES,
	SECTION_ADDR,
	SECTION_LINE,
	SECTION_LINE_STR,
	SECTION_COUNT
};

struct unit {
	struct dwarf_file *file;
	u32 index;	      /* in its file */
	struct bytes content; /* from its header on */
	struct encoding encoding;
	u8 type, header_size;
	struct table_place tables[TABLE_KINDS];
	u64 split_id;

	/* From its first entry: */
	bool is_c;
	u64 base_address, addresses_base, strings_base, range_lists_base;
	/* Of a split unit: the one that stands for it in the program, and has its addresses. */
	const struct unit *skeleton;
	u64 ranges_base; /* of a split unit of version 4, in its skeleton's .debug_ranges */

	/* Of the reader of a table: */
	pthread_mutex_t lock;
	struct once abbreviations_read;
	struct abbreviations abbreviations;
};

struct dwarf_file {
	struct files *files;
	struct image *image;
	bool is_split;		       /* its sections' names end in ".dwo" */
	struct dwarf_file *supplement; /* what dwz moved out of it; may be NULL */
	VECTOR(struct unit) units;

	pthread_mutex_t lock;
	struct once fetched[SECTION_COUNT];
	struct bytes sections[SECTION_COUNT];
};

/* NULL when memory runs out. It has no units yet. */
struct dwarf_file *dwarf_file_create(struct files *files, struct image *image, bool is_split);
void dwarf_file_destroy(struct dwarf_file *file);
/* Before the units are listed: lets the file see only a part of a section. */
void dwarf_file_narrow(struct dwarf_file *file, enum dwarf_section section, u64 offset, u64 size);

typedef void unit_visitor(void *context, struct unit *unit, const struct entry *root);

/* Reads the header and first entry of each unit, the last unit first. `visit` may be NULL. */
void dwarf_file_list_units(struct dwarf_file *file, unit_visitor *visit, void *context);

/* From `offset` to the end of a section, which is read on first use. */
struct cursor dwarf_section_at(struct dwarf_file *file, enum dwarf_section section, u64 offset);
/* The unit that holds an offset of .debug_info, which becomes one in the unit; or NULL. */
struct unit *dwarf_file_unit_at(struct dwarf_file *file, u64 *offset);

/* From `offset` in the unit to its end. */
struct cursor unit_content_at(const struct unit *unit, u64 offset);
bool unit_read_entry(const struct unit *unit, u64 offset, struct entry *entry);
bool unit_read_root(const struct unit *unit, struct entry *root);
const struct abbreviations *unit_abbreviations(const struct unit *unit);
/* The bytes in which its table lies, from the start of that. */
struct cursor unit_table(const struct unit *unit, enum table_kind kind);

/* NULL if the value is no string, or cannot be found. */
const char *unit_string(const struct unit *unit, struct value value);
/* 0 if the value is no address, or cannot be found. */
u64 unit_address(const struct unit *unit, struct value value);
/* Item `index` of a table of `size`-byte numbers at `base` of a section; 0 if there is none. */
u64 dwarf_table_item(struct dwarf_file *file, enum dwarf_section section, u64 base, u64 index,
		     u8 size);
