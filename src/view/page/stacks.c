/* What every page has: functions, the call tree and its tallies. */
#include "view/page/parts.h"

struct error *page_stacks_add(struct page_stacks *stacks, const struct tally *tally, size_t event)
{
	struct page_tally entry = {tally, .event = (u32)event};

	TRY_ALLOC(call_tree_add(&stacks->tree, tally, &entry.node) &&
		  VECTOR_PUSH(&stacks->tallies, entry));
	return NULL;
}

void page_stacks_free(struct page_stacks *stacks)
{
	call_tree_free(&stacks->tree);
	VECTOR_FREE(&stacks->tallies);
}

/* Gives each function the number of its binary. Those of one path are one. */
static struct error *write_binaries(const struct call_tree *tree, u32 *numbers,
				    struct table *by_path, struct json *json)
{
	json_begin_array(json, "binaries");
	for (size_t i = 0; i < tree->functions.count; i++) {
		const struct binary *binary = tree->functions.items[i]->binary;
		const u32 *known = table_get(by_path, (uintptr_t)binary->path);

		numbers[i] = known ? *known : (u32)by_path->count;
		if (known)
			continue;
		TRY_ALLOC(table_set(by_path, (uintptr_t)binary->path, &numbers[i]));
		json_begin_object(json, NULL);
		json_string(json, "name", binary->short_name->printable);
		json_string(json, "path", binary->path->printable);
		json_bool(json, "kernel",
			  binary->mode == MODE_KERNEL || binary->mode == MODE_GUEST_KERNEL);
		json_end_object(json);
	}
	json_end_array(json);
	return NULL;
}

static struct error *write_functions(const struct call_tree *tree, struct json *json)
{
	u32 *numbers = calloc(tree->functions.count + 1, sizeof(*numbers));
	struct table by_path = {0};

	TRY_ALLOC(numbers);

	struct error *error = write_binaries(tree, numbers, &by_path, json);

	json_begin_object(json, "functions");
	json_begin_array(json, "name");
	VECTOR_EACH(&tree->functions, function)
		json_string(json, NULL,
			    function_is_named(*function) ? (*function)->name->printable : "");
	json_end_array(json);
	JSON_COLUMN(json, "binary", &tree->functions, each, numbers[each - tree->functions.items]);
	JSON_COLUMN(json, "inlined", &tree->functions, each, (*each)->inlined);
	json_end_object(json);
	table_free(&by_path);
	free(numbers);
	return error;
}

static void write_nodes(const struct call_tree *tree, struct json *json)
{
	json_begin_object(json, "nodes");
	JSON_COLUMN(json, "back", &tree->nodes, node,
		    node->caller == NO_CALLER ? 0 : (u32)(node - tree->nodes.items) - node->caller);
	JSON_COLUMN(json, "function", &tree->nodes, node, node->function);
	json_end_object(json);
}

static void write_tallies(const struct page_stacks *stacks, struct json *json)
{
	json_begin_object(json, "tallies");
	JSON_COLUMN(json, "node", &stacks->tallies, each, each->node);
	JSON_COLUMN(json, "event", &stacks->tallies, each, each->event);
	JSON_COLUMN(json, "source", &stacks->tallies, each, each->tally->source->index);
	JSON_COLUMN(json, "samples", &stacks->tallies, each, each->tally->weight.samples);
	JSON_COLUMN(json, "period", &stacks->tallies, each, each->tally->weight.period);
	json_end_object(json);
}

struct error *page_stacks_json(const struct page_stacks *stacks, struct json *json)
{
	write_nodes(&stacks->tree, json);
	write_tallies(stacks, json);
	return write_functions(&stacks->tree, json);
}
