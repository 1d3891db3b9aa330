/* One worker's questions to the machines, and the answers that it will soon need again. */
#pragma once

#include "base/table.h"
#include "machine/machine.h"

/* Where an address lies. */
struct frame {
	u64 address;
	u64 offset; /* in function->binary */
	const struct function *function;
	u64 displacement; /* from the start of the function, if that is named */
};

enum { KNOWN_THREADS = 256, KNOWN_MAPPING_BITS = 8, KNOWN_FRAME_BITS = 12 };

/* A zeroed locator is ready. */
struct locator {
	bool without_names; /* no symbols are loaded, and every function is unnamed */
	struct known_thread {
		const struct machine *machine;
		s32 pid, tid;
		u64 epoch;
		struct thread thread;
	} threads[KNOWN_THREADS];
	struct known_mapping {
		const struct space *space;
		struct mapping mapping;
	} mappings[1 << KNOWN_MAPPING_BITS];
	struct known_frame {
		const struct space *space;
		struct frame frame;
	} frames[1 << KNOWN_FRAME_BITS];
};

/* The result is valid until the next call. */
MUST_CHECK static inline struct error *locate_thread(struct locator *locator,
						     struct machine *machine, s32 pid, s32 tid,
						     struct moment moment,
						     const struct thread **result)
{
	struct known_thread *known = &locator->threads[(u32)tid % KNOWN_THREADS];

	*result = &known->thread;
	if (likely(known->tid == tid && known->pid == pid && known->machine == machine &&
		   known->epoch == moment.epoch && moment.order >= known->thread.from &&
		   moment.order <= known->thread.until))
		return NULL;
	*known = (struct known_thread){machine, pid, tid, moment.epoch};
	return machine_thread(machine, pid, tid, moment, &known->thread);
}

/* Addresses within a quarter megabyte mostly lie in one mapping. */
static inline struct known_mapping *known_mapping_for(struct locator *locator, u64 address)
{
	return &locator->mappings[(address >> 18) * GOLDEN_RATIO >> (64 - KNOWN_MAPPING_BITS)];
}

struct placement locate_mapping(struct locator *locator, const struct thread *thread,
				const struct space *space, enum cpu_mode mode, u64 address);

/* `space` is the one of `thread` that code in `mode` ran in. */
static inline struct frame locate_in(struct locator *locator, const struct thread *thread,
				     const struct space *space, enum cpu_mode mode, u64 address)
{
	const struct known_mapping *known = known_mapping_for(locator, address);
	struct placement place = known->mapping.placement;

	if (unlikely(known->space != space ||
		     address - known->mapping.start >= known->mapping.end - known->mapping.start))
		place = locate_mapping(locator, thread, space, mode, address);

	struct frame frame = {address, address + place.bias, &place.binary->unnamed};

	if (!locator->without_names)
		frame.function =
			binary_function_at(place.binary, frame.offset, &frame.displacement);
	return frame;
}

/* The same for a return address. Unlike sampled addresses, those are few and come again. */
static inline struct frame locate_caller(struct locator *locator, const struct thread *thread,
					 const struct space *space, enum cpu_mode mode, u64 address)
{
	u64 hash = (address ^ (uintptr_t)space) * GOLDEN_RATIO;
	struct known_frame *known = &locator->frames[hash >> (64 - KNOWN_FRAME_BITS)];

	if (unlikely(known->frame.address != address || known->space != space || !space))
		*known = (struct known_frame){space,
					      locate_in(locator, thread, space, mode, address)};
	return known->frame;
}

static inline const struct space *thread_space(const struct thread *thread, enum cpu_mode mode)
{
	if (mode == MODE_KERNEL)
		return thread->kernel;
	return mode == MODE_USER || mode == MODE_UNKNOWN ? thread->user : NULL;
}

static inline struct frame locate(struct locator *locator, const struct thread *thread,
				  enum cpu_mode mode, u64 address)
{
	return locate_in(locator, thread, thread_space(thread, mode), mode, address);
}

/* For a data or branch address, which may be the kernel's or the user's in any mode. */
struct frame locate_anywhere(struct locator *locator, const struct thread *thread,
			     enum cpu_mode mode, u64 address);
