/* What adjusts a named event: the terms between its slashes, and the modifiers after it. */
#pragma once

#include "event/parse.h"
#include "event/pmu.h"

/* `pmu` gives the terms beyond name, period, freq and config. It may be NULL. */
MUST_CHECK struct error *terms_apply(struct arena *arena, const struct pmu *pmu, const char *terms,
				     struct event_choice *choice);

bool are_modifiers(const char *letters);
/* They add to any that the event has. */
MUST_CHECK struct error *modifiers_apply(const char *letters, struct event_choice *choice);
