/* Event names. */
#pragma once

#include "base/text.h"
#include "event/attr.h"

/* Appends the name that perf gives an event whose recording stores none, such as "cycles:u". */
void event_name_from_attr(struct text *name, const struct attr *attr);
/* Appends only what follows the name, such as ":upp"; nothing for an unrestricted event. */
void event_name_modifiers(struct text *name, const struct attr *attr);
