/* MIPS, in either byte order. 32-bit programs commonly run under a 64-bit kernel. */
#include <elf.h>

#include "arch/arch.h"

static const char *const registers[] = {
	"PC",  "$1",  "$2",  "$3",  "$4",  "$5",  "$6",	 "$7",	"$8",  "$9",  "$10",
	"$11", "$12", "$13", "$14", "$15", "$16", "$17", "$18", "$19", "$20", "$21",
	"$22", "$23", "$24", "$25", "$26", "$27", "$28", "$29", "$30", "$31",
};

enum { LUI_T7 = 0x3c0f, LW_T9_FROM_T7 = 0x8df9, STUB_SIZE = 16 };

/* lui t7, HIGH; lw t9, LOW(t7); jr t9; addiu t8, t7, LOW. Position-independent code has no PLT. */
static size_t decode_stub(struct plt_code plt, u64 *slot)
{
	u32 lui = cursor_u32(&plt.code);
	u32 load = cursor_u32(&plt.code);

	if (lui >> 16 != LUI_T7 || load >> 16 != LW_T9_FROM_T7)
		return 0;
	*slot = (u32)((lui << 16) + sign_extend(load, 16));
	return STUB_SIZE;
}

enum { SP = 29, FP = 30, RA = 31 };

/* A "likely" branch that is not taken skips its delay slot. */
static void branch(struct instruction *self, u32 word, enum flow flow, bool always, bool likely)
{
	does_go(self, flow, 4 + 4 * signed_bits(word, 15, 0));
	self->delay = 4;
	if (!always)
		self->skipped = likely ? 8 : 4;
}

static void decode_special(struct instruction *self, u32 word)
{
	u8 base = or_zero(bits(word, 25, 21)), other = or_zero(bits(word, 20, 16));
	u8 slot = or_zero(bits(word, 15, 11));

	switch (bits(word, 5, 0)) {
	case 0x08: /* jr */
	case 0x09: /* jalr */
		self->delay = 4;
		if (slot == NO_SLOT && base == RA)
			does_return(self, RA);
		else
			self->flow = slot == RA ? FLOW_CALL : FLOW_JUMP;
		break;
	case 0x0d: /* break */
		self->flow = FLOW_TRAP;
		break;
	case 0x21: /* addu */
	case 0x2d: /* daddu */
		does_add(self, slot, base, other);
		break;
	case 0x25: /* or, which is how `move` is written */
		if (other == NO_SLOT)
			does_set(self, slot, base, 0);
		else
			does_spoil(self, slot);
		break;
	case 0x23 ... 0x24: /* subu, and */
	case 0x2f:	    /* dsubu */
		does_spoil(self, slot);
		break;
	}
}

/* Comparisons with zero: bltz, bgez, and their forms that link or are likely. */
static void decode_sign_branch(struct instruction *self, u32 word)
{
	bool links = bits(word, 20, 20), of_zero = !bits(word, 25, 21);

	if (bits(word, 19, 18))
		return;
	/* Code finds its own address by a call that goes nowhere. */
	if (links && of_zero && (bits(word, 15, 0) == 1 || !bits(word, 16, 16))) {
		does_spoil(self, RA);
		does_link(self, 4 + 4 * signed_bits(word, 15, 0));
	} else {
		branch(self, word, links ? FLOW_CALL : FLOW_JUMP, of_zero && bits(word, 16, 16),
		       bits(word, 17, 17));
	}
}

static void decode(struct cursor *bytes, struct instruction *self, u32 load, u32 store)
{
	u32 word = cursor_u32(bytes), opcode = bits(word, 31, 26);
	u8 base = or_zero(bits(word, 25, 21)), slot = or_zero(bits(word, 20, 16));

	if (self->address & 3) /* MIPS16 or microMIPS */
		cursor_fail(bytes);
	switch (opcode) {
	case 0x00:
		decode_special(self, word);
		break;
	case 0x01:
		decode_sign_branch(self, word);
		break;
	case 0x02 ... 0x03: /* j, jal: within a region of 256 MiB */
		does_go(self, opcode & 1 ? FLOW_CALL : FLOW_JUMP, 4);
		self->target = (self->target & ~(BIT(28) - 1)) | bits(word, 25, 0) << 2;
		self->delay = 4;
		break;
	case 0x04 ... 0x07: /* beq, bne, blez, bgtz */
	case 0x14 ... 0x17:
		branch(self, word, FLOW_JUMP, opcode == 0x04 && base == slot, opcode & 0x10);
		break;
	case 0x09: /* addiu */
	case 0x19: /* daddiu */
		does_set(self, slot, base, signed_bits(word, 15, 0));
		break;
	case 0x0d: /* ori, which completes a constant */
		does_set(self, slot, base, (s32)bits(word, 15, 0));
		break;
	case 0x0f: /* lui */
		does_set(self, slot, NO_SLOT, (s32)(word << 16));
		break;
	case 0x11:
		if (bits(word, 25, 21) == 8) /* bc1f, bc1t */
			branch(self, word, FLOW_JUMP, false, bits(word, 17, 17));
		break;
	default:
		if (opcode == load || opcode == store)
			does_transfer(self, opcode == load, slot, base, signed_bits(word, 15, 0));
	}
}

static void decode_32(struct cursor *bytes, struct instruction *self)
{
	decode(bytes, self, 0x23, 0x2b); /* lw, sw */
}

static void decode_64(struct cursor *bytes, struct instruction *self)
{
	decode(bytes, self, 0x37, 0x3f); /* ld, sd */
}

static const struct instruction_set instructions_32 = {decode_32, .alignment = 4,
						       .longest_call = 8};
static const struct instruction_set instructions_64 = {decode_64, .alignment = 4,
						       .longest_call = 8};

/* li v0, NUMBER; syscall */
static const struct signal_return signal_returns_32[] = {
	{{2, 4, {0x24021017, 0x0000000c}}, 40},
	{{2, 4, {0x24021061, 0x0000000c}}, 192},
	{{0}},
};
static const struct signal_return signal_returns_64[] = {{{2, 4, {0x2402145b, 0x0000000c}}, 192},
							 {{0}}};

/* In the numberings of o32 and n64. */
static const struct code_pattern thread_exits[] = {
	{2, 4, {0x24020fa1, 0x0000000c}},
	{2, 4, {0x240213c2, 0x0000000c}},
	{0},
};

#define SHARED_UNWINDING                                                                     \
	.slot_count = 32,                                                                    \
	.sample_bit = {NO_SLOT, 1,  2,	3,  4,	5,  6,	7,  8,	9,  10, 11, 12, 13, 14, 15,  \
		       16,	17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31}, \
	.pc_bit = 0, .stack_slot = 29, .link_slot = RA, .frame_slots = BIT(FP)

static const struct unwinding unwinding_32 = {
	SHARED_UNWINDING,
	.signal_returns = signal_returns_32,
	.signal_context = {8, 32, -1},
	.thread_exits = thread_exits,
};

static const struct unwinding unwinding_64 = {
	SHARED_UNWINDING,
	.signal_returns = signal_returns_64,
	.signal_context = {8, 32, 72},
	.thread_exits = thread_exits,
};

#define EXTENSIONS "+dspr2,+msa,+mt,+virt,+eva"
#define RELEASE_6(level) .flags_mask = EF_MIPS_ARCH, .flags = (level)

static const struct llvm_processor processors_32[] = {
	{14, "mips32r5", EXTENSIONS},
	{14, "mips64r5", .flags_mask = EF_MIPS_ABI2, .flags = EF_MIPS_ABI2},
	{14, "mips32r6", RELEASE_6(0x90000000)},
	{14, "mips64r6", RELEASE_6(0xa0000000)},
	{0},
};
static const struct llvm_processor processors_64[] = {
	{14, "mips64r5", EXTENSIONS},
	{14, "mips64r6", RELEASE_6(0xa0000000)},
	{0},
};

static const struct listing_rules listing_32 = {"Mips", "mipsel-linux", "mips-linux",
						.processors = processors_32};
static const struct listing_rules listing_64 = {"Mips", "mips64el-linux", "mips64-linux",
						.processors = processors_64};

const struct arch arch_mips = {
	.name = "mips",
	.uname_patterns = (const char *const[]){"mips", "mipsel", NULL},
	.elf_machine = EM_MIPS,
	.word_size = 4,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.unwinding_registers = (BIT(32) - 1) & ~(BIT(26) | BIT(27)),
	.has_mode_bit = true,
	.decode_plt_stub = decode_stub,
	.plt_alignment = STUB_SIZE,
	.instructions = &instructions_32,
	.listing = &listing_32,
	.unwinding = &unwinding_32,
};

const struct arch arch_mips64 = {
	.name = "mips64",
	.uname_patterns = (const char *const[]){"mips64*", NULL},
	.elf_machine = EM_MIPS,
	.word_size = 8,
	.compat = &arch_mips,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.unwinding_registers = (BIT(32) - 1) & ~(BIT(26) | BIT(27)),
	.has_mode_bit = true,
	.instructions = &instructions_64,
	.listing = &listing_64,
	.unwinding = &unwinding_64,
};
