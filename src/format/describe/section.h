/* What the parsers of the feature sections share. */
#pragma once

#include "format/describe/features.h"

/* The fewest bytes that a string takes. */
enum { SECTION_STRING_SIZE = 4 };

static inline struct cursor section_cursor(const struct recording *recording, unsigned feature)
{
	return cursor_over(recording->features[feature], recording->big_endian);
}

/* A length, and that many bytes of text and padding. */
static inline struct bytes section_string(struct cursor *cursor)
{
	return cursor_padded_text(cursor, cursor_u32(cursor));
}

/* A 32-bit count of items that take at least `item_size` bytes each. */
static inline size_t section_count(struct cursor *cursor, size_t item_size)
{
	return cursor_count(cursor, cursor_u32(cursor), item_size);
}

/* The verdict on a section that has been read through `cursor`. */
MUST_CHECK struct error *section_check(const struct cursor *cursor, unsigned feature);

/* The parts of features_apply(). A section that ends early shows in the cursor. */
MUST_CHECK struct error *apply_build_ids(struct recording *recording, struct cursor *cursor);
MUST_CHECK struct error *apply_event_names(struct recording *recording, struct cursor *cursor);
MUST_CHECK struct error *apply_groups(struct recording *recording, struct cursor *cursor);
MUST_CHECK struct error *apply_meta_info(struct recording *recording);
