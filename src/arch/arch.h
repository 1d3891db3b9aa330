/* One table of facts for each architecture, always built in and chosen by the recording. */
#pragma once

#include "base/types.h"

struct arch {
	const char *name;
	u16 elf_machine;
	u8 word_size;
	/* The architecture of the 32-bit processes that this one's kernel can run, if any. */
	const struct arch *compat;
	/* Indexed by the bit in a sample's register mask, spelled as perf does. May hold NULLs. */
	const char *const *register_names;
	size_t register_count;
};

/* By the machine field of uname, such as "armv7l". NULL if unknown. */
const struct arch *arch_by_uname(const char *machine);
/* By an ELF header's machine and the word size of its class. NULL if unknown. */
const struct arch *arch_by_elf(u16 elf_machine, unsigned word_size);
/* NULL if `arch` is NULL or does not know the register. */
const char *arch_register_name(const struct arch *arch, unsigned bit);
