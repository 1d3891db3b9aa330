/*
 * PowerPC, 32 and 64 bits. Its call stubs lie among other code and depend on the caller's TOC, so
 * only the linker's own symbols can name them.
 */
#include <elf.h>

#include "arch/arch.h"

/* clang-format off */
static const char *const registers[] = {
	"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r13",
	"r14", "r15", "r16", "r17", "r18", "r19", "r20", "r21", "r22", "r23", "r24", "r25", "r26",
	"r27", "r28", "r29", "r30", "r31", "nip", "msr", "orig_r3", "ctr", "link", "xer", "ccr",
	"softe", "trap", "dar", "dsisr", "sier", "mmcra", "mmcr0", "mmcr1", "mmcr2", "mmcr3",
	"sier2", "sier3", "pmc1", "pmc2", "pmc3", "pmc4", "pmc5", "pmc6", "sdar", "siar",
};
/* clang-format on */

static bool follows_call(const struct code *code, u64 address)
{
	struct cursor before = code_at(code, address - 4);
	u32 word = cursor_u32(&before);

	return word & 1 && (word >> 26 == 16 || word >> 26 == 18 || word >> 26 == 19);
}

static const struct unwinding unwinding = {
	.slot_count = 33,
	.sample_bit = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
		       17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 36},
	.pc_bit = 32,
	.stack_slot = 1,
	.link_slot = 32,
	.link_numbers = {65, 108},
	.chain_quirk = CHAIN_HAS_BOTH,
	.follows_call = follows_call,
};

const struct arch arch_ppc64 = {
	.name = "ppc64",
	.uname_patterns = (const char *const[]){"ppc64*", "powerpc64*", NULL},
	.elf_machine = EM_PPC64,
	.word_size = 8,
	.compat = &arch_powerpc,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.has_function_descriptors = true,
	.unwinding = &unwinding,
};

const struct arch arch_powerpc = {
	.name = "powerpc",
	.uname_patterns = (const char *const[]){"ppc", "ppcle", "powerpc", NULL},
	.elf_machine = EM_PPC,
	.word_size = 4,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.unwinding = &unwinding,
};
