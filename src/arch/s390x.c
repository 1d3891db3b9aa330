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

enum { FP = 11, LINK = 14, SP = 15, ALWAYS = 15 };

/* Leaves keep registers in those for floating point, whose DWARF numbers are shuffled. */
static u8 floating_slot(u32 number)
{
	return (u8)(16 + (number & 8) + 4 * (number & 1) + bits(number, 2, 1));
}

static u8 size_of(u16 first)
{
	return (const u8[]){2, 4, 4, 6}[first >> 14];
}

static void jump_if(struct instruction *self, u16 first, u8 mask, s32 halves)
{
	if (!mask)
		return;
	does_go(self, FLOW_JUMP, 2 * (s64)halves);
	self->skipped = mask == ALWAYS ? 0 : size_of(first);
	/* Compilers trap by jumping into the instruction itself. */
	if (mask == ALWAYS && halves == 1)
		self->flow = FLOW_TRAP;
}

static void jump_by_register_if(struct instruction *self, u16 first, u8 mask, u8 slot)
{
	if (!mask)
		return;
	self->flow = FLOW_JUMP;
	self->skipped = mask == ALWAYS ? 0 : size_of(first);
	if (slot == LINK)
		does_return(self, LINK);
}

/* The formats that end in a second opcode. */
static void decode_long(struct instruction *self, u16 first, u32 rest)
{
	u8 slot = bits(first, 7, 4), other = bits(first, 3, 0), base = or_zero(bits(rest, 31, 28));
	s32 offset = signed_bits(rest, 15, 8) * 4096 + (s32)bits(rest, 27, 16);

	switch ((first & 0xff00) | bits(rest, 7, 0)) {
	case 0xe304: /* lg */
	case 0xe324: /* stg */
		if (!other)
			does_transfer(self, !bits(rest, 5, 5), slot, base, offset);
		break;
	case 0xe347: /* bic */
		jump_by_register_if(self, first, slot, NO_SLOT);
		break;
	case 0xe371: /* lay */
		does_add(self, slot, base, or_zero(other));
		does_set(self, slot, slot, offset);
		break;
	case 0xeb04: /* lmg */
	case 0xeb24: /* stmg */
		if (slot <= other)
			does_transfer_many(self, !bits(rest, 5, 5), (2U << other) - (1U << slot),
					   base, offset, 8);
		break;
	case 0xec44 ... 0xec45: /* brxhg, brxlg */
	case 0xec64 ... 0xec65: /* compare and branch */
	case 0xec76 ... 0xec77:
	case 0xec7c ... 0xec7f:
		jump_if(self, first, 1, signed_bits(rest, 31, 16));
		break;
	case 0xece4 ... 0xece5: /* the same, to an address in a register */
	case 0xecf6 ... 0xecf7:
	case 0xecfc ... 0xecff:
		jump_by_register_if(self, first, 1, base);
		break;
	case 0xecd9: /* aghik */
		does_set(self, slot, other, signed_bits(rest, 31, 16));
		break;
	}
}

/* The formats with a register, four more bits of opcode, and a constant. */
static void decode_immediate(struct instruction *self, u16 first, s32 value)
{
	u8 slot = bits(first, 7, 4);

	switch (first & 0xff0f) {
	case 0xa704: /* brc */
	case 0xc004: /* brcl */
		jump_if(self, first, slot, value);
		break;
	case 0xa705: /* bras */
	case 0xc005: /* brasl; with another link, it skips constants or calls a profiler */
		if (slot == LINK)
			does_go(self, FLOW_CALL, 2 * (s64)value);
		else if (first >> 8 == 0xa7)
			does_go(self, FLOW_JUMP, 2 * (s64)value);
		else
			does_link(self, 2 * (s64)value);
		break;
	case 0xa706 ... 0xa707: /* brct, brctg */
	case 0xcc06:		/* brcth */
		jump_if(self, first, 1, value);
		break;
	case 0xa70b: /* aghi */
	case 0xc208: /* agfi */
		does_set(self, slot, slot, value);
		break;
	}
}

static void decode(struct cursor *bytes, struct instruction *self)
{
	u16 first = cursor_u16(bytes);
	u8 size = size_of(first), slot = bits(first, 7, 4), other = bits(first, 3, 0);
	u32 rest = size > 2 ? (u32)cursor_sized(bytes, size - 2) : 0;

	switch (first >> 8) {
	case 0x00:
		self->flow = FLOW_TRAP;
		break;
	case 0x06: /* bctr */
		jump_by_register_if(self, first, other != 0, NO_SLOT);
		break;
	case 0x07: /* bcr */
		jump_by_register_if(self, first, other ? slot : 0, other);
		break;
	case 0x05: /* balr */
	case 0x0d: /* basr */
	case 0x45: /* bal */
	case 0x4d: /* bas */
		self->links = other || size > 2;
		if (slot == LINK && self->links)
			self->flow = FLOW_CALL;
		break;
	case 0x41: /* la */
		does_add(self, slot, or_zero(bits(rest, 15, 12)), or_zero(other));
		does_set(self, slot, slot, (s32)bits(rest, 11, 0));
		break;
	case 0x46:	    /* bct */
	case 0x86 ... 0x87: /* bxh, bxle */
		jump_by_register_if(self, first, 1, NO_SLOT);
		break;
	case 0x47: /* bc */
		jump_by_register_if(self, first, slot, NO_SLOT);
		break;
	case 0x84 ... 0x85: /* brxh, brxle */
		jump_if(self, first, 1, signed_bits(rest, 15, 0));
		break;
	case 0xb3:
		if (first == 0xb3c1) /* ldgr */
			does_set(self, floating_slot(bits(rest, 7, 4)), bits(rest, 3, 0), 0);
		else if (first == 0xb3cd) /* lgdr */
			does_set(self, bits(rest, 7, 4), floating_slot(bits(rest, 3, 0)), 0);
		break;
	case 0xb9:
		if (first == 0xb904) /* lgr */
			does_set(self, bits(rest, 7, 4), bits(rest, 3, 0), 0);
		else if (bits(rest, 7, 4) == SP && first != 0xb920 && first != 0xb921)
			does_spoil(self, SP); /* anything but a comparison */
		break;
	case 0xe3 ... 0xec:
		decode_long(self, first, rest);
		break;
	default:
		decode_immediate(self, first, size == 4 ? signed_bits(rest, 15, 0) : (s32)rest);
	}
}

static const struct instruction_set instructions = {decode, .alignment = 2, .longest_call = 6};

/* svc NUMBER */
static const struct signal_return signal_returns[] = {
	{{1, 2, {0x0a77}}, 192},
	{{1, 2, {0x0aad}}, 352},
	{{0}},
};

/* With -mbackchain, a frame begins with the address of its caller's, and saves its link there. */
static const struct unwind_rule back_chain = {
	{SP, SAVED_AT_CFA, 0},
	LINK,
	.count = 2,
	.saved = {{SP, EQUALS_CFA, 0}, {LINK, SAVED_AT_CFA, 112}}};

static const struct unwinding unwinding = {
	.slot_count = 32,
	.sample_bit = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
		       16, 18, 20, 22, 17, 19, 21, 23, 24, 26, 28, 30, 25, 27, 29, 31},
	.pc_bit = 33,
	.stack_slot = 15,
	.cfa_bias = 160,
	.link_slot = 14,
	.frame_slots = BIT(FP),
	.signal_returns = signal_returns,
	.signal_context = {8, 16, -1},
	.frame_pointer_rule = &back_chain,
};

static const struct llvm_processor processors[] = {{14, "arch14"}, {20, "arch15"}, {0}};
static const struct listing_rules listing = {"SystemZ", "s390x-linux", .processors = processors};

const struct arch arch_s390x = {
	.name = "s390x",
	.uname_patterns = (const char *const[]){"s390*", NULL},
	.elf_machine = EM_S390,
	.word_size = 8,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.unwinding_registers = BIT(34) - 1,
	.decode_plt_stub = decode_stub,
	.plt_alignment = STUB_SIZE,
	.instructions = &instructions,
	.listing = &listing,
	.unwinding = &unwinding,
};
