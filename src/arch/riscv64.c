/* 64-bit RISC-V. */
#include <elf.h>

#include "arch/arch.h"

static const char *const registers[] = {
	"pc", "ra", "sp", "gp", "tp",  "t0",  "t1", "t2", "s0", "s1", "a0",
	"a1", "a2", "a3", "a4", "a5",  "a6",  "a7", "s2", "s3", "s4", "s5",
	"s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
};

enum { AUIPC_T3 = 0xe17, LD_T3_FROM_T3 = 0xe3e03, STUB_SIZE = 16 };

/* auipc t3, HIGH; ld t3, LOW(t3); jalr t1, t3; nop */
static size_t decode_stub(struct plt_code plt, u64 *slot)
{
	u32 auipc = cursor_u32(&plt.code);
	u32 load = cursor_u32(&plt.code);

	if ((auipc & 0xfff) != AUIPC_T3 || (load & 0xfffff) != LD_T3_FROM_T3)
		return 0;
	*slot = plt.address + sign_extend(auipc & 0xfffff000, 32) + sign_extend(load >> 20, 12);
	return STUB_SIZE;
}

static bool follows_call(const struct code *code, u64 address)
{
	struct cursor before = code_at(code, address - 4);
	u32 word = cursor_u32(&before);

	return (word & 0xff7) == 0xe7 || (word >> 16 & 0xf07f) == 0x9002;
}

static const struct unwinding unwinding = {
	.slot_count = 32,
	.sample_bit = {NO_SLOT, 1,  2,	3,  4,	5,  6,	7,  8,	9,  10, 11, 12, 13, 14, 15,
		       16,	17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31},
	.pc_bit = 0,
	.stack_slot = 2,
	.link_slot = 1,
	.follows_call = follows_call,
};

const struct arch arch_riscv64 = {
	.name = "riscv64",
	.uname_patterns = (const char *const[]){"riscv64", "riscv", NULL},
	.elf_machine = EM_RISCV,
	.word_size = 8,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.decode_plt_stub = decode_stub,
	.plt_alignment = STUB_SIZE,
	.unwinding = &unwinding,
};
