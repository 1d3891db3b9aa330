#include "record/rings.h"

#include <linux/perf_event.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"

static struct ring *ring_of(struct rings *rings, int cpu)
{
	VECTOR_EACH(rings, ring)
		if (ring->cpu == cpu)
			return ring;
	return VECTOR_PUSH(rings, (struct ring){cpu}) ? &VECTOR_LAST(rings) : NULL;
}

bool rings_map(struct rings *rings, const struct counters *counters, size_t size)
{
	size_t page = (size_t)getpagesize();

	VECTOR_EACH(counters, event) {
		VECTOR_EACH(&event->counters, counter) {
			struct ring *ring = ring_of(rings, counter->cpu);

			if (!or_no_memory(ring && VECTOR_PUSH(&ring->fds, counter->fd)))
				return false;
		}
	}
	VECTOR_EACH(rings, ring) {
		void *memory = mmap(NULL, page + size, PROT_READ | PROT_WRITE, MAP_SHARED,
				    ring->fds.items[0], 0);

		if (memory == MAP_FAILED)
			return false;
		ring->control = memory;
		ring->data = (const u8 *)memory + page;
		ring->size = size;
	}
	return true;
}

struct error *rings_connect(const struct rings *rings)
{
	VECTOR_EACH(rings, ring)
		for (size_t i = 1; i < ring->fds.count; i++)
			if (ioctl(ring->fds.items[i], PERF_EVENT_IOC_SET_OUTPUT,
				  ring->fds.items[0]))
				return error_from_errno("cannot share a buffer among the events");
	return NULL;
}

void rings_free(struct rings *rings)
{
	VECTOR_EACH(rings, ring) {
		if (ring->control)
			munmap(ring->control, (size_t)getpagesize() + ring->size);
		VECTOR_FREE(&ring->fds);
	}
	VECTOR_FREE(rings);
}

int ring_signal(const struct ring *ring)
{
	return ring->ended < ring->fds.count ? ring->fds.items[ring->ended] : -1;
}

struct ring_content ring_peek(struct ring *ring)
{
	const volatile __u64 *head = &ring->control->data_head;
	u64 tail = ring->control->data_tail;

	/* A 32-bit machine reads it in halves, and its kernel lets it wrap at 32 bits. */
	do
		ring->head = *head;
	while (ring->head != *head);
	atomic_thread_fence(memory_order_acquire);

	size_t size = (size_t)(ring->head - tail), start = (size_t)tail & (ring->size - 1);
	size_t first = MIN(size, ring->size - start);

	return (struct ring_content){{ring->data + start, first}, {ring->data, size - first}};
}

void ring_release(struct ring *ring)
{
	atomic_thread_fence(memory_order_seq_cst);
	*(volatile __u64 *)&ring->control->data_tail = ring->head;
}
