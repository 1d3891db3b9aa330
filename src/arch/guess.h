/* Unwind rules that are read off the code, for places that no table covers. */
#pragma once

#include "arch/arch.h"

struct uncovered {
	const struct arch *arch;
	const struct code *code;
	/* The next instruction to run. Of a caller, it is the return address with its mode bit. */
	u64 pc;
	u64 function_start; /* without a mode bit; 0 if no symbol covers the place */
	bool interrupted;   /* not a caller: it may be anywhere, and its mode bit is not known */
};

/* Believe the rule only if it leads to an address that follows a call. */
bool guess_rule(struct uncovered place, struct unwind_rule *rule);
