/* What the slots of a global offset table hold once the file is loaded. */
#pragma once

#include "binary/elf/elf_file.h"

struct got_slot {
	u64 address;
	size_t user; /* for the caller */
	/* The result, if there is any: */
	const char *symbol; /* which the dynamic linker looks up; lies in the file */
	u64 target;	    /* or else an address in this file */
};

/* For x86-64 and MIPS. Reorders the slots; those that lie outside the table get no result. */
void got_look_up(const struct elf_file *file, struct got_slot *slots, size_t count);
/* The value of $gp in a MIPS file; 0 if it has none, or several. */
u64 got_mips_pointer(const struct elf_file *file);
