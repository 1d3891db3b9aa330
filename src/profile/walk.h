/*
 * The one pass over a session's records that every command makes. On all threads, it finds each
 * sample's thread, function and stack, applies the filters, and hands the result to a visitor.
 */
#pragma once

#include "base/output.h"
#include "profile/visit.h"

enum naming {
	NAMES_NEVER, /* all functions may be unnamed */
	NAMES_LATER, /* where it can, it leaves the sampled offset for the visitor to name */
	NAMES_UNCOUNTED,
	NAMES_NOW, /* it also counts what stays unnamed */
};

struct walk {
	u32 kinds; /* a mask of the kinds of record to visit */
	enum naming names;
	bool lines; /* of the place and the frames */
	bool stacks;
	unsigned max_stack; /* 0: no limit */
	bool with_excluded; /* also visits what is in scope but filtered out */
	/*
	 * Called on many threads. `worker` is below the session's jobs and is one thread's alone.
	 * What is appended to `text` goes to `output` in time order. Without one, order is free.
	 */
	struct error *(*visit)(void *context, size_t worker, const struct visit *visit,
			       struct text *text);
	void *context;
	struct output *output;
	struct text *gathered; /* in place of an output: all the text, in time order */
};

MUST_CHECK struct error *session_walk(struct session *session, const struct walk *walk);
