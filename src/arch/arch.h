/* One table of facts for each architecture, always built in and chosen by the recording. */
#pragma once

#include "arch/listing.h"
#include "arch/unwinding.h"

/* Bytes of a PLT section that may begin with a stub. */
struct plt_code {
	struct cursor code; /* in the ELF file's byte order */
	u64 address;
	u64 got; /* the address of the PLT's part of the global offset table */
};

struct arch {
	const char *name;
	/* Shell patterns for the machine field of uname; the last is NULL. */
	const char *const *uname_patterns;
	u16 elf_machine;
	u8 word_size;
	/* The architecture of the 32-bit processes that this one's kernel can run, if any. */
	const struct arch *compat;
	/* Indexed by the bit in a sample's register mask, spelled as perf does. May hold NULLs. */
	const char *const *register_names;
	size_t register_count;
	/* Masks of those that a recorder asks for: with stack copies, and with frame pointers. */
	u64 unwinding_registers, chain_registers;

	/* Bit 0 of a function's address selects an instruction set, such as Thumb. */
	bool has_mode_bit;
	/* A function's symbol may point at a descriptor in .opd, which begins with its address. */
	bool has_function_descriptors;
	/*
	 * The size of the stub that `plt` begins with, or 0, and the table slot through which it
	 * jumps. NULL where stubs cannot be told from their code.
	 */
	size_t (*decode_plt_stub)(struct plt_code plt, u64 *slot);
	u8 plt_alignment;

	const struct instruction_set *instructions;
	const struct listing_rules *listing;
	const struct unwinding *unwinding;
};

extern const struct arch arch_arm, arch_arm64, arch_i386, arch_mips, arch_mips64, arch_powerpc,
	arch_ppc64, arch_riscv64, arch_s390x, arch_x86_64;

/* By the machine field of uname, such as "armv7l". NULL if unknown. */
const struct arch *arch_by_uname(const char *machine);
/* By an ELF header's machine and the word size of its class. NULL if unknown. */
const struct arch *arch_by_elf(u16 elf_machine, unsigned word_size);
/* NULL if `arch` is NULL or does not know the register. */
const char *arch_register_name(const struct arch *arch, unsigned bit);
