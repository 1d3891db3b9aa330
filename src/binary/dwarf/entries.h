/* Debugging information entries, and the abbreviations that say what each one holds. */
#pragma once

#include "base/vector.h"
#include "binary/dwarf/forms.h"

/* The attributes that tell of code and its source; absent ones are zero. */
struct entry {
	struct value name, linkage_name, origin;
	struct value low_pc, high_pc, ranges;
	struct value call_file, call_line;
	/* Of a unit: */
	struct value language, directory, line_table;
	struct value addresses_base, strings_base, range_lists_base;
	struct value split_name, split_id, split_ranges_base;
};

/* Passing an entry takes one step for each value of varying size, and a last one. */
struct step {
	u16 fixed_bytes;
	u16 form; /* of the value after those; 0 in the last step */
};

struct abbreviation {
	const u8 *attributes; /* NULL if the code is not in use */
	u32 first_step;
	u16 tag;
	bool has_children : 1;
	bool has_code : 1;
	bool leaps : 1; /* no code but methods lies below it, and its last value points past that */
	bool may_have_methods : 1; /* in other languages than C */
};

struct abbreviations {
	VECTOR(struct abbreviation) by_code;
	VECTOR(struct step) steps;
	const u8 *end;
	struct encoding encoding;
};

/* False when memory runs out. */
MUST_CHECK bool abbreviations_read(struct abbreviations *table, struct cursor content,
				   const struct encoding *encoding);
void abbreviations_free(struct abbreviations *table);

/* NULL if there is none; code 0 ends a list of siblings. */
static inline const struct abbreviation *abbreviation_of(const struct abbreviations *table,
							 u64 code)
{
	return code < table->by_code.count && table->by_code.items[code].attributes
		       ? &table->by_code.items[code]
		       : NULL;
}

/* Reads the entry whose code was just taken from `info`. */
void entry_read(struct cursor *info, const struct abbreviations *table,
		const struct abbreviation *abbreviation, struct entry *entry);
/* Reads one entry with its code, and searches the `table` as it is in the file. */
bool entry_read_alone(struct cursor *info, struct cursor table, const struct encoding *encoding,
		      struct entry *entry);

/* Passes the entry whose code was just taken, and gives the last of its values that took a step. */
static inline struct value entry_skip(struct cursor *info, const struct abbreviations *table,
				      const struct abbreviation *abbreviation)
{
	struct value last = {0};

	for (const struct step *step = &table->steps.items[abbreviation->first_step];; step++) {
		cursor_skip(info, step->fixed_bytes);
		if (!step->form)
			return last;
		if (step->form == DW_FORM_exprloc)
			cursor_skip(info, cursor_varint(info));
		else
			last = form_read(info, step->form, &table->encoding);
	}
}
