/*
 * Names for events that were recorded by their code, from the recorded CPU id. An event that has
 * a name of its own costs only a look at that name.
 */
#pragma once

#include "format/recording.h"

/* Appends the names that fit, with `separator` between them, and gives their number. */
size_t event_decoded_names(struct text *names, const struct recording *recording,
			   const struct event *event, const char *separator);

/* Appends the stored name if there is no other. Nothing is escaped. */
typedef void event_namer(struct text *text, const struct recording *recording,
			 const struct event *event);

/* For people: "CPU_CYCLES:u (r11:u)", or "A or B (r3c)". */
event_namer event_title;
/* For programs that split at blanks: "CPU_CYCLES:u", or "A|B". */
event_namer event_word;
