#include "profile/call_tree.h"

#include "profile/order.h"
#include "profile/tallies.h"

/* A table holds pointers, and none that is NULL. */
static void *as_item(size_t number)
{
	return (void *)(number + 1); /* NOLINT(*-no-int-to-ptr) */
}

static u32 as_number(const void *item)
{
	return (u32)((uintptr_t)item - 1);
}

struct wanted {
	const struct call_tree *tree;
	const struct function *function;
};

static bool is_wanted(const void *item, const void *key)
{
	const struct wanted *wanted = key;

	return function_compare(wanted->tree->functions.items[as_number(item)], wanted->function) ==
	       0;
}

static void *number_by_content(struct call_tree *tree, const struct function *function)
{
	u64 hash =
		hash_pointer(hash_pointer(function->line, function->name), function->binary->path);
	void *item =
		table_find(&tree->by_content, hash, is_wanted, &(struct wanted){tree, function});

	if (item)
		return item;
	item = as_item(tree->functions.count);
	return VECTOR_PUSH(&tree->functions, function) && table_add(&tree->by_content, hash, item)
		       ? item
		       : NULL;
}

bool call_tree_number(struct call_tree *tree, const struct function *function, u32 *number)
{
	void *item = table_get(&tree->by_pointer, (uintptr_t)function);

	if (!item && !((item = number_by_content(tree, function)) &&
		       table_set(&tree->by_pointer, (uintptr_t)function, item)))
		return false;
	*number = as_number(item);
	return true;
}

static bool descend(struct call_tree *tree, const struct function *function, u32 *node)
{
	struct call_node callee = {*node};

	if (!call_tree_number(tree, function, &callee.function))
		return false;

	u64 call = (u64)callee.caller << 32 | callee.function;
	void *item = table_get(&tree->by_call, call);

	if (!item) {
		item = as_item(tree->nodes.count);
		if (!VECTOR_PUSH(&tree->nodes, callee) || !table_set(&tree->by_call, call, item))
			return false;
	}
	*node = as_number(item);
	return VECTOR_PUSH(&tree->last_path, *node);
}

bool call_tree_add(struct call_tree *tree, const struct tally *tally, u32 *leaf)
{
	const struct tally *last = tree->last;
	size_t shared = 0;

	while (shared < MIN(tree->last_path.count, tally->depth) &&
	       tally->stack[tally->depth - 1 - shared] == last->stack[last->depth - 1 - shared])
		shared++;
	tree->last = tally;
	tree->last_path.count = shared;
	*leaf = shared ? VECTOR_LAST(&tree->last_path) : NO_CALLER;
	for (size_t i = tally->depth - shared; i > 0; i--)
		if (!descend(tree, tally->stack[i - 1], leaf))
			return false;
	add_weight(&tree->nodes.items[*leaf].self, tally->weight);
	return true;
}

void call_tree_free(struct call_tree *tree)
{
	VECTOR_FREE(&tree->functions);
	VECTOR_FREE(&tree->nodes);
	VECTOR_FREE(&tree->last_path);
	table_free(&tree->by_pointer);
	table_free(&tree->by_content);
	table_free(&tree->by_call);
	tree->last = NULL;
}
