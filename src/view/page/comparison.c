/* The page of a diff: both sides' stacks in common functions, and the paths that stand out. */
#include "profile/tallies.h"
#include "view/page/page.h"
#include "view/page/parts.h"

struct comparing {
	struct diff *diff;
	struct page_stacks stacks;
	VECTOR(struct function *) functions; /* by the index of their match */
	struct arena arena;
};

/* A match's name is final only when all its members have been seen. */
static struct error *choose_functions(struct comparing *comparing, const struct tally *tally)
{
	for (u32 i = tally->inlined; i < tally->depth; i++) {
		const struct function *function = tally->stack[i];

		if (function->inlined)
			continue;

		const struct match *match = matcher_find(&comparing->diff->sides.matcher, function);

		TRY_ALLOC(match);
		while (comparing->functions.count <= match->index)
			TRY_ALLOC(VECTOR_PUSH(&comparing->functions, NULL));

		struct function **common = &comparing->functions.items[match->index];

		TRY_ALLOC(*common || (*common = ARENA_NEW(&comparing->arena, struct function)));
		**common = (struct function){match->name, function->binary};
	}
	return NULL;
}

/* What is inlined differs between builds, and is left out. NULL when memory runs out. */
static struct tally *in_common_functions(struct comparing *comparing, const struct tally *tally,
					 bool inverted)
{
	struct tally *copy = arena_copy(&comparing->arena, tally, tally_size(tally->depth));

	if (!copy)
		return NULL;
	copy->depth = copy->inlined = 0;
	for (u32 i = 0; i < tally->depth; i++) {
		const struct function *function = tally->stack[inverted ? tally->depth - 1 - i : i];

		if (function->inlined)
			continue;

		const struct match *match = matcher_find(&comparing->diff->sides.matcher, function);

		if (!match)
			return NULL;
		copy->stack[copy->depth++] = comparing->functions.items[match->index];
	}
	return copy;
}

/* The tree of one event, in one direction. */
struct paths {
	struct call_tree tree;
	VECTOR(u32) leaves;
	bool *stands_out, *leads_there; /* by node */
};

static struct error *judge_paths(struct comparing *comparing, size_t event, bool inverted,
				 struct paths *paths)
{
	const struct comparison *comparison = &comparing->diff->comparisons.items[event];
	u32 leaf;

	for (enum side side = BEFORE; side < SIDES; side++) {
		VECTOR_EACH(&comparison->event->tallies[side], each) {
			const struct tally *tally = in_common_functions(comparing, *each, inverted);

			TRY_ALLOC(tally && call_tree_add(&paths->tree, tally, &leaf) &&
				  VECTOR_PUSH(&paths->leaves, leaf));
			if (!inverted)
				TRY(page_stacks_add(&comparing->stacks, tally, event));
		}
	}

	size_t count = paths->tree.nodes.count;

	TRY_ALLOC(paths->stands_out = calloc(count + 1, sizeof(bool)));
	TRY_ALLOC(paths->leads_there = calloc(count + 1, sizeof(bool)));
	TRY(diff_judge_paths(comparing->diff, comparison, &paths->tree, paths->leaves.items,
			     paths->stands_out));
	for (size_t i = count; i-- > 0;) {
		u32 caller = paths->tree.nodes.items[i].caller;

		paths->leads_there[i] |= paths->stands_out[i];
		if (paths->leads_there[i] && caller != NO_CALLER)
			paths->leads_there[caller] = true;
	}
	return NULL;
}

static struct error *write_marks(struct comparing *comparing, const struct paths *paths,
				 struct json *json)
{
	for (size_t i = 0; i < paths->tree.nodes.count; i++) {
		const struct call_node *node = &paths->tree.nodes.items[i];
		u32 function;

		if (!paths->leads_there[i])
			continue;
		TRY_ALLOC(call_tree_number(&comparing->stacks.tree,
					   paths->tree.functions.items[node->function], &function));
		json_begin_object(json, NULL);
		json_unsigned(json, "node", i);
		json_signed(json, "parent", node->caller == NO_CALLER ? -1 : (s64)node->caller);
		json_unsigned(json, "function", function);
		json_bool(json, "stands_out", paths->stands_out[i]);
		json_end_object(json);
	}
	return NULL;
}

static struct error *write_paths(struct comparing *comparing, size_t event, bool inverted,
				 struct json *json)
{
	struct paths paths = {0};
	struct error *error = judge_paths(comparing, event, inverted, &paths);

	json_begin_array(json, inverted ? "inverted" : "upright");
	if (!error)
		error = write_marks(comparing, &paths, json);
	json_end_array(json);
	call_tree_free(&paths.tree);
	VECTOR_FREE(&paths.leaves);
	free(paths.stands_out);
	free(paths.leads_there);
	return error;
}

static void write_divisors(const struct diff *diff, const struct shared_event *event,
			   struct json *json)
{
	const struct session *session = diff->sides.session;

	json_begin_array(json, "divisors");
	for (size_t i = 0; i < session->source_count; i++) {
		double runs = (double)diff->sides.runs[side_of(&diff->sides, &session->sources[i])];
		double percent = (double)MAX(event->all[i].period, 1) / 100;

		json_decimal(json, NULL, diff->options.share ? runs * percent : runs, 2);
	}
	json_end_array(json);
}

static struct error *write_event(struct comparing *comparing, size_t index, struct json *json)
{
	const struct comparison *comparison = &comparing->diff->comparisons.items[index];
	const struct shared_event *event = comparison->event;
	const char *unit = event->is_time ? "time" : "events";

	json_begin_object(json, NULL);
	json_string(json, "name", event->name->printable);
	json_string(json, "unit", comparing->diff->options.share ? "percent" : unit);
	json_begin_object(json, "verdicts");
	write_divisors(comparing->diff, event, json);
	json_bool(json, "total_stands_out", comparison->total.stands_out);
	TRY(write_paths(comparing, index, false, json));
	TRY(write_paths(comparing, index, true, json));
	json_end_object(json);
	json_end_object(json);
	return NULL;
}

static struct error *compare(void *context, struct json *json)
{
	struct comparing *comparing = context;
	const struct sides *sides = &comparing->diff->sides;

	VECTOR_EACH(&sides->events, event)
		for (enum side side = BEFORE; side < SIDES; side++)
			VECTOR_EACH(&(*event)->tallies[side], tally)
				TRY(choose_functions(comparing, *tally));
	json_unsigned(json, "runs_before", sides->runs[BEFORE]);
	json_begin_array(json, "events");
	for (size_t i = 0; i < sides->events.count; i++)
		TRY(write_event(comparing, i, json));
	json_end_array(json);
	TRY(page_stacks_json(&comparing->stacks, json));
	TRY(page_description_json(sides->session, json));
	return session_check_strict(sides->session);
}

struct error *page_write_diff(struct diff *diff, const char *path)
{
	struct comparing comparing = {diff};
	struct error *error = page_save((page_part *[]){compare}, 1, &comparing, 1, path);

	page_stacks_free(&comparing.stacks);
	VECTOR_FREE(&comparing.functions);
	arena_free(&comparing.arena);
	return error;
}
