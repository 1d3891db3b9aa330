#include "machine/locator.h"

void locate_anew(struct locator *locator, const struct thread *thread, const struct space *space,
		 enum cpu_mode mode, struct frame *frame)
{
	const struct mapping *mapping = space_find(space, frame->address);
	struct placement place = {0};

	if (mapping)
		place = mapping->placement;
	else
		place.binary = binaries_unmapped(thread->binaries,
						 mode == MODE_UNKNOWN ? MODE_USER : mode);
	frame->offset = frame->address + place.bias;
	frame->function = locator->without_names ? &place.binary->unnamed
						 : binary_function_at(place.binary, frame->offset,
								      &frame->displacement);
}

struct frame locate_anywhere(struct locator *locator, const struct thread *thread,
			     enum cpu_mode mode, u64 address)
{
	if (mode == MODE_KERNEL || mode == MODE_USER) {
		bool in_kernel =
			!space_find(thread->user, address) && space_find(thread->kernel, address);

		mode = in_kernel ? MODE_KERNEL : MODE_USER;
	}
	return locate(locator, thread, mode, address);
}
