/* From the time stamps in the ring buffer to the times that a trace.dat wants shown. */
#pragma once

#include "base/cursor.h"
#include "base/error.h"
#include "base/vector.h"

/* From `time` on, a guest's stamp is (stamp * scale >> fraction_bits) + offset on its host. */
struct correction {
	u64 time, offset, scale, fraction_bits;
};

struct corrections {
	VECTOR_MEMBERS(struct correction);
};

/* A zeroed clock changes nothing. */
struct trace_clock {
	VECTOR(struct corrections) cpus;
	bool interpolates;
	u32 multiplier, shift; /* from cycles to nanoseconds */
	u64 offset;
};

/* Takes a TIME_SHIFT option. One that ends early shows in the cursor, and has no effect. */
MUST_CHECK struct error *trace_clock_read_shift(struct trace_clock *clock, struct cursor *option);
void trace_clock_free(struct trace_clock *clock);

u64 trace_clock_convert(const struct trace_clock *clock, s32 cpu, u64 stamp);

static inline u64 trace_clock_time(const struct trace_clock *clock, s32 cpu, u64 stamp)
{
	if (unlikely(clock->cpus.count || clock->multiplier))
		stamp = trace_clock_convert(clock, cpu, stamp);
	return stamp + clock->offset;
}
