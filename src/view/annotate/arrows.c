#include "view/annotate/arrows.h"

/* In instructions. The eye cannot follow a longer line, and it would take a lane from many. */
enum { LONGEST_JUMP = 100 };

/* All short jumps to one instruction, which lie from `first` to `last`. */
struct arrow {
	struct annotated_instruction *first, *last, *target;
};

static bool is_drawn(const struct annotated_instruction *instruction)
{
	return instruction->jump && labs(instruction->jump - instruction) <= LONGEST_JUMP;
}

static int by_length(const void *left, const void *right)
{
	const struct arrow *a = left, *b = right;
	ptrdiff_t length_a = a->last - a->first, length_b = b->last - b->first;

	return length_a != length_b ? COMPARE(length_a, length_b) : COMPARE(a->target, b->target);
}

static void draw(struct annotation *annotation, const struct arrow *arrow)
{
	unsigned used = 0;

	for (const struct annotated_instruction *at = arrow->first; at <= arrow->last; at++)
		used |= at->lanes.up | at->lanes.down;

	unsigned lane = (unsigned)__builtin_ctz(~used);
	u8 bit = (u8)BIT(lane);

	if (lane >= ARROW_LANES)
		return;
	annotation->lane_count = MAX(annotation->lane_count, lane + 1);
	for (struct annotated_instruction *at = arrow->first; at <= arrow->last; at++) {
		at->lanes.up |= at > arrow->first ? bit : 0;
		at->lanes.down |= at < arrow->last ? bit : 0;
		at->lanes.turning |= at == arrow->target || at->jump == arrow->target ? bit : 0;
	}
}

struct error *arrows_lay_out(struct annotation *annotation)
{
	struct annotated_instruction *all = annotation->instructions.items;
	struct arrow *arrows = calloc(annotation->instructions.count, sizeof(*arrows));
	size_t count = 0;

	TRY_ALLOC(arrows);
	VECTOR_EACH(&annotation->instructions, from) {
		if (!is_drawn(from))
			continue;

		struct annotated_instruction *to = &all[from->jump - all];
		struct arrow *arrow = &arrows[to - all];

		*arrow = (struct arrow){arrow->target ? arrow->first : MIN(from, to), MAX(from, to),
					to};
	}
	for (size_t i = 0; i < annotation->instructions.count; i++)
		if (arrows[i].first != arrows[i].last)
			arrows[count++] = arrows[i];
	sort_items(arrows, count, sizeof(*arrows), by_length);
	for (size_t i = 0; i < count; i++)
		draw(annotation, &arrows[i]);
	free(arrows);
	return NULL;
}

void print_arrows(struct text *text, const struct annotation *annotation,
		  const struct annotated_instruction *instruction)
{
	struct lanes lanes = instruction->lanes;
	bool across = false;

	for (unsigned lane = annotation->lane_count; lane--;) {
		bool up = lanes.up & BIT(lane), down = lanes.down & BIT(lane);

		if (!(lanes.turning & BIT(lane))) {
			text_put(text, up ? "│" : across ? "─" : " ");
			continue;
		}
		if (up && down)
			text_put(text, across ? "┼" : "├");
		else if (up)
			text_put(text, across ? "┴" : "└");
		else
			text_put(text, across ? "┬" : "┌");
		across = true;
	}
	text_put(text, instruction->is_jumped_to ? ">" : across ? "─" : " ");
}

void print_arrows_above(struct text *text, const struct annotation *annotation,
			const struct annotated_instruction *instruction)
{
	for (unsigned lane = annotation->lane_count; lane--;)
		text_put(text, instruction->lanes.up & BIT(lane) ? "│" : " ");
	text_char(text, ' ');
}

const char *direction_of(const struct annotated_instruction *instruction)
{
	if (instruction->jump)
		return instruction->jump > instruction ? "↓" : "↑";
	if (instruction->class == CLASS_RETURN)
		return "←";
	return instruction->class == CLASS_OTHER || instruction->class == CLASS_DATA ? " " : "→";
}
