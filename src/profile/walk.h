/*
 * The one pass over a session's records that every command makes. On all threads, it finds each
 * sample's thread, function and stack, applies the filters, and hands the result to a visitor.
 */
#pragma once

#include "base/output.h"
#include "profile/session.h"
#include "unwind/stack.h"

/* Valid during one call of the visitor. */
struct visit {
	const struct source *source;
	struct record record;
	const struct thread *thread;
	struct locator *locator;
	bool excluded; /* by a filter; nothing below is set then */
	/* Of a sample: */
	struct frame place;
	struct stack stack; /* empty unless asked for */
};

struct walk {
	u32 kinds;    /* a mask of the kinds of record to visit */
	bool ordered; /* the text must come out in time order */
	bool names;   /* otherwise all functions may be unnamed */
	bool stacks;
	unsigned max_stack; /* 0: no limit */
	bool with_excluded; /* also visits what is in scope but filtered out */
	/*
	 * Called on many threads. `worker` is below the session's jobs and is one thread's alone.
	 * What is appended to `text` goes to `output`, which may be NULL if nothing is.
	 */
	struct error *(*visit)(void *context, size_t worker, const struct visit *visit,
			       struct text *text);
	void *context;
	struct output *output;
};

MUST_CHECK struct error *session_walk(struct session *session, const struct walk *walk);
