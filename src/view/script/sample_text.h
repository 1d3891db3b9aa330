/* A sample in perf's text. */
#pragma once

#include "profile/walk.h"
#include "view/script/fields.h"
#include "view/script/stack_text.h"

/* How the lines of one event look. */
struct line_format {
	u32 fields;
	bool stacks;
	unsigned decimals; /* of the time */
	const struct name *event;
	const struct name *event_label;	 /* padded, with its colon */
	struct stack_texts *stack_texts; /* if `stacks` is set */
};

/* Thread, processor and time: what every record's line begins with. */
void print_head(struct text *text, const struct line_format *format, const struct visit *visit);
void print_sample(struct text *text, const struct line_format *format, const struct visit *visit);
