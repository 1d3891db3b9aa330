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
/* Recognises the code at `pc` that returns from a signal handler. */
bool signal_return_rule(const struct arch *arch, const struct code *code, u64 pc,
			struct unwind_rule *rule);
