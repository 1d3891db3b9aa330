/* From one typed event to all that it stands for. */
#pragma once

#include "event/parse.h"
#include "event/pmu.h"

/* NAME[/TERMS/MODIFIERS]. Without terms, any modifiers are still part of the name. */
struct typed_event {
	const char *whole, *name;
	const char *terms; /* may be NULL */
	const char *modifiers;
};

/* Appends at least one event, each its own leader. */
MUST_CHECK struct error *event_look_up(struct event_choices *choices, const struct pmus *pmus,
				       const struct typed_event *typed);
