/*
 * Stacks, sorted so that those which begin alike lie together. A graph follows all of these as one
 * trail, so its cost depends on how many ways there are, not on how many stacks take them.
 */
#pragma once

#include "profile/profile.h"

struct sorted_stack {
	const struct tally *tally;
	void *group;	      /* the caller's: stacks are sorted by this first */
	u32 shared;	      /* how many outer frames read as the previous stack's do */
	struct weight before; /* of all earlier stacks */
};

/* Neighbours that read alike in all frames outside `level`. The outermost frame has level 0. */
struct trail {
	const struct sorted_stack *first;
	u32 count;
	s32 level; /* of the next frame to follow */
};

struct trails {
	VECTOR_MEMBERS(struct trail);
};

/* Sorts the stacks and fills in the rest of them. The array has one more item, to end the sums. */
void stacks_sort(struct sorted_stack *stacks, size_t count);

/* Adds one stack, if possible to the last trail. False when memory runs out. */
MUST_CHECK bool trails_add(struct trails *trails, const struct sorted_stack *stack, s32 level);

/* Takes from the trail's front the stacks that have the same next frame, or none. */
struct trail trail_split(struct trail *trail);

/* NULL beyond either end of the stack. */
static inline const struct function *frame_at(const struct tally *tally, s32 level)
{
	return (u32)level < tally->depth ? tally->stack[tally->depth - 1 - (u32)level] : NULL;
}

/* Functions of different files can read alike. Either may be NULL. */
static inline bool reads_alike(const struct function *a, const struct function *b)
{
	return a == b ||
	       (a && b && a->name == b->name && a->binary->short_name == b->binary->short_name);
}

static inline struct weight trail_weight(struct trail trail)
{
	struct weight from = trail.first->before, to = trail.first[trail.count].before;

	return (struct weight){to.samples - from.samples, to.period - from.period};
}
