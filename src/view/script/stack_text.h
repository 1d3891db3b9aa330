/*
 * The frames of a stack in perf's text. A thread's next sample mostly has the same outer frames as
 * its last, so their text is copied in one piece.
 */
#pragma once

#include "profile/visit.h"

enum { REMEMBERED_STACKS = 16 };

/* One worker's, for one choice of fields. A zeroed one is ready. */
struct stack_texts {
	struct stack_text {
		VECTOR(struct printed_frame) frames; /* the outermost first */
		struct text text; /* ends at its capacity, so that it can grow at the front */
	} by_thread[REMEMBERED_STACKS];
};

/* A frame is all in its address, its function and where that lies. */
struct printed_frame {
	u64 address, offset;
	const struct function *function;
	size_t text_size; /* of this frame and all those outside it */
};

void print_function(struct text *text, const struct frame *frame, bool with_offset);
void print_binary(struct text *text, u32 fields, const struct frame *frame);
void print_frame(struct text *text, u32 fields, const struct frame *frame);
void print_stack(struct text *text, u32 fields, const struct visit *visit,
		 struct stack_texts *texts);
void stack_texts_free(struct stack_texts *texts);
