/* A record as the walk hands it to a visitor: with its thread, its place and its stack. */
#pragma once

#include "profile/session.h"
#include "unwind/stack.h"

enum visit_state {
	VISIT_EXCLUDED, /* by a filter */
	VISIT_UNNAMED,	/* symbols were not looked at */
	VISIT_NAMED,
};

/* Valid during one call of the visitor. */
struct visit {
	const struct source *source;
	struct record record; /* its time includes the source's offset */
	const struct thread *thread;
	struct locator *locator;
	enum visit_state state;
	/* Of a sample that is not excluded: */
	struct frame place;
	struct stack stack;		  /* empty unless asked for */
	struct binary *unnamed_in_fields; /* set by visit_kernel_symbol(); may be NULL */
};

/* A tracepoint's fields, as recorded. */
static inline struct bytes visit_payload(const struct visit *visit)
{
	const struct sample *sample = &visit->record.sample;

	return sample->fields & SAMPLE_RAW ? sample->raw : (struct bytes){0};
}

/* Where a data or branch address of the sample lies. */
static inline struct frame visit_locate(const struct visit *visit, u64 address)
{
	return locate_anywhere(visit->locator, visit->thread, visit->record.mode, address);
}

/* The `find` of a struct trace_symbols whose context is a visit. */
struct trace_symbol visit_kernel_symbol(void *context, u64 address);
/* Appends a tracepoint's text. Other samples have none. */
void visit_print_trace(const struct visit *visit, struct text *text);
