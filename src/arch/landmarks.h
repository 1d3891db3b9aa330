/* Code that is recognised for certain: where signal handlers return, and where threads end. */
#pragma once

#include "arch/arch.h"

/* The rule for the frame that `known` returns from. */
void signal_frame_rule(const struct arch *arch, const struct signal_return *known, bool big_endian,
		       struct unwind_rule *rule);
/* Whether the code that returns from a signal handler begins at `pc`. */
bool signal_return_rule(const struct arch *arch, const struct code *code, u64 pc,
			struct unwind_rule *rule);
/* The same once it has begun. During its system call, `pc` is just past its end. */
bool begun_signal_return_rule(const struct arch *arch, const struct code *code, u64 pc,
			      struct unwind_rule *rule);
/* Whether this is the child's side of clone: it calls through a pointer, and then exits. */
bool ends_thread(const struct arch *arch, const struct code *code, u64 return_address);
