/* 64-bit Arm. */
#include <elf.h>

#include "arch/arch.h"

/* clang-format off */
static const char *const registers[] = {
	"x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13",
	"x14", "x15", "x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26",
	"x27", "x28", "x29", "lr", "sp", "pc", [46] = "vg",
};
/* clang-format on */

#define BTI_C 0xd503245f
#define ADRP_X16 0x90000010
#define LDR_X17_FROM_X16 0xf9400211
#define BR_X17 0xd61f0220

/* [bti c;] adrp x16, PAGE; ldr x17, [x16, OFFSET]; add x16, x16, OFFSET; [autia1716;] br x17 */
static size_t decode_stub(struct plt_code plt, u64 *slot)
{
	const u8 *start = plt.code.at;

	plt.code.big_endian = false; /* instructions never are */

	u32 adrp = cursor_u32(&plt.code);

	if (adrp == BTI_C) {
		adrp = cursor_u32(&plt.code);
		plt.address += 4;
	}

	u32 ldr = cursor_u32(&plt.code);

	if ((adrp & 0x9f00001f) != ADRP_X16 || (ldr & 0xffc003ff) != LDR_X17_FROM_X16)
		return 0;

	u64 pages = sign_extend((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), 21);

	*slot = ((plt.address >> 12) + pages) * 4096 + (u64)(ldr >> 10 & 0xfff) * 8;
	for (int i = 0; i < 3; i++)
		if (cursor_u32(&plt.code) == BR_X17)
			return (size_t)(plt.code.at - start);
	return 0;
}

static bool follows_call(const struct code *code, u64 address)
{
	struct cursor before = code_at(code, address - 4);

	before.big_endian = false;

	u32 word = cursor_u32(&before);

	return word >> 26 == 0x25 || (word & 0xfefff000) == 0xd63f0000;
}

static const struct unwinding unwinding = {
	.slot_count = 32,
	.sample_bit = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
		       16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31},
	.pc_bit = 32,
	.stack_slot = 31,
	.link_slot = 30,
	/* Programs get addresses beyond 48 bits only if they ask for them. */
	.address_mask = BIT(48) - 1,
	.chain_quirk = CHAIN_SKIPS_LINK,
	.follows_call = follows_call,
};

const struct arch arch_arm64 = {
	.name = "arm64",
	.uname_patterns = (const char *const[]){"aarch64*", "arm64", NULL},
	.elf_machine = EM_AARCH64,
	.word_size = 8,
	.compat = &arch_arm,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.decode_plt_stub = decode_stub,
	.plt_alignment = 4,
	.unwinding = &unwinding,
};
