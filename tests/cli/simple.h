#pragma once

#include "support/fake.h"
#include "support/run.h"

/* A recording of "cpu-clock" in the process `name`, at addresses that nothing names. */
void save_simple(const char *path, const char *name, unsigned samples);

/* The run ended with this status and one line on standard error, which contains `part`. */
#define assert_complaint(call, status, part)                     \
	do {                                                     \
		struct run failed = (call);                      \
		assert_status(failed, status);                   \
		assert_lines(failed.err, 1);                     \
		assert_memory_equal(failed.err, "anyperf: ", 9); \
		assert_contains(failed.err, part);               \
	} while (0)
