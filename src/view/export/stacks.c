#include "view/export/stacks.h"

struct builder {
	struct labelled_stacks *stacks;
	label_style *style;
	struct function_numbers numbers;
	struct text text;
};

/* Takes the label out of the builder's text. */
static u32 number_label(struct builder *builder, enum code_kind kind)
{
	struct labelled_stacks *stacks = builder->stacks;
	struct text *text = &builder->text;

	if (builder->style)
		kind = builder->style(text, kind);

	size_t length = text->length;

	text_char(text, (char)kind);

	u32 number = numbering_of(&stacks->texts, text_bytes(text));

	if (stacks->texts.is_new) {
		struct label label = {
			{VECTOR_LAST(&stacks->texts.items).data, length}, kind, number};

		stacks->texts.failed |= !VECTOR_PUSH(&stacks->labels, label);
	}
	text->length = 0;
	return number;
}

static bool add_stack(struct builder *builder, const struct tally *tally)
{
	u32 *labels = arena_array(&builder->stacks->arena, tally->depth + 1, sizeof(u32));

	if (!labels)
		return false;
	text_name(&builder->text, tally->comm);
	labels[0] = number_label(builder, CODE_OTHER);
	for (u32 i = 0; i < tally->depth; i++) {
		u32 *number = function_number(&builder->numbers, tally->stack[i]);

		if (*number == NOT_NUMBERED) {
			function_put_label(&builder->text, tally->stack[i]);
			*number = number_label(builder, code_kind_of(tally->stack[i]));
		}
		labels[tally->depth - i] = *number;
	}
	return VECTOR_PUSH(builder->stacks,
			   (struct labelled_stack){labels, tally->depth + 1, tally->weight});
}

static int by_text(const void *left, const void *right)
{
	const struct label *a = left, *b = right;
	int order = memcmp(a->text.data, b->text.data, MIN(a->text.size, b->text.size));

	if (!order)
		order = COMPARE(a->text.size, b->text.size);
	return order ? order : COMPARE(a->kind, b->kind);
}

static int by_labels(const void *left, const void *right)
{
	const struct labelled_stack *a = left, *b = right;

	for (u32 i = 0; i < MIN(a->depth, b->depth); i++)
		if (a->labels[i] != b->labels[i])
			return COMPARE(a->labels[i], b->labels[i]);
	return COMPARE(a->depth, b->depth);
}

/* With the labels in order, stacks compare as numbers. */
static bool sort_and_merge(struct labelled_stacks *stacks)
{
	u32 *ranks = arena_array(&stacks->arena, stacks->labels.count + 1, sizeof(u32));
	size_t kept = 0;

	if (!ranks)
		return false;
	VECTOR_SORT(&stacks->labels, by_text);
	for (u32 i = 0; i < stacks->labels.count; i++)
		ranks[stacks->labels.items[i].number] = i;
	VECTOR_EACH(stacks, stack)
		for (u32 i = 0; i < stack->depth; i++)
			stack->labels[i] = ranks[stack->labels[i]];
	VECTOR_SORT(stacks, by_labels);
	VECTOR_EACH(stacks, stack) {
		if (kept && by_labels(&stacks->items[kept - 1], stack) == 0)
			add_weight(&stacks->items[kept - 1].weight, stack->weight);
		else
			stacks->items[kept++] = *stack;
	}
	stacks->count = kept;
	return true;
}

struct error *stacks_build(struct labelled_stacks *stacks, const struct profile *profile,
			   label_style *style)
{
	struct builder builder = {stacks, style};
	bool enough = true;

	VECTOR_EACH(&profile->tallies, tally)
		enough = enough && add_stack(&builder, *tally);
	enough &= function_numbers_free(&builder.numbers) && !builder.text.failed;
	text_free(&builder.text);
	TRY_ALLOC(enough && !stacks->texts.failed && sort_and_merge(stacks));
	return NULL;
}

void stacks_free(struct labelled_stacks *stacks)
{
	VECTOR_FREE(stacks);
	VECTOR_FREE(&stacks->labels);
	numbering_free(&stacks->texts);
	arena_free(&stacks->arena);
}
