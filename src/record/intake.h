/* Moves records from the rings to the sink, and learns from them what the recording needs. */
#pragma once

#include "record/mapped.h"
#include "record/rings.h"
#include "record/sink.h"

/* The caller sets the first four members of a zeroed one. */
struct intake {
	struct sink *sink;
	struct mapped *mapped;
	const struct attr *first; /* the first event's; all have its trailer and its stack size */
	u64 clock_origin;	  /* as in the description */

	u64 records, samples, lost;
	u64 first_time, last_time; /* of the samples */
	bool saw_kernel, overflowed;
	struct text joined; /* a record that the end of its ring cuts */
};

MUST_CHECK struct error *intake_drain(struct intake *intake, struct rings *rings);
/* Adds each event's own count of lost samples: the kernel reports a loss only with a later one. */
void intake_count_losses(struct intake *intake, const struct counters *counters);
void intake_free(struct intake *intake);
