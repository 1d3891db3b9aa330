#include "profile/order.h"

#include "base/pool.h"

static int name_compare(const struct name *a, const struct name *b)
{
	if (a == b)
		return 0;
	return a && b ? strcmp(a->raw, b->raw) : COMPARE(a != NULL, b != NULL);
}

int function_compare(const struct function *a, const struct function *b)
{
	if (a == b)
		return 0;

	int order = name_compare(a->name, b->name);

	if (!order)
		order = name_compare(a->binary->path, b->binary->path);
	if (!order)
		order = COMPARE(a->inlined, b->inlined);
	if (!order)
		order = name_compare(a->file, b->file);
	return order ? order : COMPARE(a->line, b->line);
}

/* What is compared first is copied out, because the tallies lie all over the memory. */
struct thread_key {
	u32 source, event;
	s32 pid, tid;
	struct tally *tally;
};

static int by_thread(const void *left, const void *right)
{
	const struct thread_key *a = left, *b = right;

	if (a->source != b->source)
		return COMPARE(a->source, b->source);
	if (a->event != b->event)
		return COMPARE(a->event, b->event);
	return a->pid != b->pid ? COMPARE(a->pid, b->pid) : COMPARE(a->tid, b->tid);
}

static int by_content(const void *left, const void *right)
{
	const struct tally *a = *(const struct tally *const *)left;
	const struct tally *b = *(const struct tally *const *)right;
	int order = a->comm != b->comm ? name_compare(a->comm, b->comm) : COMPARE(a->cpu, b->cpu);

	for (u32 i = 1; !order && i <= MIN(a->depth, b->depth); i++)
		order = function_compare(a->stack[a->depth - i], b->stack[b->depth - i]);
	if (!order)
		order = COMPARE(a->depth, b->depth);
	if (!order)
		order = COMPARE(a->weight.period, b->weight.period);
	if (!order)
		order = COMPARE(a->weight.samples, b->weight.samples);
	/* A file may have been rebuilt while it was recorded. */
	for (u32 i = 0; !order && i < a->depth; i++)
		order = COMPARE(a->stack[i]->binary->index, b->stack[i]->binary->index);
	/* Two static functions may have one name. */
	return order ? order : COMPARE(a->index, b->index);
}

void profile_number_tallies(struct profile *profile)
{
	for (size_t i = 0; i < profile->tallies.count; i++)
		profile->tallies.items[i]->index = (u32)i;
}

struct sorting {
	struct tally **tallies;
	VECTOR(size_t) bounds; /* where each thread's tallies begin, and the last one's end */
};

static bool sort_by_thread(struct sorting *sorting, size_t count)
{
	struct thread_key *keys = calloc(count + 1, sizeof(*keys));
	bool enough = true;

	if (!keys)
		return false;
	for (size_t i = 0; i < count; i++) {
		struct tally *tally = sorting->tallies[i];

		keys[i] = (struct thread_key){(u32)tally->source->index, (u32)tally->event->index,
					      tally->pid, tally->tid, tally};
	}
	sort_items(keys, count, sizeof(*keys), by_thread);
	for (size_t i = 0; i < count; i++) {
		sorting->tallies[i] = keys[i].tally;
		if (!i || by_thread(&keys[i - 1], &keys[i]))
			enough &= VECTOR_PUSH(&sorting->bounds, i);
	}
	free(keys);
	return enough && VECTOR_PUSH(&sorting->bounds, count);
}

static void sort_one_thread(void *context, size_t thread)
{
	const struct sorting *sorting = context;
	size_t first = sorting->bounds.items[thread], end = sorting->bounds.items[thread + 1];

	sort_items((void *)(sorting->tallies + first), end - first, sizeof(struct tally *),
		   by_content);
}

struct error *profile_put_in_order(struct profile *profile, unsigned jobs)
{
	struct sorting sorting = {profile->tallies.items};
	bool enough = sort_by_thread(&sorting, profile->tallies.count);

	if (enough)
		pool_run(jobs, sorting.bounds.count - 1, sort_one_thread, &sorting);
	VECTOR_FREE(&sorting.bounds);
	profile_number_tallies(profile);
	return enough ? NULL : error_no_memory();
}
