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

enum { FP = 29, LR = 30, SP = 31 };

/* Register 31 is the stack pointer in some operands, and zero in the others. */
static u8 unless_sp(u32 number)
{
	return number == SP ? NO_SLOT : (u8)number;
}

static void decode_branch(struct instruction *self, u32 word)
{
	if ((word & 0x7c000000) == 0x14000000) { /* b, bl */
		does_go(self, word >> 31 ? FLOW_CALL : FLOW_JUMP, 4 * signed_bits(word, 25, 0));
	} else if ((word & 0x7c000000) == 0x34000000 || word >> 24 == 0x54) { /* cbz, tbz, b.cond */
		does_go(self, FLOW_JUMP, 4 * signed_bits(word, bits(word, 25, 25) ? 18 : 23, 5));
		self->skipped = 4;
	} else if ((word & 0xfe9f0000) == 0xd61f0000) { /* br, blr, ret, also with authentication */
		if (bits(word, 22, 22))
			does_return(self, bits(word, 11, 11) ? LR : bits(word, 9, 5));
		else
			self->flow = bits(word, 21, 21) ? FLOW_CALL : FLOW_JUMP;
	} else if ((word & 0xffe0001f) == 0xd4200000) { /* brk */
		self->flow = FLOW_TRAP;
	} else if ((word & 0xfffff000) == 0xd69f0000) { /* eret */
		self->leaves = true;
	}
}

static void decode_pair(struct instruction *self, u32 word)
{
	enum { AFTER = 1 };
	bool vector = bits(word, 26, 26), load = bits(word, 22, 22);
	u32 size = bits(word, 31, 30), mode = bits(word, 24, 23);
	s32 offset = signed_bits(word, 21, 15) * (4 << (vector ? size : size >> 1));
	u8 base = bits(word, 9, 5);

	if (!vector && size == 2) {
		does_set(self, SCRATCH_SLOT, base, mode == AFTER ? 0 : offset);
		does_transfer(self, load, unless_sp(bits(word, 4, 0)), SCRATCH_SLOT, 0);
		does_transfer(self, load, unless_sp(bits(word, 14, 10)), SCRATCH_SLOT, 8);
	}
	if (mode & 1)
		does_set(self, base, base, offset);
}

static void decode(struct cursor *bytes, struct instruction *self)
{
	u32 word = cursor_u32(bytes);
	u8 slot = bits(word, 4, 0), base = bits(word, 9, 5);
	bool load = bits(word, 22, 22);

	if (word >> 16 == 0) { /* udf */
		self->flow = FLOW_TRAP;
	} else if (bits(word, 28, 26) == 5) {
		decode_branch(self, word);
	} else if ((word & 0x3a000000) == 0x28000000) {
		decode_pair(self, word);
	} else if ((word & 0xff800000) == 0xf9000000) { /* ldr, str */
		does_transfer(self, load, unless_sp(slot), base, 8 * (s32)bits(word, 21, 10));
	} else if ((word & 0x3b200000) == 0x38000000) { /* unscaled, or moving the base */
		s32 offset = signed_bits(word, 20, 12);

		if (word >> 23 == 0x1f0)
			does_transfer(self, load, unless_sp(slot), base,
				      bits(word, 11, 10) == 1 ? 0 : offset);
		if (bits(word, 10, 10))
			does_set(self, base, base, offset);
	} else if ((word & 0xbf800000) == 0x91000000) { /* add, sub */
		s32 value = (s32)bits(word, 21, 10) << 12 * bits(word, 22, 22);

		does_set(self, slot, base, bits(word, 30, 30) ? -value : value);
	} else if ((word & 0xffe0ffe0) == 0xaa0003e0) { /* mov */
		does_set(self, unless_sp(slot), unless_sp(bits(word, 20, 16)), 0);
	} else if ((word & 0xbfe00000) == 0x8b200000 || (word & 0xff800000) == 0x92000000 ||
		   (word & 0xffa0f800) == 0x04205000) { /* add, sub, and, addvl: may write sp */
		does_spoil(self, slot);
	}
}

static const struct instruction_set instructions = {decode, .alignment = 4, .longest_call = 4,
						    .little_endian = true};

/* mov x8, #NUMBER; svc 0 */
static const struct signal_return signal_returns[] = {{{2, 4, {0xd2801168, 0xd4000001}}, 312},
						      {{0}}};

static const struct code_pattern thread_exits[] = {{2, 4, {0xd2800ba8, 0xd4000001}}, {0}};

static const struct unwind_rule frame_record = {
	{FP, EQUALS_CFA, 16},
	LR,
	.count = 2,
	.saved = {{FP, SAVED_AT_CFA, -16}, {LR, SAVED_AT_CFA, -8}}};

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
	.frame_slots = BIT(FP),
	.signal_returns = signal_returns,
	.signal_context = {8, 32, 32},
	.thread_exits = thread_exits,
	.frame_pointer_rule = &frame_record,
	.vdso_links_frames = true,
};

static const struct llvm_processor processors[] = {
	{14, .features = "+v9.3a,+crypto,+sha3,+sm4,+fullfp16,+fp16fml,+mte,+rand,+spe,+tme,+ls64,"
			 "+sve2-aes,+sve2-sha3,+sve2-sm4,+f32mm,+f64mm,+sme"},
	{15, .features = "+all"},
	{0},
};

static const struct listing_rules listing = {
	.llvm_target = "AArch64",
	.triple = "aarch64-linux",
	.processors = processors,
	.has_mapping_symbols = true,
};

const struct arch arch_arm64 = {
	.name = "arm64",
	.uname_patterns = (const char *const[]){"aarch64*", "arm64", NULL},
	.elf_machine = EM_AARCH64,
	.word_size = 8,
	.compat = &arch_arm,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.unwinding_registers = BIT(33) - 1,
	.chain_registers = BIT(30), /* the caller of a leaf is only in lr */
	.decode_plt_stub = decode_stub,
	.plt_alignment = 4,
	.instructions = &instructions,
	.listing = &listing,
	.unwinding = &unwinding,
};
