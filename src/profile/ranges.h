/* Sets of numbers and of times, as users write them. Bad text gives ERROR_USAGE. */
#pragma once

#include "format/recording.h"

struct range {
	u64 first, last;
};

struct ranges {
	VECTOR_MEMBERS(struct range);
};

/* "0,2-5" */
MUST_CHECK struct error *ranges_parse_numbers(struct ranges *ranges, const char *text);
/* "START,STOP" in seconds, where either may be missing; or "10%/2" or "0%-10%" of the recording. */
MUST_CHECK struct error *ranges_parse_times(struct ranges *ranges, const char *text,
					    const struct recording *recording);

/* No ranges at all let everything pass. */
static inline bool ranges_allow(const struct ranges *ranges, u64 value)
{
	VECTOR_EACH(ranges, range)
		if (value >= range->first && value <= range->last)
			return true;
	return !ranges->count;
}
