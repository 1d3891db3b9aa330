#include "view/report/rows.h"

#include "view/share.h"

/*
 * The tallies that differ only in their stacks, as far as the keys can tell. Within one, a frame
 * finds its row by a single look-up.
 */
struct context {
	struct table rows_by_function;
	struct value values[];
};

struct builder {
	struct sheet *sheet;
	const struct keys *keys;
	bool follows_stacks; /* callers get rows too */
	struct table contexts, rows_by_values;
	VECTOR(struct row *) rows;
	size_t visits;
};

/* Some of a row's or a context's values, to look it up by. */
struct identity {
	const struct row *parent;
	const struct value *values;
	size_t count;
};

static u64 hash_identity(const struct identity *identity)
{
	u64 hash = hash_pointer(0, identity->parent);

	for (size_t i = 0; i < identity->count; i++) {
		const struct value *value = &identity->values[i];

		hash = hash_combine(hash, (u64)value->number);
		hash = hash_pointer(hash_pointer(hash, value->name), value->place);
	}
	return hash;
}

static int compare_values(const struct value *a, const struct value *b, size_t count)
{
	int order = 0;

	for (size_t i = 0; i < count && !order; i++)
		order = value_compare(&a[i], &b[i]);
	return order;
}

static bool is_context(const void *item, const void *key)
{
	const struct context *context = item;
	const struct identity *identity = key;

	return compare_values(context->values, identity->values, identity->count) == 0;
}

static bool is_row(const void *item, const void *key)
{
	const struct row *row = item;
	const struct identity *identity = key;

	return row->parent == identity->parent &&
	       compare_values(row->values, identity->values, identity->count) == 0;
}

static struct context *find_context(struct builder *builder, const struct tally *tally)
{
	struct sheet *sheet = builder->sheet;
	struct subject subject = {tally, NULL, sheet->event, sheet->rules.tasks};
	struct value values[MAX_KEYS];
	const struct identity identity = {NULL, values, builder->keys->count};

	for (size_t i = 0; i < identity.count; i++) {
		const struct key *key = builder->keys->items[i];

		subject.key = key;
		values[i] = key->of_frame ? (struct value){0} : key->value(&subject);
	}

	u64 hash = hash_identity(&identity);
	struct context *context = table_find(&builder->contexts, hash, is_context, &identity);
	size_t size = identity.count * sizeof(struct value);

	if (context)
		return context;
	context = arena_alloc(&sheet->arena, sizeof(*context) + size);
	if (!context || !table_add(&builder->contexts, hash, context))
		return NULL;
	memcpy(context->values, values, size);
	return context;
}

static struct row *intern_row(struct builder *builder, struct row *parent,
			      const struct value *values, size_t first_key, size_t key_count)
{
	const struct identity identity = {parent, values + first_key, key_count};
	u64 hash = hash_identity(&identity);
	struct row *row = table_find(&builder->rows_by_values, hash, is_row, &identity);
	size_t size = key_count * sizeof(struct value);

	if (row)
		return row;
	row = arena_alloc(&builder->sheet->arena, sizeof(*row) + size);
	if (!row || !table_add(&builder->rows_by_values, hash, row) ||
	    !VECTOR_PUSH(&builder->rows, row))
		return NULL;
	row->parent = parent;
	row->first_key = first_key;
	row->key_count = key_count;
	memcpy(row->values, identity.values, size);
	return row;
}

/* For a function that is new to the context. In a hierarchy, gives the innermost row. */
static struct row *add_function(struct builder *builder, struct context *context,
				const struct function *function)
{
	const struct keys *keys = builder->keys;
	const struct subject subject = {.function = function};
	size_t keys_per_row = builder->sheet->rules.hierarchy ? 1 : keys->count;
	struct value values[MAX_KEYS];
	struct row *row = NULL;

	for (size_t i = 0; i < keys->count; i++)
		values[i] = keys->items[i]->of_frame ? keys->items[i]->value(&subject)
						     : context->values[i];
	for (size_t i = 0; i < keys->count; i += keys_per_row) {
		row = intern_row(builder, row, values, i, keys_per_row);
		if (!row)
			return NULL;
	}
	return table_set(&context->rows_by_function, (uintptr_t)function, row) ? row : NULL;
}

static inline struct row *find_row(struct builder *builder, struct context *context,
				   const struct function *function)
{
	struct row *row = table_get(&context->rows_by_function, (uintptr_t)function);

	return likely(row) ? row : add_function(builder, context, function);
}

static bool is_better_example(const struct tally *a, const struct tally *b)
{
	int order = share_compare(a->weight, b->weight);

	if (!order)
		order = COMPARE(a->source->index, b->source->index);
	return order ? order < 0 : a->tid < b->tid;
}

static bool offer_example(struct sheet *sheet, struct row *row, const struct tally *tally,
			  u32 position)
{
	if (!row->example && !(row->example = ARENA_NEW(&sheet->arena, struct row_example)))
		return false;

	struct row_example *example = row->example;
	const struct function *offered = tally->stack[position];
	const struct function *kept =
		example->tally ? frame_at(example->tally, example->level) : offered;

	example->has_other_functions |= !reads_alike(kept, offered);
	example->has_other_binaries |= kept->binary->short_name != offered->binary->short_name;
	if (!example->tally || is_better_example(tally, example->tally)) {
		example->tally = tally;
		example->level = (s32)(tally->depth - 1 - position);
	}
	return true;
}

static struct error *add_tally(struct builder *builder, struct context *context,
			       const struct tally *tally)
{
	const struct row_rules *rules = &builder->sheet->rules;
	u32 first = builder->follows_stacks ? 0 : tally->inlined;
	u32 end = builder->follows_stacks ? tally->depth : first + 1;
	size_t visit = ++builder->visits;

	for (u32 i = first; i < end; i++) {
		/* The sampled function comes first: it may share its row with what it inlined. */
		u32 position = i > tally->inlined ? i : first + tally->inlined - i;

		if (rules->binary && rules->binary != tally->stack[position]->binary->short_name)
			continue;

		struct row *row = find_row(builder, context, tally->stack[position]);

		TRY_ALLOC(row);
		for (; row && row->last_visit != visit; row = row->parent) {
			row->last_visit = visit;
			row->height = MAX(row->height, position);
			add_weight(&row->total, tally->weight);
			if (position == tally->inlined)
				add_weight(&row->self, tally->weight);
			if (rules->keeps_examples)
				TRY_ALLOC(offer_example(builder->sheet, row, tally, position));
		}
	}
	return NULL;
}

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = *(struct row *const *)left, *b = *(struct row *const *)right;
	int order = share_compare(a->total, b->total);

	/* A caller comes before a callee that has all its samples. */
	if (!order)
		order = COMPARE(b->height, a->height);
	if (!order)
		order = share_compare(a->self, b->self);
	if (!order)
		order = COMPARE(a->first_key, b->first_key);
	return order ? order : compare_values(a->values, b->values, a->key_count);
}

static bool is_shown(const struct sheet *sheet, const struct row *row)
{
	return share_percent(row->total.period, sheet->all.period) >= sheet->rules.percent_limit;
}

/* Links the rows that are shown. Rows with different parents may tie: they never meet. */
static void order_rows(struct builder *builder)
{
	struct row **rows = builder->rows.items;
	size_t shown = 0;

	for (size_t i = 0; i < builder->rows.count; i++)
		if (is_shown(builder->sheet, rows[i]))
			rows[shown++] = rows[i];
	builder->rows.count = shown;
	sort_items(rows, shown, sizeof(struct row *), compare_rows);
	while (shown--) {
		struct row *row = rows[shown];
		struct row **first =
			row->parent ? &row->parent->first_child : &builder->sheet->first_row;

		row->next = *first;
		*first = row;
	}
}

static void choose_graphs(struct builder *builder)
{
	const struct sheet *sheet = builder->sheet;
	const struct graph_style *style = &sheet->rules.graph;
	u64 least_period =
		style->form == GRAPH_FRACTAL ? 0 : graph_least_period(style, sheet->all.period);

	VECTOR_EACH(&builder->rows, item) {
		struct row *row = *item;
		bool is_innermost = row->first_key + row->key_count == builder->keys->count;

		row->has_graph = is_innermost && row->total.period >= least_period;
	}
}

/* Gives the stack, from `start` on, to the graph of the row that has its frame at `level`. */
static inline bool add_trail(const struct sorted_stack *stack, s32 level, s32 start, size_t visit)
{
	const struct context *context = stack->group;
	struct row *row =
		table_get(&context->rows_by_function, (uintptr_t)frame_at(stack->tally, level));

	if (!row || !row->has_graph || row->last_visit == visit)
		return true;
	row->last_visit = visit;
	return trails_add(&row->trails, stack, start);
}

/*
 * As in perf, the sampled function's graph gets the whole stack. A caller's graph gets the stack
 * from where the graph's order first meets that caller.
 */
static struct error *add_trails(struct builder *builder, const struct sorted_stack *stack)
{
	bool from_outside = builder->sheet->rules.graph.order == ORDER_CALLER;
	s32 innermost = (s32)stack->tally->depth - 1;
	size_t visit = ++builder->visits;

	TRY_ALLOC(add_trail(stack, innermost - (s32)stack->tally->inlined,
			    from_outside ? 0 : innermost, visit));
	for (s32 i = 0; builder->follows_stacks && i <= innermost; i++) {
		s32 level = from_outside ? i : innermost - i;

		TRY_ALLOC(add_trail(stack, level, level, visit));
	}
	return NULL;
}

static struct error *build(struct builder *builder)
{
	struct sheet *sheet = builder->sheet;
	size_t count = sheet->tallies.count;
	struct sorted_stack *stacks = arena_array(&sheet->arena, count + 1, sizeof(*stacks));

	TRY_ALLOC(stacks);
	for (size_t i = 0; i < count; i++) {
		stacks[i].tally = sheet->tallies.items[i];
		TRY_ALLOC(stacks[i].group = find_context(builder, stacks[i].tally));
		TRY(add_tally(builder, stacks[i].group, stacks[i].tally));
	}
	order_rows(builder);
	if (sheet->rules.graph.form == GRAPH_NONE)
		return NULL;
	choose_graphs(builder);
	stacks_sort(stacks, count);
	for (size_t i = 0; i < count; i++)
		TRY(add_trails(builder, &stacks[i]));
	return NULL;
}

struct error *sheet_make_rows(struct sheet *sheet)
{
	struct builder builder = {sheet, sheet->rules.keys};
	struct context *context;

	for (size_t i = 0; i < builder.keys->count; i++)
		builder.follows_stacks |= sheet->rules.children && builder.keys->items[i]->of_frame;

	struct error *error = build(&builder);

	TABLE_EACH(&builder.contexts, context)
		table_free(&context->rows_by_function);
	table_free(&builder.contexts);
	table_free(&builder.rows_by_values);
	VECTOR_FREE(&builder.rows);
	return error;
}

void sheet_free(struct sheet *sheet)
{
	for (struct row *row = sheet->first_row; row; row = row_following(row))
		VECTOR_FREE(&row->trails);
	VECTOR_FREE(&sheet->tallies);
	arena_free(&sheet->arena);
}

struct row *row_following(const struct row *row)
{
	if (row->first_child)
		return row->first_child;
	while (row && !row->next)
		row = row->parent;
	return row ? row->next : NULL;
}
