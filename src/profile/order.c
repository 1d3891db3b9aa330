#include "profile/order.h"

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

static int by_origin(const struct tally *a, const struct tally *b)
{
	if (a->source != b->source)
		return COMPARE(a->source->index, b->source->index);
	if (a->event != b->event)
		return COMPARE(a->event->index, b->event->index);
	if (a->pid != b->pid)
		return COMPARE(a->pid, b->pid);
	if (a->tid != b->tid)
		return COMPARE(a->tid, b->tid);
	return a->comm != b->comm ? name_compare(a->comm, b->comm) : COMPARE(a->cpu, b->cpu);
}

static int by_content(const void *left, const void *right)
{
	const struct tally *a = *(const struct tally *const *)left;
	const struct tally *b = *(const struct tally *const *)right;
	int order = by_origin(a, b);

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

void profile_put_in_order(struct profile *profile)
{
	VECTOR_SORT(&profile->tallies, by_content);
	profile_number_tallies(profile);
}
