/* This machine's clocks, in nanoseconds. */
#pragma once

#include <time.h>

#include "base/types.h"

static inline u64 nanoseconds_of(struct timespec time)
{
	return time.tv_sec < 0 ? 0 : (u64)time.tv_sec * NS_PER_SECOND + (u64)time.tv_nsec;
}

static inline u64 clock_read(clockid_t clock)
{
	struct timespec time = {0};

	clock_gettime(clock, &time);
	return nanoseconds_of(time);
}

static inline u64 monotonic_time(void)
{
	return clock_read(CLOCK_MONOTONIC);
}
