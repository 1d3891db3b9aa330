#include "format/sort_refs.h"

static const struct ref *end_of_run(const struct ref *at, const struct ref *end)
{
	while (at < end && ++at < end && at[-1].order <= at->order)
		;
	return at;
}

/* Merges the runs pairwise and returns how many are left. */
static size_t merge_pairs(const struct ref *left, const struct ref *end, struct ref *to)
{
	size_t runs = 0;

	for (; left < end; runs++) {
		const struct ref *middle = end_of_run(left, end), *right = middle;
		const struct ref *stop = end_of_run(middle, end);

		while (left < middle && right < stop)
			*to++ = right->order < left->order ? *right++ : *left++;
		while (left < middle)
			*to++ = *left++;
		while (right < stop)
			*to++ = *right++;
		left = stop;
	}
	return runs;
}

bool sort_refs(struct refs *refs, struct refs *scratch)
{
	size_t count = refs->count;

	if (count < 2 || end_of_run(refs->items, refs->items + count) == refs->items + count)
		return true;
	scratch->count = 0;
	if (!VECTOR_RESERVE(scratch, count))
		return false;
	scratch->count = count;
	for (size_t runs = 2; runs > 1;) {
		struct refs merged = *scratch;

		runs = merge_pairs(refs->items, refs->items + count, merged.items);
		*scratch = *refs;
		*refs = merged;
	}
	return true;
}
