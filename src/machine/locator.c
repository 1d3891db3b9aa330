#include "machine/locator.h"

/* The kernel may run code that it has no mapping for, but not in another part of memory. */
static bool is_far_below(const struct space *space, u64 address)
{
	return space && address < space_lowest_address(space) / 2;
}

struct placement locate_mapping(struct locator *locator, const struct thread *thread,
				const struct space *space, enum cpu_mode mode, u64 address)
{
	struct mapping mapping = space_find(space, address);

	if (!mapping.placement.binary) {
		if (mode == MODE_KERNEL && is_far_below(space, address))
			mode = MODE_UNKNOWN;
		return (struct placement){binaries_unmapped(thread->binaries, mode)};
	}
	if (space_jit_view(space) && binary_may_hold_generated_code(mapping.placement.binary))
		return jitdump_place(space_jit_view(space), mapping.placement, address);
	*known_mapping_for(locator, address) = (struct known_mapping){space, mapping};
	return mapping.placement;
}

void locate_for_chain(struct locator *locator, const struct thread *thread, enum cpu_mode mode,
		      struct known_frame *known)
{
	/* An odd address may have a mode bit, and no call is shorter than two bytes. */
	u64 back = known->is_return ? 1 + (known->frame.address & 1) : 0;

	known->frame = locate_in(locator, thread, known->space, mode, known->frame.address);
	locate_source(locator, &known->frame, back);
}

struct frame locate_anywhere(struct locator *locator, const struct thread *thread,
			     enum cpu_mode mode, u64 address)
{
	if (mode == MODE_KERNEL || mode == MODE_USER) {
		bool in_kernel =
			!space_has(thread->user, address) && space_has(thread->kernel, address);

		mode = in_kernel ? MODE_KERNEL : MODE_USER;
	}
	return locate(locator, thread, mode, address);
}
