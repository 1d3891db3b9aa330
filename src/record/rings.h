/* The kernel's ring buffers: one for each processor, shared by all of a list's counters there. */
#pragma once

#include "record/counters.h"

struct ring {
	int cpu;
	struct perf_event_mmap_page *control; /* the page before the data; NULL until mapped */
	const u8 *data;
	size_t size;
	u64 head;
	/* Of its counters. Any of them signals for the ring, until its thread has ended. */
	struct numbers fds;
	size_t ended;
};

struct rings {
	VECTOR_MEMBERS(struct ring);
};

/* What a ring holds. It goes on in `second` after the ring's end, maybe within a record. */
struct ring_content {
	struct bytes first, second;
};

/* Maps `size` bytes each. False with errno, which is EPERM if less may be allowed. */
MUST_CHECK bool rings_map(struct rings *rings, const struct counters *counters, size_t size);
/* Once all are mapped for good, sends every counter's records to its ring. */
MUST_CHECK struct error *rings_connect(const struct rings *rings);
void rings_free(struct rings *rings);

/* The descriptor to poll; -1 if all its threads have ended. */
int ring_signal(const struct ring *ring);
/* The bytes stay in place until ring_release(). */
struct ring_content ring_peek(struct ring *ring);
void ring_release(struct ring *ring);
