#include "view/report/trail.h"

static u32 count_shared(const struct tally *a, const struct tally *b)
{
	u32 shared = 0, most = MIN(a->depth, b->depth);

	while (shared < most &&
	       reads_alike(a->stack[a->depth - 1 - shared], b->stack[b->depth - 1 - shared]))
		shared++;
	return shared;
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE((uintptr_t)a, (uintptr_t)b);
}

/* Any order that keeps like stacks together will do: none of it reaches the output. */
static int compare_stacks(const void *left, const void *right)
{
	const struct sorted_stack *a = left, *b = right;

	if (a->group != b->group)
		return compare_addresses(a->group, b->group);

	s32 level = (s32)count_shared(a->tally, b->tally);
	const struct function *in_a = frame_at(a->tally, level), *in_b = frame_at(b->tally, level);

	if (!in_a || !in_b)
		return compare_addresses(in_a, in_b);
	if (in_a->name != in_b->name)
		return compare_addresses(in_a->name, in_b->name);
	return compare_addresses(in_a->binary->short_name, in_b->binary->short_name);
}

void stacks_sort(struct sorted_stack *stacks, size_t count)
{
	sort_items(stacks, count, sizeof(*stacks), compare_stacks);
	for (size_t i = 0; i < count; i++) {
		const struct tally *tally = stacks[i].tally;

		if (i && stacks[i - 1].group == stacks[i].group)
			stacks[i].shared = count_shared(stacks[i - 1].tally, tally);
		/* These sums may wrap; their differences are still right. */
		stacks[i + 1].before.samples = stacks[i].before.samples + tally->weight.samples;
		stacks[i + 1].before.period = stacks[i].before.period + tally->weight.period;
	}
}

static bool can_join(const struct trail *trail, const struct sorted_stack *stack, s32 level)
{
	return stack && trail->first + trail->count == stack && trail->level == level &&
	       stack->shared > (u32)level && trail->count < UINT32_MAX;
}

bool trails_add(struct trails *trails, const struct sorted_stack *stack, s32 level)
{
	if (!trails->count || !can_join(&VECTOR_LAST(trails), stack, level))
		return VECTOR_PUSH(trails, (struct trail){stack, 1, level});
	VECTOR_LAST(trails).count++;
	return true;
}

struct trail trail_split(struct trail *trail)
{
	const struct function *next = frame_at(trail->first->tally, trail->level);
	u32 alike = 1, most = trail->count;

	/* Most trails do not split, so the search begins with the last stack. */
	for (u32 probe = most; alike < most; probe = most - (most - alike) / 2) {
		if (reads_alike(next, frame_at(trail->first[probe - 1].tally, trail->level)))
			alike = probe;
		else
			most = probe - 1;
	}

	struct trail front = {trail->first, alike, trail->level};

	trail->first += alike;
	trail->count -= alike;
	return front;
}
