#include "view/report/graph.h"

#include "view/report/keys.h"
#include "view/report/share.h"

/* The functions that read alike, from whichever file, and their trails at the current fork. */
struct descent {
	struct value identity;
	struct weight weight;
	size_t trail_count;
	struct trail *next_place; /* NULL: not shown */
};

/* A branch whose trails have not been followed yet. */
struct fork_arm {
	struct branch branch;
	struct trail *trails;
	size_t count;
};

struct sorted_trail {
	struct trail trail;
	struct descent *frame;
};

u64 graph_least_period(const struct graph_style *style, u64 whole)
{
	double least = (double)whole * (style->threshold / 100);

	if (least >= (double)whole)
		return whole;
	/* perf rounds up for fractal graphs and down for the others. */
	return (u64)least + (style->form == GRAPH_FRACTAL && (double)(u64)least < least);
}

static bool reads_alike(const struct function *a, const struct function *b)
{
	return a == b || (a->name == b->name && a->binary->short_name == b->binary->short_name);
}

static bool has_identity(const void *item, const void *identity)
{
	return value_compare(&((const struct descent *)item)->identity, identity) == 0;
}

static struct descent *add_frame(struct graph *graph, const struct function *function)
{
	struct descent blank = {{.name = function->name, .place = function->binary->short_name}};
	u64 hash = hash_pointer(hash_pointer(0, blank.identity.name), blank.identity.place);
	struct descent *frame =
		table_find(&graph->frames_by_name, hash, has_identity, &blank.identity);

	if (!frame) {
		frame = arena_copy(&graph->arena, &blank, sizeof(blank));
		if (!frame || !table_add(&graph->frames_by_name, hash, frame))
			return NULL;
	}
	return table_set(&graph->frames_by_function, (uintptr_t)function, frame) ? frame : NULL;
}

static bool has_ended(struct trail trail)
{
	return (u32)trail.position >= trail.tally->depth;
}

/* Weighs the arm's trails by their next frame. Those that have ended are the branch's own. */
static struct error *weigh_trails(struct graph *graph, struct fork_arm *arm)
{
	graph->forking.count = graph->sorting.count = 0;
	TRY_ALLOC(VECTOR_RESERVE(&graph->sorting, arm->count));
	for (const struct trail *trail = arm->trails; trail < arm->trails + arm->count; trail++) {
		if (has_ended(*trail)) {
			share_add(&arm->branch.own, trail->tally->weight);
			continue;
		}

		const struct function *function = trail->tally->stack[trail->position];
		struct descent *frame = table_get(&graph->frames_by_function, (uintptr_t)function);

		if (unlikely(!frame))
			TRY_ALLOC(frame = add_frame(graph, function));
		if (!frame->trail_count++)
			TRY_ALLOC(VECTOR_PUSH(&graph->forking, frame));
		share_add(&frame->weight, trail->tally->weight);
		graph->sorting.items[graph->sorting.count++] = (struct sorted_trail){*trail, frame};
	}
	return NULL;
}

static int compare_frames(const void *left, const void *right)
{
	const struct descent *a = *(struct descent *const *)left,
			     *b = *(struct descent *const *)right;
	int order = share_compare(a->weight, b->weight);

	return order ? order : value_compare(&a->identity, &b->identity);
}

/* Moves the frames that are shown to the front, heaviest first, and counts them. */
static size_t choose_frames(struct graph *graph, u64 least_period)
{
	struct descent **frames = graph->forking.items;
	const struct graph_style *style = &graph->style;
	size_t shown = 0;

	for (size_t i = 0; i < graph->forking.count; i++) {
		struct descent *frame = frames[i];

		if (frame->weight.period >= least_period) {
			frames[i] = frames[shown];
			frames[shown++] = frame;
		}
	}
	sort_items(frames, shown, sizeof(struct descent *), compare_frames);
	return graph_style_is_tree(style) && style->limit ? MIN(shown, style->limit) : shown;
}

/* Leaves the trails of each shown frame side by side, just before its `next_place`. */
static void sort_trails(struct graph *graph, struct trail *trails, size_t shown)
{
	for (size_t i = 0; i < shown; i++) {
		graph->forking.items[i]->next_place = trails;
		trails += graph->forking.items[i]->trail_count;
	}
	VECTOR_EACH(&graph->sorting, sorted)
		if (sorted->frame->next_place)
			*sorted->frame->next_place++ = sorted->trail;
}

static struct weight weight_less(struct weight whole, struct weight part)
{
	return (struct weight){whole.samples - part.samples,
			       whole.period - MIN(part.period, whole.period)};
}

/* Queues the shown frames' arms so that the heaviest comes out first. */
static struct error *queue_arms(struct graph *graph, struct branch branch, size_t shown,
				struct weight whole)
{
	struct weight left_out = whole;

	for (size_t i = 0; i < shown; i++)
		left_out = weight_less(left_out, graph->forking.items[i]->weight);
	branch.is_last = true;
	if (graph->style.form == GRAPH_FRACTAL && shown && left_out.period) {
		branch.total = left_out;
		TRY_ALLOC(VECTOR_PUSH(&graph->pending, (struct fork_arm){branch}));
		branch.is_last = false;
	}
	while (shown--) {
		const struct descent *frame = graph->forking.items[shown];
		struct fork_arm arm = {branch, frame->next_place - frame->trail_count,
				       frame->trail_count};

		arm.branch.total = frame->weight;
		TRY_ALLOC(VECTOR_PUSH(&graph->pending, arm));
		branch.is_last = false;
	}
	return NULL;
}

/* Splits the trails where the branch number `parent`, or else the whole graph, forks. */
static struct error *fork_at(struct graph *graph, struct fork_arm *arm, size_t parent)
{
	TRY(weigh_trails(graph, arm));

	bool fractal = graph->style.form == GRAPH_FRACTAL;
	struct weight onward = weight_less(arm->branch.total, arm->branch.own);
	/* In perf, the first fork's shares are of the row, and a later one's of what goes on. */
	struct weight whole = parent == 0 && graph->has_trunk ? arm->branch.total : onward;
	size_t shown = choose_frames(
		graph,
		graph_least_period(&graph->style, fractal ? onward.period : graph->event_period));
	struct branch below = {
		.depth = parent == NO_PARENT ? 0 : arm->branch.depth + 1,
		.parent = parent,
		.whole = fractal ? whole.period : graph->event_period,
	};

	if (parent == NO_PARENT)
		graph->has_trunk = shown == 1 && graph->forking.count == 1;
	sort_trails(graph, arm->trails, shown);
	TRY(queue_arms(graph, below, shown, whole));
	VECTOR_EACH(&graph->forking, frame)
		**frame = (struct descent){(*frame)->identity};
	return NULL;
}

static u32 frames_left(struct trail trail, s32 step)
{
	return step < 0 ? (u32)trail.position + 1 : trail.tally->depth - (u32)trail.position;
}

/* Moves the arm's trails past the frames that they all share, which make its branch. */
static void follow(struct fork_arm *arm, s32 step)
{
	const struct trail first = arm->trails[0];
	u32 length = frames_left(first, step);

	for (size_t i = 1; i < arm->count && length > 1; i++) {
		const struct trail other = arm->trails[i];
		u32 most = MIN(length, frames_left(other, step));

		for (length = 1; length < most; length++)
			if (!reads_alike(first.tally->stack[first.position + step * (s32)length],
					 other.tally->stack[other.position + step * (s32)length]))
				break;
	}
	for (size_t i = 0; i < arm->count; i++)
		arm->trails[i].position += step * (s32)length;
	arm->branch.start = first;
	arm->branch.length = length;
}

struct error *graph_build(struct graph *graph, struct trail *trails, size_t count, u64 event_period)
{
	struct fork_arm arm = {.trails = trails, .count = count};

	for (size_t i = 0; i < count; i++)
		share_add(&arm.branch.total, trails[i].tally->weight);
	graph->event_period = event_period;
	graph->branches.count = 0;
	TRY(fork_at(graph, &arm, NO_PARENT));
	while (graph->pending.count) {
		arm = graph->pending.items[--graph->pending.count];
		if (arm.count) {
			follow(&arm, graph_step(graph));
			TRY(fork_at(graph, &arm, graph->branches.count));
		}
		TRY_ALLOC(VECTOR_PUSH(&graph->branches, arm.branch));
	}
	return NULL;
}

void graph_free(struct graph *graph)
{
	VECTOR_FREE(&graph->branches);
	VECTOR_FREE(&graph->pending);
	VECTOR_FREE(&graph->forking);
	VECTOR_FREE(&graph->sorting);
	table_free(&graph->frames_by_function);
	table_free(&graph->frames_by_name);
	arena_free(&graph->arena);
}
