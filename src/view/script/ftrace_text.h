/* The text of the kernel's function tracers, whose own formats print little but addresses. */
#pragma once

#include "format/recording.h"

/* For a sample whose event has a call_role. */
void print_traced_call(struct text *text, const struct record *record,
		       const struct trace_symbols *symbols);

/* The line that enters a leaf also gives its duration, so that its return needs none. */
static inline bool call_is_folded(const struct record *record)
{
	return record->event->call_role == CALL_LEFT && record->sample.call.is_leaf;
}
