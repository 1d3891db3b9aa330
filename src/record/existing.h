/* Records for what was there before the recording began, of which the kernel says nothing. */
#pragma once

#include "record/description.h"
#include "record/mapped.h"
#include "record/sink.h"

struct existing {
	struct sink *sink;
	const struct attr *tracker; /* the records look like its own */
};

/*
 * The kernel and its modules. Their build ids go into the description, so call it before the
 * sink begins. `has_addresses` is false if the kernel hides them from us.
 */
MUST_CHECK struct error *existing_kernel(struct existing existing, struct description *description,
					 bool *has_addresses);
/* The threads and mappings of the target's processes. */
MUST_CHECK struct error *existing_tasks(struct existing existing, const struct target *target,
					struct mapped *mapped);
