/* One worker's questions to the machines, and the answers that it will soon need again. */
#pragma once

#include "base/table.h"
#include "binary/source.h"
#include "machine/machine.h"

/* Where an address lies. */
struct frame {
	u64 address;
	u64 offset; /* in function->binary */
	const struct function *function;
	u64 displacement;		   /* from the start of the function, if that is named */
	const struct source_frame *source; /* NULL unless it is asked for, and known */
};

enum { KNOWN_THREADS = 256, KNOWN_MAPPING_BITS = 8, KNOWN_FRAME_BITS = 12 };

/* A zeroed locator is ready. */
struct locator {
	bool without_names; /* no symbols are loaded, and every function is unnamed */
	bool with_inlines, with_lines;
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
		bool is_return;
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
static inline struct placement locate_placement(struct locator *locator,
						const struct thread *thread,
						const struct space *space, enum cpu_mode mode,
						u64 address)
{
	const struct known_mapping *known = known_mapping_for(locator, address);

	if (unlikely(known->space != space ||
		     address - known->mapping.start >= known->mapping.end - known->mapping.start))
		return locate_mapping(locator, thread, space, mode, address);
	return known->mapping.placement;
}

/* A frame but for its address and its source. */
static inline struct frame locate_offset(const struct locator *locator, struct binary *binary,
					 u64 offset)
{
	struct frame frame = {.offset = offset, .function = &binary->unnamed};

	if (!locator->without_names)
		frame.function = binary_function_at(binary, offset, &frame.displacement);
	return frame;
}

static inline struct frame locate_in(struct locator *locator, const struct thread *thread,
				     const struct space *space, enum cpu_mode mode, u64 address)
{
	struct placement place = locate_placement(locator, thread, space, mode, address);
	struct frame frame = locate_offset(locator, place.binary, address + place.bias);

	frame.address = address;
	return frame;
}

/* Finds the source of the instruction `back` bytes before the frame's address. */
static inline void locate_source(const struct locator *locator, struct frame *frame, u64 back)
{
	if (!locator->without_names && (locator->with_inlines || locator->with_lines))
		frame->source = binary_source_at(frame->function->binary, frame->offset - back,
						 locator->with_lines);
}

void locate_for_chain(struct locator *locator, const struct thread *thread, enum cpu_mode mode,
		      struct known_frame *known);

/* The addresses in call chains are few, and come again. A return address stands for its call. */
static inline const struct frame *locate_in_chain(struct locator *locator,
						  const struct thread *thread,
						  const struct space *space, enum cpu_mode mode,
						  u64 address, bool is_return)
{
	u64 hash = (address ^ (uintptr_t)space) * GOLDEN_RATIO;
	struct known_frame *known = &locator->frames[hash >> (64 - KNOWN_FRAME_BITS)];

	if (unlikely(known->frame.address != address || known->space != space ||
		     known->is_return != is_return || !space)) {
		*known = (struct known_frame){space, is_return, {address}};
		locate_for_chain(locator, thread, mode, known);
	}
	return &known->frame;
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
