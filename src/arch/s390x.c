/* IBM Z. */
#include <elf.h>

#include "arch/arch.h"

/* clang-format off */
static const char *const registers[] = {
	"R0", "R1", "R2", "R3", "R4", "R5", "R6", "R7", "R8", "R9", "R10", "R11", "R12", "R13",
	"R14", "R15", "FP0", "FP1", "FP2", "FP3", "FP4", "FP5", "FP6", "FP7", "FP8", "FP9", "FP10",
	"FP11", "FP12", "FP13", "FP14", "FP15", "MASK", "PC",
};
/* clang-format on */

enum { LARL_R1 = 0xc010, STUB_SIZE = 32 };

/* larl %r1, SLOT; lg %r1, 0(%r1); br %r1; then the code for lazy binding */
static size_t decode_stub(struct plt_code plt, u64 *slot)
{
	if (cursor_left(&plt.code) < STUB_SIZE || cursor_u16(&plt.code) != LARL_R1)
		return 0;
	*slot = plt.address + 2 * sign_extend(cursor_u32(&plt.code), 32);
	return STUB_SIZE;
}

static bool follows_call(const struct code *code, u64 address)
{
	struct cursor before = code_at(code, address - 6);
	u16 first = cursor_u16(&before), second = cursor_u16(&before);

	return first == 0xc0e5 || second == 0xa7e5 || cursor_u16(&before) >> 4 == 0x0de;
}

static const struct unwinding unwinding = {
	.slot_count = 32,
	.sample_bit = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
		       16, 18, 20, 22, 17, 19, 21, 23, 24, 26, 28, 30, 25, 27, 29, 31},
	.pc_bit = 33,
	.stack_slot = 15,
	.cfa_bias = 160,
	.link_slot = 14,
	.follows_call = follows_call,
};

const struct arch arch_s390x = {
	.name = "s390x",
	.uname_patterns = (const char *const[]){"s390*", NULL},
	.elf_machine = EM_S390,
	.word_size = 8,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.decode_plt_stub = decode_stub,
	.plt_alignment = STUB_SIZE,
	.unwinding = &unwinding,
};
