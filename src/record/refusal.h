/* Why the kernel refused an event, and what to change. */
#pragma once

#include "record/counters.h"

/* Whether perf_event_open's errno means that this machine cannot count such an event. */
bool refusal_is_lack(int reason);
ERROR_MAKER struct error *refusal_explain(const struct counted_event *event,
					  const struct target *target, int reason);
