/* The few names that are most like a mistyped one. */
#pragma once

#include "base/error.h"

enum { NEAREST_COUNT = 3, NEAREST_NAME_SIZE = 128 };

/* Set `typed`, and leave the rest zero. */
struct nearest {
	const char *typed;
	size_t count, distance;
	char names[NEAREST_COUNT][NEAREST_NAME_SIZE];
};

void nearest_offer(struct nearest *nearest, const char *name);
/* "unknown WHAT 'TYPED'; did you mean ...?", or else with `advice`. */
ERROR_MAKER struct error *nearest_error(const struct nearest *nearest, const char *what,
					const char *advice);
