/* What the processor said of one entry of a branch stack. */
#pragma once

#include "base/types.h"

struct branch_flags {
	bool mispredicted, predicted, not_taken, in_transaction, aborted;
	u16 cycles;
	const char *type; /* "" if not known */
	const char *speculation;
};

struct branch_flags branch_flags_of(u64 word, bool big_endian);
