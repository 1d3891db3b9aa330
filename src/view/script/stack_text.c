#include "view/script/stack_text.h"

#include "view/script/fields.h"
#include "view/source_place.h"

void print_function(struct text *text, const struct frame *frame, bool with_offset)
{
	text_name(text, frame->function->name);
	if (with_offset && function_is_named(frame->function)) {
		text_put(text, "+0x");
		text_hex(text, frame->displacement, 0);
	}
}

void print_binary(struct text *text, u32 fields, const struct frame *frame)
{
	if (!(fields & FIELD_DSO))
		return;
	text_put(text, " (");
	text_name(text, frame->function->binary->path);
	if (fields & FIELD_DSOFF) {
		text_put(text, "+0x");
		text_hex(text, frame->offset, 0);
	}
	text_char(text, ')');
}

static void print_line_of(struct text *text, const struct frame *frame)
{
	text_put(text, "\n  ");
	if (frame->source && frame->source->file) {
		print_source_line(text, frame->source->file, frame->source->line);
		return;
	}
	text_name(text, frame->function->binary->short_name);
	text_char(text, '[');
	text_hex(text, frame->offset, 0);
	text_char(text, ']');
}

void print_frame(struct text *text, u32 fields, const struct frame *frame)
{
	text_hex(text, frame->address, 16);
	if (fields & FIELD_SYM) {
		text_char(text, ' ');
		print_function(text, frame, fields & FIELD_SYMOFF);
	}
	if (likely(!frame->function->inlined))
		print_binary(text, fields, frame);
	if (unlikely(fields & FIELD_SRCLINE))
		print_line_of(text, frame);
	if (unlikely(frame->function->inlined))
		text_put(text, " (inlined)");
}

static size_t count_same_outer(const struct stack_text *last, const struct frame *frames,
			       size_t count)
{
	size_t same = 0;

	for (size_t most = MIN(count, last->frames.count); same < most; same++) {
		const struct printed_frame *printed = &last->frames.items[same];
		const struct frame *frame = &frames[count - 1 - same];

		if (printed->address != frame->address || printed->function != frame->function ||
		    printed->offset != frame->offset)
			break;
	}
	return same;
}

static char *end_of(const struct stack_text *stack)
{
	return stack->text.data + stack->text.capacity;
}

/* Keeps `size` bytes of new frames in front of the `kept` bytes of the outer ones. */
static bool remember(struct stack_text *stack, const char *all, size_t size, size_t kept)
{
	if (stack->text.capacity <= size + kept) {
		if (!text_reserve(&stack->text, 2 * (size + kept)))
			return false;
		size += kept;
		kept = 0;
	}
	memcpy(end_of(stack) - kept - size, all, size);
	return true;
}

void print_stack(struct text *text, u32 fields, const struct visit *visit,
		 struct stack_texts *texts)
{
	/* Some kernels record no chain in user space, not even the sampled address. */
	size_t count = MAX(visit->stack.frames.count, 1), start = text->length;
	const struct frame *frames =
		visit->stack.frames.count ? visit->stack.frames.items : &visit->place;
	struct stack_text *last = &texts->by_thread[(u32)visit->record.tid % REMEMBERED_STACKS];
	size_t same = fields & FIELD_SRCLINE ? 0 : count_same_outer(last, frames, count);
	size_t kept = same ? last->frames.items[same - 1].text_size : 0;

	last->frames.count = same;
	if (!VECTOR_RESERVE(&last->frames, count - same)) {
		text->failed = true;
		return;
	}
	for (size_t i = 0; i < count - same; i++) {
		last->frames.items[count - 1 - i] = (struct printed_frame){
			frames[i].address, frames[i].offset, frames[i].function, text->length};
		text_char(text, '\t');
		print_frame(text, fields, &frames[i]);
		text_char(text, '\n');
	}
	if (kept)
		text_add(text, end_of(last) - kept, kept);
	for (size_t i = same; i < count; i++)
		last->frames.items[i].text_size = text->length - last->frames.items[i].text_size;
	if (!text->failed && remember(last, text->data + start, text->length - start - kept, kept))
		last->frames.count = count;
}

void stack_texts_free(struct stack_texts *texts)
{
	for (size_t i = 0; i < REMEMBERED_STACKS; i++) {
		VECTOR_FREE(&texts->by_thread[i].frames);
		text_free(&texts->by_thread[i].text);
	}
}
