/* The text of the kernel's function tracers, whose own formats print little but addresses. */
#pragma once

#include "profile/visit.h"

/* For a sample whose event has a call_role. */
void print_traced_call(struct text *text, const struct visit *visit);

/* The line that enters a leaf also gives its duration, so that its return needs none. */
static inline bool call_is_folded(const struct record *record)
{
	return record->event->call_role == CALL_LEFT && record->kind == RECORD_SAMPLE &&
	       record->sample.call.is_leaf;
}
