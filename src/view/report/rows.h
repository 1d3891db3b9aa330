/* Adds the tallies of one event up into ordered rows. */
#pragma once

#include "view/report/graph.h"
#include "view/report/keys.h"

/* The heaviest stack in a row, and the row's frame in it. */
struct row_example {
	const struct tally *tally;
	s32 level;
	bool has_other_functions, has_other_binaries; /* the row has */
};

struct row {
	struct weight self;
	struct weight total; /* with the samples in its callees, if those count */
	u32 height;	     /* the most frames that were seen below it */
	struct row *parent;  /* in a hierarchy; otherwise NULL */

	/* The rows that are shown, in order. */
	struct row *next, *first_child;

	struct row_example *example; /* if the rules keep them */

	bool has_graph;
	struct trails trails; /* where its graph begins */

	size_t last_visit; /* so that recursion counts once */
	size_t first_key, key_count;
	struct value values[];
};

/* How rows are made. */
struct row_rules {
	const struct keys *keys;
	const struct task_names *tasks;
	bool hierarchy;
	bool children;
	bool keeps_examples;
	const struct name *binary; /* if not NULL, only its frames get rows */
	double percent_limit;
	struct graph_style graph;
};

/* One event's part of a report. Events of the same name in different files share one. */
struct sheet {
	const struct name *event, *title;
	struct weight all;
	bool has_stacks;
	VECTOR(const struct tally *) tallies;
	struct row_rules rules;
	struct row *first_row;
	struct arena arena;
};

/* Fills in `first_row` from all that stands before it. */
MUST_CHECK struct error *sheet_make_rows(struct sheet *sheet);
void sheet_free(struct sheet *sheet);

/* The row that is shown after this one, at any level of the hierarchy; NULL after the last. */
struct row *row_following(const struct row *row);
