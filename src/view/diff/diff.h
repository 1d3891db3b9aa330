/* `diff`: for each event, what each function cost before and after, and whether that is chance. */
#pragma once

#include "base/output.h"
#include "profile/call_tree.h"
#include "view/diff/sides.h"

struct diff_options {
	size_t runs_before;
	bool children;	      /* a function's callees count for it */
	bool stacks;	      /* keep them, even without `children` */
	bool share;	      /* figures are percentages of each run */
	double run_variation; /* in percent */
	double percent_limit; /* for rows that do not stand out */
	unsigned max_stack;
};

/* Figures are periods per run, or else percentages. */
struct change {
	const struct match *function; /* NULL for the total */
	double figures[SIDES];
	u64 samples[SIDES]; /* of all runs */
	double noise;
	bool stands_out;
};

struct comparison {
	const struct shared_event *event;
	struct change total;		 /* of the samples that passed the filters */
	VECTOR(struct change) functions; /* those that stand out first, then by size of change */
	double variation;		 /* of a function from run to run, relative */
};

struct diff {
	struct diff_options options;
	struct sides sides;
	VECTOR(struct comparison) comparisons; /* one for each of the sides' events */
};

/* Reads the session's records. The session must outlive the result. */
MUST_CHECK struct error *diff_create(struct session *session, const struct diff_options *options,
				     struct notes *notes, struct diff **result);
void diff_destroy(struct diff *diff);

static inline double change_size(const struct change *change)
{
	return change->figures[AFTER] - change->figures[BEFORE];
}

/* Whether the total grew by more than `percent`, in a way that noise does not explain. */
bool comparison_grew(const struct comparison *comparison, double percent);

/*
 * Judges the paths of a call tree as it does functions, and fills in `stands_out` for each node.
 * `leaves` has a node for each of the event's tallies: those before, and then those after.
 */
MUST_CHECK struct error *diff_judge_paths(struct diff *diff, const struct comparison *comparison,
					  const struct call_tree *tree, const u32 *leaves,
					  bool *stands_out);

MUST_CHECK struct error *diff_print_text(const struct diff *diff, struct output *output);
MUST_CHECK struct error *diff_print_json(const struct diff *diff, struct output *output);
