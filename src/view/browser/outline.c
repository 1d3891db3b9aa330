#include "view/browser/outline.h"

#include "view/share.h"

static bool is_in_zoom(const struct zoom *zoom, const struct tally *tally)
{
	return !zoom->thread ||
	       (tally->source == zoom->thread->source && tally->tid == zoom->thread->tid);
}

static struct error *make_sheet(struct outline *outline, const struct sheet *whole,
				const struct zoom *zoom)
{
	struct sheet *sheet = &outline->sheet;
	struct graph_style *style = &sheet->rules.graph;

	*sheet = (struct sheet){whole->event, whole->title, whole->all, whole->has_stacks,
				.rules = whole->rules};
	sheet->rules.keeps_examples = true;
	sheet->rules.binary = zoom->binary;
	if (zoom->turned)
		style->order = style->order == ORDER_CALLER ? ORDER_CALLEE : ORDER_CALLER;
	if (style->form == GRAPH_FLAT || style->form == GRAPH_FOLDED)
		style->form = GRAPH_ABSOLUTE;
	/* Even a light row can be opened: see make_limbs(). */
	outline->threshold = style->threshold;
	style->threshold = 0;
	outline->graph.style = *style;
	VECTOR_EACH(&whole->tallies, tally)
		if (is_in_zoom(zoom, *tally))
			TRY_ALLOC(VECTOR_PUSH(&sheet->tallies, *tally));
	return sheet_make_rows(sheet);
}

static bool contains(const struct keys *keys, const struct row *row, const struct text *search,
		     struct text *scratch)
{
	scratch->length = 0;
	for (size_t i = 0; i < row->key_count; i++) {
		keys_text(keys, row->first_key + i, row->values[i], scratch);
		text_char(scratch, '\n');
	}
	return scratch->length &&
	       memmem(scratch->data, scratch->length, search->data, search->length);
}

/* In a hierarchy, a row that matches brings the rows below it, and opens those above it. */
static struct error *add_entries(struct outline *outline, const struct text *search,
				 struct text *scratch)
{
	size_t path[MAX_KEYS];
	bool matches[MAX_KEYS];

	for (const struct row *row = outline->sheet.first_row; row; row = row_following(row)) {
		size_t level = row->first_key;
		bool inherits = !search->length || (level && matches[level - 1]);
		struct entry entry = {row, {.can_open = row->first_child || row->has_graph}};

		matches[level] =
			inherits || contains(outline->sheet.rules.keys, row, search, scratch);
		path[level] = outline->entries.count;
		TRY_ALLOC(VECTOR_PUSH(&outline->entries, entry));
		for (size_t i = 0; i <= level; i++) {
			struct entry *above = &outline->entries.items[path[i]];

			above->end = outline->entries.count;
			above->is_wanted |= matches[level];
			above->fold.is_open |= i < level && matches[level] && !inherits;
		}
	}
	TRY_ALLOC(!scratch->failed);
	return NULL;
}

static struct error *make_limbs(struct outline *outline, struct entry *entry)
{
	struct graph *graph = &outline->graph;
	u64 all = outline->sheet.all.period;

	if (entry->has_limbs || !entry->row->has_graph)
		return NULL;
	/* The threshold is a share of the row. */
	graph->style.threshold = outline->threshold;
	if (graph->style.form != GRAPH_FRACTAL)
		graph->style.threshold *= share_percent(entry->row->total.period, all) / 100;
	TRY(graph_build(graph, &entry->row->trails, all));
	entry->limbs = arena_array(&outline->sheet.arena, graph->branches.count + 1,
				   sizeof(*entry->limbs));
	TRY_ALLOC(entry->limbs);
	entry->has_limbs = true;
	entry->has_trunk = graph->has_trunk;
	entry->limb_count = graph->branches.count;
	for (size_t i = entry->limb_count; i--;) {
		struct limb *limb = &entry->limbs[i];

		limb->branch = graph->branches.items[i];
		limb->end = MAX(limb->end, i + 1);
		limb->fold.can_open = limb->branch.length > 1 || limb->end > i + 1;
		if (limb->branch.parent != NO_PARENT) {
			struct limb *parent = &entry->limbs[limb->branch.parent];

			parent->end = MAX(parent->end, limb->end);
		}
	}
	entry->limbs[0].fold.is_open = entry->has_trunk;
	return NULL;
}

static struct error *list_limbs(struct outline *outline, struct entry *entry)
{
	TRY(make_limbs(outline, entry));
	for (size_t i = 0; i < entry->limb_count;) {
		struct limb *limb = &entry->limbs[i];
		u32 frames = limb->fold.is_open ? MAX(limb->branch.length, 1) : 1;

		for (u32 frame = 0; frame < frames; frame++)
			TRY_ALLOC(VECTOR_PUSH(&outline->lines,
					      (struct outline_line){entry, limb, frame}));
		i = limb->fold.is_open ? i + 1 : limb->end;
	}
	return NULL;
}

static struct error *list_lines(struct outline *outline)
{
	outline->lines.count = 0;
	for (size_t i = 0; i < outline->entries.count;) {
		struct entry *entry = &outline->entries.items[i];
		bool shows_more = entry->is_wanted && entry->fold.is_open;

		if (entry->is_wanted)
			TRY_ALLOC(VECTOR_PUSH(&outline->lines, (struct outline_line){entry}));
		if (shows_more)
			TRY(list_limbs(outline, entry));
		i = shows_more ? i + 1 : entry->end;
	}
	return NULL;
}

struct error *outline_build(struct outline *outline, const struct sheet *whole,
			    const struct zoom *zoom)
{
	struct text scratch = {0};

	outline_free(outline);
	TRY(make_sheet(outline, whole, zoom));

	struct error *error = add_entries(outline, &zoom->search, &scratch);

	text_free(&scratch);
	return error ? error : list_lines(outline);
}

void outline_free(struct outline *outline)
{
	sheet_free(&outline->sheet);
	graph_free(&outline->graph);
	VECTOR_FREE(&outline->entries);
	VECTOR_FREE(&outline->lines);
	*outline = (struct outline){0};
}

struct fold *line_fold(const struct outline_line *line)
{
	struct fold *fold = line->limb ? &line->limb->fold : &line->entry->fold;

	return fold->can_open && !line->frame ? fold : NULL;
}

static const struct function *host_of(const struct tally *tally, s32 level)
{
	while (level > 0 && frame_at(tally, level)->inlined)
		level--;
	return frame_at(tally, level);
}

const struct function *line_function(const struct outline *outline, const struct outline_line *line)
{
	const struct row_example *example = line->entry->row->example;

	if (!line->limb)
		return example->has_other_functions ? NULL
						    : host_of(example->tally, example->level);

	const struct branch *branch = &line->limb->branch;
	s32 level = branch->level + graph_step(&outline->graph) * (s32)line->frame;

	return branch->length ? host_of(branch->tally, level) : NULL;
}

const struct name *line_binary(const struct outline *outline, const struct outline_line *line)
{
	const struct row_example *example = line->entry->row->example;
	const struct function *function = line_function(outline, line);

	if (!line->limb && !example->has_other_binaries)
		function = frame_at(example->tally, example->level);
	return function ? function->binary->short_name : NULL;
}

static bool comes_after(const struct outline_line *a, const struct outline_line *b)
{
	if (a->entry != b->entry)
		return a->entry > b->entry;
	if (a->limb != b->limb)
		return a->limb && (!b->limb || a->limb > b->limb);
	return a->frame > b->frame;
}

static struct error *relist(struct outline *outline, size_t *cursor)
{
	const struct outline_line old = outline->lines.items[*cursor];

	TRY(list_lines(outline));
	for (*cursor = 0; *cursor + 1 < outline->lines.count; ++*cursor)
		if (comes_after(&outline->lines.items[*cursor + 1], &old))
			break;
	return NULL;
}

struct error *outline_toggle(struct outline *outline, size_t *cursor)
{
	struct fold *fold = line_fold(&outline->lines.items[*cursor]);

	if (fold)
		fold->is_open = !fold->is_open;
	return relist(outline, cursor);
}

static void set_limbs(struct entry *entry, size_t first, size_t end, bool open)
{
	for (size_t i = first; i < end; i++)
		entry->limbs[i].fold.is_open = open;
}

static struct error *set_entries(struct outline *outline, size_t first, size_t end, bool open)
{
	for (size_t i = first; i < end; i++) {
		struct entry *entry = &outline->entries.items[i];

		entry->fold.is_open = open;
		if (open && entry->is_wanted)
			TRY(make_limbs(outline, entry));
		set_limbs(entry, 0, entry->limb_count, open);
		set_limbs(entry, 0, entry->has_trunk, true);
	}
	return NULL;
}

struct error *outline_set_below(struct outline *outline, size_t *cursor, bool open)
{
	struct entry *entry = outline->lines.items[*cursor].entry;
	const struct limb *limb = outline->lines.items[*cursor].limb;

	if (limb)
		set_limbs(entry, (size_t)(limb - entry->limbs), limb->end, open);
	else
		TRY(set_entries(outline, (size_t)(entry - outline->entries.items), entry->end,
				open));
	return relist(outline, cursor);
}

struct error *outline_set_all(struct outline *outline, size_t *cursor, bool open)
{
	TRY(set_entries(outline, 0, outline->entries.count, open));
	return relist(outline, cursor);
}
