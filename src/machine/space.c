#include "machine/space.h"

#include "base/table.h"

static bool keep_part(struct space_maker *maker, const struct mapping *whole, u64 start, u64 end)
{
	if (start >= end)
		return true;
	if (start == whole->start && end == whole->end)
		return VECTOR_PUSH(&maker->merged, whole);

	struct mapping *part = ARENA_NEW(&maker->arena, struct mapping);

	if (part)
		*part = (struct mapping){start, end, whole->placement};
	return part && VECTOR_PUSH(&maker->merged, part);
}

/* Adds to the maker's upper mappings what they do not hide of `layer`. */
static struct error *absorb(struct space_maker *maker, const struct space *layer)
{
	struct mappings upper = maker->upper;
	size_t next = 0;
	u64 settled = 0;

	maker->merged.count = 0;
	for (size_t i = 0; i < layer->count; i++) {
		const struct mapping *lower = layer->mappings[i];

		for (; next < upper.count && upper.items[next]->start < lower->end; next++) {
			const struct mapping *over = upper.items[next];

			TRY_ALLOC(keep_part(maker, lower, MAX(lower->start, settled), over->start));
			TRY_ALLOC(VECTOR_PUSH(&maker->merged, over));
			settled = over->end;
		}
		TRY_ALLOC(keep_part(maker, lower, MAX(lower->start, settled), lower->end));
	}
	for (; next < upper.count; next++)
		TRY_ALLOC(VECTOR_PUSH(&maker->merged, upper.items[next]));
	maker->upper = maker->merged;
	maker->merged = upper;
	return NULL;
}

/*
 * The new layer absorbs those of lesser rank. With random ranks, a space of n mappings has about
 * ln n layers, and a new one about as many mappings, however often the space has been forked.
 */
struct error *space_map(struct space_maker *maker, const struct space **space,
			struct mapping mapping)
{
	u32 rank = (u32)hash_number(hash_number(++maker->layers_made));
	const struct space *older = *space;
	struct mapping *kept = ARENA_NEW(&maker->arena, struct mapping);

	maker->upper.count = 0;
	TRY_ALLOC(kept && VECTOR_PUSH(&maker->upper, kept));
	*kept = mapping;
	for (; older && older->rank < rank; older = older->older)
		TRY(absorb(maker, older));

	size_t count = maker->upper.count;
	struct space *layer = ARENA_NEW(&maker->arena, struct space);
	const void *mappings =
		arena_copy(&maker->arena, (const void *)maker->upper.items, count * sizeof(void *));

	TRY_ALLOC(layer && mappings);
	*layer = (struct space){older, (const struct mapping *const *)mappings, (u32)count, rank};
	*space = layer;
	return NULL;
}

void space_maker_free(struct space_maker *maker)
{
	arena_free(&maker->arena);
	VECTOR_FREE(&maker->upper);
	VECTOR_FREE(&maker->merged);
}

/* The index of the layer's first mapping that ends after `address`. */
static size_t first_ending_after(const struct space *layer, u64 address)
{
	size_t low = 0, high = layer->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (layer->mappings[middle]->end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct mapping space_find(const struct space *space, u64 address)
{
	struct mapping visible = {0, UINT64_MAX};

	for (const struct space *layer = space; layer; layer = layer->older) {
		size_t index = first_ending_after(layer, address);

		if (index)
			visible.start = MAX(visible.start, layer->mappings[index - 1]->end);
		if (index == layer->count)
			continue;

		const struct mapping *mapping = layer->mappings[index];

		if (mapping->start <= address)
			return (struct mapping){MAX(visible.start, mapping->start),
						MIN(visible.end, mapping->end), mapping->placement};
		visible.end = MIN(visible.end, mapping->start);
	}
	return visible;
}

u64 space_lowest_address(const struct space *space)
{
	u64 lowest = UINT64_MAX;

	for (const struct space *layer = space; layer; layer = layer->older)
		if (layer->count)
			lowest = MIN(lowest, layer->mappings[0]->start);
	return lowest;
}
