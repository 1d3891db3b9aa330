/* What is known of one frame's registers, and the copy of the stack that they point into. */
#pragma once

#include "arch/arch.h"
#include "format/record.h"

struct frame_state {
	u64 pc;		  /* of a caller, with its mode bit */
	bool interrupted; /* `pc` is no return address */
	u64 known;	  /* a bit for each slot */
	u64 slots[UNWIND_SLOTS + 1];
};

enum { LARGEST_COPY = 1 << 16 };

struct stack_copy {
	const struct arch *arch;
	struct bytes bytes;
	u64 address;
	bool big_endian;
	u64 word_mask;
	bool too_short; /* something was wanted from beyond its end */
};

/* False if the sample lacks the register. */
bool sample_register(const struct registers *registers, unsigned bit, u64 *value);
/* False if the sample lacks the pc or the stack pointer. */
bool frame_state_from_sample(struct frame_state *state, struct stack_copy *copy,
			     const struct arch *arch, const struct sample *sample, bool big_endian);

static inline bool stack_copy_read(struct stack_copy *copy, u64 address, size_t size, u64 *value)
{
	u64 offset = address - copy->address;

	if (unlikely(offset >= copy->bytes.size || size > copy->bytes.size - offset)) {
		copy->too_short |= address >= copy->address;
		return false;
	}
	*value = load_sized(copy->bytes.data + offset, size, copy->big_endian);
	return true;
}

/* A return address without what else the processor keeps in it. */
static inline u64 plain_address(const struct arch *arch, u64 address)
{
	return arch->unwinding->address_mask ? address & arch->unwinding->address_mask : address;
}

/* Makes `state` that of the caller. False, with `state` spoilt, if the rule cannot be followed. */
bool frame_state_step(struct frame_state *state, struct stack_copy *copy,
		      const struct unwind_rule *rule);
