/* From a raw event's code back to its name. */
#pragma once

#include "base/text.h"
#include "event/attr.h"
#include "event/models.h"

/*
 * Appends each name that fits, with its modifiers, such as "RS_UOPS_DISPATCHED:u:i:e:c=3", and
 * `separator` between them. Gives their number.
 */
size_t event_decode(struct text *names, const struct cpu_model *model, const struct attr *attr,
		    const char *separator);

/*
 * The kernel takes the privilege levels from an attribute's flags, but a code that is read or
 * typed by hand is the whole x86 control register. These turn one into the other.
 */
struct attr attr_of_register(const struct cpu_model *model, u64 code);
u64 register_of_attr(const struct cpu_model *model, const struct attr *attr);
