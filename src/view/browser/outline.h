/* One event's rows and their call graphs, as lines that fold. It knows nothing of terminals. */
#pragma once

#include "view/report/model.h"

/* What the user has narrowed the table to. */
struct zoom {
	const struct tally *thread; /* one of its tallies; may be NULL */
	const struct name *binary;  /* may be NULL */
	struct text search;
	bool turned; /* graphs run against the report's order */
};

struct fold {
	bool is_open, can_open;
};

struct limb {
	struct branch branch;
	struct fold fold;
	size_t end; /* the first limb that is not below it */
};

struct entry {
	const struct row *row;
	struct fold fold;
	bool is_wanted; /* by the search */
	bool has_limbs; /* they are made when it is first opened */
	bool has_trunk;
	struct limb *limbs;
	size_t limb_count;
	size_t end; /* the first entry that is not below it */
};

struct outline_line {
	struct entry *entry;
	struct limb *limb; /* NULL: the row itself */
	u32 frame;	   /* among the limb's */
};

/* Zeroed, it is empty. */
struct outline {
	struct sheet sheet;
	struct graph graph;
	double threshold;
	VECTOR(struct entry) entries;
	VECTOR(struct outline_line) lines; /* those that no fold hides */
};

/* Starts anew from one of a report's sheets, with everything closed. */
MUST_CHECK struct error *outline_build(struct outline *outline, const struct sheet *whole,
				       const struct zoom *zoom);
void outline_free(struct outline *outline);

/* NULL for a line that has no fold of its own. */
struct fold *line_fold(const struct outline_line *line);
/* The function whose code a line is about, or for an inlined one its host. NULL if several. */
const struct function *line_function(const struct outline *outline,
				     const struct outline_line *line);
/* Its short name, likewise. */
const struct name *line_binary(const struct outline *outline, const struct outline_line *line);

/* Each leaves `*cursor` on its line, or on the nearest above that is still there. */
MUST_CHECK struct error *outline_toggle(struct outline *outline, size_t *cursor);
MUST_CHECK struct error *outline_set_below(struct outline *outline, size_t *cursor, bool open);
MUST_CHECK struct error *outline_set_all(struct outline *outline, size_t *cursor, bool open);
