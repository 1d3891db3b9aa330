/*
 * Work that is made in order, done side by side, and delivered in order. Each piece lives in one
 * of a ring of slots, which bounds the memory. Every thread takes whichever step is due, so that
 * one thread alone does the same steps with the same result.
 */
#pragma once

#include "base/error.h"

struct pipeline {
	unsigned jobs;
	size_t slot_count;
	void *context;
	/* One call at a time. Sets `made` to false when there is no more. */
	struct error *(*make)(void *context, size_t slot, bool *made);
	/* `worker` is below `jobs`, and no two calls that overlap have the same. */
	struct error *(*work)(void *context, size_t slot, size_t worker);
	/* One call at a time. If NULL, a slot is free as soon as its work is done. */
	struct error *(*deliver)(void *context, size_t slot);
	/* What a second thread, if there is one, does before it joins the work. May be NULL. */
	void (*prepare)(void *context);
	/*
	 * For work that would have to wait for that: what to do meanwhile, a little at a time and
	 * in place of `make`. Sets `more` to false when there is nothing left. May be NULL.
	 */
	struct error *(*meanwhile)(void *context, size_t worker, bool *more);
};

/* Stops at an error. If making fails, what was made before is still delivered. */
MUST_CHECK struct error *pipeline_run(const struct pipeline *pipeline);
