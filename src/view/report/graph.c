#include "view/report/graph.h"

#include "view/report/keys.h"
#include "view/share.h"

/* The functions that read alike, from whichever file, and their trails at the current fork. */
struct arm_frame {
	struct value identity;
	struct weight weight;
	size_t trail_count;
	struct trail *next_place; /* NULL: not shown */
};

/* A branch whose trails have not been followed yet. */
struct fork_arm {
	struct branch branch;
	size_t count; /* of its trails, which are the graph's last when its turn comes */
};

struct sorted_trail {
	struct trail trail;
	struct arm_frame *frame;
};

u64 graph_least_period(const struct graph_style *style, u64 whole)
{
	double least = (double)whole * (style->threshold / 100);

	if (least >= (double)whole)
		return whole;
	/* perf rounds up for fractal graphs and down for the others. */
	return (u64)least + (style->form == GRAPH_FRACTAL && (double)(u64)least < least);
}

static bool has_identity(const void *item, const void *identity)
{
	return value_compare(&((const struct arm_frame *)item)->identity, identity) == 0;
}

static struct arm_frame *add_frame(struct graph *graph, const struct function *function)
{
	struct arm_frame blank = {
		{function->inlined, function->name, function->binary->short_name}};
	u64 hash = hash_pointer(hash_pointer(function->inlined, blank.identity.name),
				blank.identity.place);
	struct arm_frame *frame =
		table_find(&graph->frames_by_name, hash, has_identity, &blank.identity);

	if (!frame) {
		frame = arena_copy(&graph->arena, &blank, sizeof(blank));
		if (!frame || !table_add(&graph->frames_by_name, hash, frame))
			return NULL;
	}
	return table_set(&graph->frames_by_function, (uintptr_t)function, frame) ? frame : NULL;
}

/* Weighs a trail by its next frame. One that has ended is the branch's own. */
static struct error *weigh_trail(struct graph *graph, struct trail trail, struct branch *branch)
{
	const struct function *function = frame_at(trail.first->tally, trail.level);

	if (!function) {
		add_weight(&branch->own, trail_weight(trail));
		return NULL;
	}

	struct arm_frame *frame = table_get(&graph->frames_by_function, (uintptr_t)function);

	if (unlikely(!frame))
		TRY_ALLOC(frame = add_frame(graph, function));
	if (!frame->trail_count++)
		TRY_ALLOC(VECTOR_PUSH(&graph->forking, frame));
	add_weight(&frame->weight, trail_weight(trail));
	TRY_ALLOC(VECTOR_PUSH(&graph->sorting, (struct sorted_trail){trail, frame}));
	return NULL;
}

/* Takes the arm's trails off the graph's, and splits them by their next frame. */
static struct error *take_trails(struct graph *graph, struct fork_arm *arm)
{
	graph->forking.count = graph->sorting.count = 0;
	for (size_t i = 0; i < arm->count; i++)
		for (struct trail rest = graph->trails.items[--graph->trails.count]; rest.count;)
			TRY(weigh_trail(graph, trail_split(&rest), &arm->branch));
	return NULL;
}

static int compare_frames(const void *left, const void *right)
{
	const struct arm_frame *a = *(struct arm_frame *const *)left,
			       *b = *(struct arm_frame *const *)right;
	int order = share_compare(a->weight, b->weight);

	return order ? order : value_compare(&a->identity, &b->identity);
}

/* Moves the frames that are shown to the front, heaviest first, and counts them. */
static size_t choose_frames(struct graph *graph, u64 least_period)
{
	struct arm_frame **frames = graph->forking.items;
	const struct graph_style *style = &graph->style;
	size_t shown = 0;

	for (size_t i = 0; i < graph->forking.count; i++) {
		struct arm_frame *frame = frames[i];

		if (frame->weight.period >= least_period) {
			frames[i] = frames[shown];
			frames[shown++] = frame;
		}
	}
	sort_items(frames, shown, sizeof(struct arm_frame *), compare_frames);
	return graph_style_is_tree(style) && style->limit ? MIN(shown, style->limit) : shown;
}

/* Puts back the trails of the shown frames, side by side, and the heaviest frame's last. */
static struct error *return_trails(struct graph *graph, size_t shown)
{
	TRY_ALLOC(VECTOR_RESERVE(&graph->trails, graph->sorting.count));
	while (shown--) {
		graph->forking.items[shown]->next_place = graph->trails.items + graph->trails.count;
		graph->trails.count += graph->forking.items[shown]->trail_count;
	}
	VECTOR_EACH(&graph->sorting, sorted)
		if (sorted->frame->next_place)
			*sorted->frame->next_place++ = sorted->trail;
	return NULL;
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
		const struct arm_frame *frame = graph->forking.items[shown];
		struct fork_arm arm = {branch, frame->trail_count};

		arm.branch.total = frame->weight;
		TRY_ALLOC(VECTOR_PUSH(&graph->pending, arm));
		branch.is_last = false;
	}
	return NULL;
}

/* Splits the trails where the branch number `parent`, or else the whole graph, forks. */
static struct error *fork_at(struct graph *graph, struct fork_arm *arm, size_t parent)
{
	TRY(take_trails(graph, arm));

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
	TRY(return_trails(graph, shown));
	TRY(queue_arms(graph, below, shown, whole));
	VECTOR_EACH(&graph->forking, frame)
		**frame = (struct arm_frame){(*frame)->identity};
	return NULL;
}

/* How far the trail reads like the branch, at most. Its ends speak for the stacks between them. */
static u32 count_alike(const struct graph *graph, const struct branch *branch, struct trail trail)
{
	const struct tally *first = trail.first->tally, *last = trail.first[trail.count - 1].tally;
	u32 length = 1;

	for (; length < branch->length; length++) {
		const struct function *function = branch_frame(graph, branch, length);
		s32 level = trail.level + graph_step(graph) * (s32)length;

		if (!function || !reads_alike(function, frame_at(first, level)) ||
		    !reads_alike(function, frame_at(last, level)))
			break;
	}
	return length;
}

/* Moves the arm's trails past the frames that they all share, which make its branch. */
static void follow(struct graph *graph, struct fork_arm *arm)
{
	struct trail *trails = graph->trails.items + graph->trails.count - arm->count;
	struct branch *branch = &arm->branch;

	branch->tally = trails->first->tally;
	branch->level = trails->level;
	branch->length = branch->tally->depth;
	for (size_t i = 0; i < arm->count && branch->length > 1; i++)
		branch->length = count_alike(graph, branch, trails[i]);
	for (size_t i = 0; i < arm->count; i++)
		trails[i].level += graph_step(graph) * (s32)branch->length;
}

struct error *graph_build(struct graph *graph, const struct trails *trails, u64 event_period)
{
	struct fork_arm arm = {.count = trails->count};

	VECTOR_EACH(trails, trail) {
		add_weight(&arm.branch.total, trail_weight(*trail));
		TRY_ALLOC(VECTOR_PUSH(&graph->trails, *trail));
	}
	graph->event_period = event_period;
	graph->branches.count = 0;
	TRY(fork_at(graph, &arm, NO_PARENT));
	while (graph->pending.count) {
		arm = graph->pending.items[--graph->pending.count];
		if (arm.count) {
			follow(graph, &arm);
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
	VECTOR_FREE(&graph->trails);
	VECTOR_FREE(&graph->forking);
	VECTOR_FREE(&graph->sorting);
	table_free(&graph->frames_by_function);
	table_free(&graph->frames_by_name);
	arena_free(&graph->arena);
}
