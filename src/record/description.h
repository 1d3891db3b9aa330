/* What a recording says of itself: its events, and the feature sections. */
#pragma once

#include "format/describe/features.h"
#include "format/perf/writer.h"
#include "record/counters.h"
#include "record/this_machine.h"

/* A zeroed one is empty. */
struct description {
	struct written_events events;
	struct text sections[FEATURE_LIMIT];
	struct bytes features[FEATURE_LIMIT]; /* set by description_seal() */
	u64 clock_origin; /* the wall's time when the samples' clock read 0; 0 if not known */
	struct arena arena;
};

/* The tracker's ids and flags go to the first event. */
MUST_CHECK struct error *describe_events(struct description *description,
					 const struct counters *counters,
					 const struct counted_event *tracker);
MUST_CHECK struct error *describe_machine(struct description *description,
					  const struct this_machine *machine);
void describe_build_id(struct description *description, const char *path, const struct build_id *id,
		       enum cpu_mode mode);
/* Each of these replaces what an earlier call wrote. */
void describe_compression(struct description *description, int level, u64 ratio, size_t largest);
void describe_times(struct description *description, u64 first, u64 last);

/* Points `features` at the sections as they are now. */
MUST_CHECK struct error *description_seal(struct description *description);
void description_free(struct description *description);

/* The TRACING_DATA section; nothing if no event is a tracepoint. */
MUST_CHECK struct error *put_tracing_data(struct text *out, const struct counters *counters);
