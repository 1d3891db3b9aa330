#include "machine/space.h"

#include "base/table.h"

static struct space *new_node(struct space_maker *maker, struct space content)
{
	struct space *node = ARENA_NEW(&maker->arena, struct space);

	maker->out_of_memory |= !node;
	if (node) {
		*node = content;
		node->draft = maker->draft;
	}
	return node;
}

static struct space *editable(struct space_maker *maker, const struct space *node)
{
	if (!node || node->draft == maker->draft)
		return (struct space *)node;
	return new_node(maker, *node);
}

static const struct space *new_leaf(struct space_maker *maker, struct mapping mapping)
{
	struct mapping *kept = ARENA_NEW(&maker->arena, struct mapping);
	u64 priority = hash_number(hash_number(++maker->nodes_made));

	maker->out_of_memory |= !kept;
	if (!kept)
		return NULL;
	*kept = mapping;
	return new_node(maker, (struct space){.mapping = kept, .priority = (u32)priority});
}

/* Parts the mappings that start below `address` from the others. */
static void split(struct space_maker *maker, const struct space *tree, u64 address,
		  const struct space **below, const struct space **rest)
{
	for (struct space *node; (node = editable(maker, tree));) {
		if (node->mapping->start < address) {
			*below = node;
			below = &node->higher;
			tree = node->higher;
		} else {
			*rest = node;
			rest = &node->lower;
			tree = node->lower;
		}
	}
	*below = *rest = NULL;
}

/* All of `low` lies below all of `high`. */
static const struct space *join(struct space_maker *maker, const struct space *low,
				const struct space *high)
{
	const struct space *root = NULL, **link = &root;

	while (low && high) {
		bool low_on_top = low->priority > high->priority;
		struct space *node = editable(maker, low_on_top ? low : high);

		if (!node)
			return NULL;
		*link = node;
		link = low_on_top ? &node->higher : &node->lower;
		*(low_on_top ? &low : &high) = *link;
	}
	*link = low ? low : high;
	return root;
}

static const struct mapping *highest(const struct space *tree)
{
	while (tree && tree->higher)
		tree = tree->higher;
	return tree ? tree->mapping : NULL;
}

struct error *space_map(struct space_maker *maker, const struct space **space,
			struct mapping mapping)
{
	const struct space *below, *covered, *above, *replaced;

	split(maker, *space, mapping.start, &below, &above);
	split(maker, above, mapping.end, &covered, &above);

	/* The mappings that reach over either end keep their outer part. */
	const struct mapping *before = highest(below);
	const struct mapping *last = covered ? highest(covered) : before;

	if (last && last->end > mapping.end) {
		struct mapping tail = {mapping.end, last->end, last->placement};

		above = join(maker, new_leaf(maker, tail), above);
	}
	if (before && before->end > mapping.start) {
		struct mapping head = {before->start, mapping.start, before->placement};

		split(maker, below, before->start, &below, &replaced);
		below = join(maker, below, new_leaf(maker, head));
	}
	*space = join(maker, join(maker, below, new_leaf(maker, mapping)), above);
	TRY_ALLOC(!maker->out_of_memory);
	return NULL;
}
