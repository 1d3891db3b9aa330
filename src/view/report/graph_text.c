/* Draws a graph as a tree, or lists its stacks. */
#include "view/report/graph.h"

#include "view/report/keys.h"
#include "view/share.h"

enum { TREE_MARGIN = 12, TRUNK_INDENT = 3, FORK_INDENT = 11, FLAT_MARGIN = 11, FLAT_INDENT = 16 };

struct branch_list {
	VECTOR_MEMBERS(const struct branch *);
};

static void put_amount(const struct graph *graph, struct weight weight, u64 whole,
		       struct output *output)
{
	if (graph->style.unit == UNIT_PERCENT)
		share_print(output, weight.period, whole, 0);
	else
		text_unsigned(&output->text,
			      graph->style.unit == UNIT_PERIOD ? weight.period : weight.samples, 0);
}

/* Ends the current line with the frame `first`, and gives each later one a line after `margin`. */
static void put_frames(const struct graph *graph, const struct branch *branch, u32 first,
		       const struct text *margin, struct text *text)
{
	for (u32 i = first; i < branch->length; i++) {
		if (i > first)
			text_add(text, margin->data, margin->length);
		function_text(text, branch_frame(graph, branch, i));
		text_char(text, '\n');
	}
}

static void put_stem(const struct text *margin, struct text *text)
{
	text_add(text, margin->data, margin->length);
	text_put(text, "|\n");
}

static void draw_trunk(const struct graph *graph, const struct name *implied, struct text *margin,
		       struct text *text)
{
	const struct branch *trunk = graph->branches.items;
	u32 first = branch_frame(graph, trunk, 0)->name == implied;

	if (first == trunk->length)
		return;
	put_stem(margin, text);
	text_add(text, margin->data, margin->length);
	text_repeat(text, '-', TRUNK_INDENT);
	text_repeat(margin, ' ', TRUNK_INDENT);
	put_frames(graph, trunk, first, margin, text);
}

/* Leaves the margin as the branches below this one need it. */
static void draw_branch(const struct graph *graph, const struct branch *branch, struct text *margin,
			struct output *output)
{
	struct text *text = &output->text;

	if (branch->length)
		put_stem(margin, text);
	text_char(margin, branch->is_last ? ' ' : '|');
	text_add(text, margin->data, margin->length);
	text_repeat(margin, ' ', FORK_INDENT - 1);
	text_put(text, "--");
	put_amount(graph, branch->total, branch->whole, output);
	text_put(text, branch->length ? "--" : "--[...]\n");
	put_frames(graph, branch, 0, margin, text);
}

static struct error *draw_tree(const struct graph *graph, const struct name *implied,
			       struct text *margin, struct output *output)
{
	text_repeat(margin, ' ', TREE_MARGIN);
	TRY_ALLOC(!margin->failed);
	if (graph->has_trunk)
		draw_trunk(graph, implied, margin, &output->text);

	size_t left = margin->length;

	if (left == TREE_MARGIN && graph->branches.count == graph->has_trunk)
		return NULL;
	for (size_t i = graph->has_trunk; i < graph->branches.count; i++) {
		const struct branch *branch = &graph->branches.items[i];

		margin->length = left + (size_t)FORK_INDENT * (branch->depth - graph->has_trunk);
		draw_branch(graph, branch, margin, output);
		TRY_ALLOC(!margin->failed);
		TRY(output_drain(output));
	}
	text_char(&output->text, '\n');
	return NULL;
}

static int compare_ends(const void *left, const void *right)
{
	const struct branch *a = *(const struct branch *const *)left;
	const struct branch *b = *(const struct branch *const *)right;
	int order = share_compare(a->own, b->own);

	return order ? order : COMPARE(a, b);
}

/* Finds the branches in which enough stacks end, heaviest first. */
static struct error *find_ends(const struct graph *graph, struct branch_list *ends)
{
	u64 least_period = graph_least_period(&graph->style, graph->event_period);

	VECTOR_EACH(&graph->branches, branch)
		if (branch->own.samples && branch->own.period >= least_period)
			TRY_ALLOC(VECTOR_PUSH(ends, branch));
	sort_items(ends->items, ends->count, sizeof(struct branch *), compare_ends);
	if (graph->style.limit)
		ends->count = MIN(ends->count, graph->style.limit);
	return NULL;
}

/* The branch and all above it, as one. Its own tally has come the whole way. */
static struct branch whole_stack(const struct graph *graph, const struct branch *end)
{
	struct branch stack = *end;

	while (stack.parent != NO_PARENT) {
		const struct branch *above = &graph->branches.items[stack.parent];

		stack.level -= graph_step(graph) * (s32)above->length;
		stack.length += above->length;
		stack.parent = above->parent;
	}
	return stack;
}

static void put_flat(const struct graph *graph, const struct branch *stack, struct output *output)
{
	struct text *text = &output->text;

	text_repeat(text, ' ', FLAT_MARGIN);
	put_amount(graph, stack->own, stack->whole, output);
	text_char(text, '\n');
	for (u32 i = 0; i < stack->length; i++) {
		text_repeat(text, ' ', FLAT_INDENT);
		function_text(text, branch_frame(graph, stack, i));
		text_char(text, '\n');
	}
	text_char(text, '\n');
}

static void put_folded(const struct graph *graph, const struct branch *stack, struct output *output)
{
	struct text *text = &output->text;

	put_amount(graph, stack->own, stack->whole, output);
	for (u32 i = 0; i < stack->length; i++) {
		text_char(text, i ? ';' : ' ');

		size_t start = text->length;

		function_text(text, branch_frame(graph, stack, i));
		/* Java's names hold semicolons, which would split the frame. */
		for (; start < text->length; start++)
			if (text->data[start] == ';')
				text->data[start] = ':';
	}
	text_char(text, '\n');
}

static struct error *list_stacks(const struct graph *graph, struct branch_list *ends,
				 struct output *output)
{
	TRY(find_ends(graph, ends));
	VECTOR_EACH(ends, end) {
		struct branch stack = whole_stack(graph, *end);

		if (graph->style.form == GRAPH_FLAT)
			put_flat(graph, &stack, output);
		else
			put_folded(graph, &stack, output);
		TRY(output_drain(output));
	}
	return NULL;
}

struct error *graph_print(const struct graph *graph, const struct name *implied,
			  struct output *output)
{
	struct branch_list ends = {0};
	struct text margin = {0};
	struct error *error = graph_style_is_tree(&graph->style)
				      ? draw_tree(graph, implied, &margin, output)
				      : list_stacks(graph, &ends, output);

	VECTOR_FREE(&ends);
	text_free(&margin);
	return error;
}
