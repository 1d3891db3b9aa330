/*
 * The call graph of one row. It is built from the top, by splitting the row's stacks at each fork,
 * so that nothing below the threshold is ever looked at.
 */
#pragma once

#include "base/output.h"
#include "base/table.h"
#include "view/report/graph_style.h"
#include "view/report/trail.h"

#define NO_PARENT SIZE_MAX

/* A run of frames without a fork. */
struct branch {
	const struct tally *tally; /* one that has these frames */
	s32 level;		   /* of the first of them in it */
	u32 length; /* 0: it stands for all that a fractal graph leaves out at this fork */
	u32 depth;  /* how many branches lie above */
	size_t parent;
	bool is_last; /* of those at its fork */
	struct weight total;
	struct weight own; /* of the stacks that end here */
	u64 whole;	   /* the period that its percentage is of */
};

/* Zeroed but for `style`, it is ready, and serves for one row after another. */
struct graph {
	struct graph_style style;
	VECTOR(struct branch) branches; /* each before those below it; the heavier ones first */
	bool has_trunk;			/* all stacks begin with the first branch */

	u64 event_period;
	VECTOR(struct fork_arm) pending;
	struct trails trails; /* those of the pending arms, in the same order */
	VECTOR(struct arm_frame *) forking;
	VECTOR(struct sorted_trail) sorting;
	struct table frames_by_function, frames_by_name;
	struct arena arena;
};

/* The least period that a stack needs to be shown, where the threshold is a share of `whole`. */
u64 graph_least_period(const struct graph_style *style, u64 whole);

MUST_CHECK struct error *graph_build(struct graph *graph, const struct trails *trails,
				     u64 event_period);
void graph_free(struct graph *graph);

/* Which way a trail moves through its stack. */
static inline s32 graph_step(const struct graph *graph)
{
	return graph->style.order == ORDER_CALLER ? 1 : -1;
}

static inline const struct function *branch_frame(const struct graph *graph,
						  const struct branch *branch, u32 index)
{
	return frame_at(branch->tally, branch->level + graph_step(graph) * (s32)index);
}

/* Draws it as perf does. A trunk that begins with `implied`, which may be NULL, leaves it out. */
MUST_CHECK struct error *graph_print(const struct graph *graph, const struct name *implied,
				     struct output *output);
