/* Which recordings a listing shows. */
#pragma once

#include "files/list/summary.h"

/* All that is set must hold. */
struct listing_filter {
	const char *event, *host, *arch, *comm; /* patterns */
	const char *build_id;			/* its first hexadecimal digits */
	u64 since;				/* nanoseconds since 1970 */
	VECTOR(const char *) patterns;		/* any of them, for file, command line or event */
};

/* A local date with or without a time, or an age such as "3d". */
MUST_CHECK struct error *listing_parse_since(const char *text, u64 *since);
MUST_CHECK struct error *listing_filter_check(const struct listing_filter *filter);
/* Reads the records if the description leaves it open, and then completes the events. */
bool listing_filter_accepts(const struct listing_filter *filter, struct summary *summary);
