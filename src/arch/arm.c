/* 32-bit Arm, with Thumb. */
#include <elf.h>

#include "arch/arch.h"
#include "arch/arm_pools.h"

static const char *const registers[] = {
	"r0", "r1", "r2",  "r3", "r4", "r5", "r6", "r7",
	"r8", "r9", "r10", "fp", "ip", "sp", "lr", "pc",
};

#define THUMB_BX_PC 0x4778
#define ADD_IP_PC 0xe28fc000
#define ADD_IP_IP 0xe28cc000
#define LDR_PC_FROM_IP 0xe5bcf000
#define IMMEDIATE 0xfffU

/* Eight bits, rotated right by twice the four above them. */
static u32 rotated_immediate(u32 instruction)
{
	u32 value = instruction & 0xff, rotation = (instruction >> 8 & 0xf) * 2;

	return value >> rotation | value << (-rotation & 31);
}

/* [bx pc; nop;] add ip, pc, #A; add ip, ip, #B (once or twice); ldr pc, [ip, #C]! */
static size_t decode_stub(struct plt_code plt, u64 *slot)
{
	const u8 *start = plt.code.at;

	plt.code.big_endian = false; /* since ARMv6, instructions never are */

	u32 instruction = cursor_u32(&plt.code);

	if ((u16)instruction == THUMB_BX_PC)
		instruction = cursor_u32(&plt.code);
	if ((instruction & ~IMMEDIATE) != ADD_IP_PC)
		return 0;

	/* An instruction reads the pc as 4 bytes past its own end. */
	u32 target = (u32)plt.address + (u32)(plt.code.at - start) + 4;

	do {
		target += rotated_immediate(instruction);
		instruction = cursor_u32(&plt.code);
	} while ((instruction & ~IMMEDIATE) == ADD_IP_IP);
	*slot = target + (instruction & IMMEDIATE);
	return (instruction & ~IMMEDIATE) == LDR_PC_FROM_IP ? (size_t)(plt.code.at - start) : 0;
}

enum { R7 = 7, FP = 11, SP = 13, LR = 14, PC = 15, ALWAYS = 14 };

static void write_register(struct instruction *self, u8 slot, u8 base, s32 offset)
{
	if (slot != PC && base != PC)
		does_set(self, slot, base, offset);
	else if (slot != PC)
		does_spoil(self, slot);
	else if (base == LR)
		does_return(self, LR);
	else
		self->flow = FLOW_JUMP;
}

static void spoil_register(struct instruction *self, u8 slot)
{
	write_register(self, slot, PC, 0);
}

static void note_load_of_pc(struct instruction *self, u8 base)
{
	if (base == SP || base == FP)
		does_return(self, PC);
	else
		self->flow = FLOW_JUMP;
}

/* The base moves by `offset` before or after the transfer, and may keep that value. */
struct indexing {
	bool before, up, write_back;
};

static struct indexing indexing_of(u32 word)
{
	return (struct indexing){bits(word, 24, 24), bits(word, 23, 23), bits(word, 21, 21)};
}

/* `second` may be NO_SLOT. */
static void transfer(struct instruction *self, bool load, u8 first, u8 second, u8 base,
		     u32 distance, struct indexing indexing)
{
	s32 offset = indexing.up ? (s32)distance : -(s32)distance,
	    at = indexing.before ? offset : 0;

	does_transfer(self, load, first, base, at);
	if (second != NO_SLOT)
		does_transfer(self, load, second, base, at + 4);
	if (indexing.write_back || !indexing.before)
		does_set(self, base, base, offset);
	if (load && first == PC)
		note_load_of_pc(self, base);
}

/* ldm and stm, which Arm and Thumb encode alike. */
static void decode_multiple(struct instruction *self, u32 word)
{
	struct indexing indexing = indexing_of(word);
	s32 size = 4 * __builtin_popcount(bits(word, 15, 0));
	u8 base = bits(word, 19, 16);
	bool load = bits(word, 20, 20);

	does_transfer_many(self, load, bits(word, 15, 0), base,
			   (indexing.up ? 0 : -size) + (indexing.before == indexing.up ? 4 : 0), 4);
	if (indexing.write_back)
		does_set(self, base, base, indexing.up ? size : -size);
	if (load && word & BIT(PC))
		note_load_of_pc(self, base);
}

/* vpush and vpop, likewise. */
static void decode_coprocessor(struct instruction *self, u32 word)
{
	s32 size = 4 * (s32)bits(word, 7, 0);

	if ((word & 0x0e2f0000) == 0x0c2d0000)
		does_set(self, SP, SP, bits(word, 23, 23) ? size : -size);
}

static void decode_arm_arithmetic(struct instruction *self, u32 word)
{
	enum { SUB = 2, ADD = 4, TST = 8, CMN = 11, MOV = 13 };
	u8 operation = bits(word, 24, 21), slot = bits(word, 15, 12), base = bits(word, 19, 16);
	bool immediate = bits(word, 25, 25);
	u32 value = rotated_immediate(word);

	if ((operation >= TST && operation <= CMN) || (!immediate && (word & 0x90) == 0x90))
		return;
	if (immediate && (operation == ADD || operation == SUB))
		write_register(self, slot, base, (s32)(operation == ADD ? value : -value));
	else if (!immediate && operation == MOV && !bits(word, 11, 4))
		write_register(self, slot, bits(word, 3, 0), 0);
	else
		spoil_register(self, slot);
}

static void decode_arm(struct instruction *self, u32 word)
{
	u8 condition = bits(word, 31, 28), slot = bits(word, 15, 12), base = bits(word, 19, 16);
	s32 distance = 8 + 4 * signed_bits(word, 23, 0);

	self->skipped = condition < ALWAYS ? 4 : 0;
	if (condition > ALWAYS) {
		if (bits(word, 27, 25) == 5) /* blx */
			does_go(self, FLOW_CALL, distance + 2 * (s32)bits(word, 24, 24) + 1);
	} else if ((word & 0x0ffffff0) == 0x012fff10) { /* bx */
		write_register(self, PC, bits(word, 3, 0), 0);
	} else if ((word & 0x0ffffff0) == 0x012fff30) { /* blx */
		self->flow = FLOW_CALL;
	} else if ((word & 0x0ff000f0) == 0x07f000f0) { /* udf */
		self->flow = FLOW_TRAP;
	} else if ((word & 0x0e5000d0) == 0x004000d0) { /* ldrd, strd */
		transfer(self, !bits(word, 5, 5), slot, slot | 1, base,
			 bits(word, 11, 8) << 4 | bits(word, 3, 0), indexing_of(word));
	} else if (bits(word, 27, 26) == 0) {
		decode_arm_arithmetic(self, word);
	} else if ((word & 0x0e400000) == 0x04000000) { /* ldr, str */
		transfer(self, bits(word, 20, 20), slot, NO_SLOT, base, bits(word, 11, 0),
			 indexing_of(word));
	} else if ((word & 0x0e500010) == 0x06100000) { /* ldr with an index */
		spoil_register(self, slot);
	} else if (bits(word, 27, 25) == 4) {
		decode_multiple(self, word);
	} else if (bits(word, 27, 25) == 5) {
		does_go(self, bits(word, 24, 24) ? FLOW_CALL : FLOW_JUMP, distance);
	} else {
		decode_coprocessor(self, word);
	}
}

static void decode_thumb_branch(struct instruction *self, u32 word)
{
	u32 sign = bits(word, 26, 26), j1 = bits(word, 13, 13), j2 = bits(word, 11, 11);
	u32 low = bits(word, 10, 0) << 1;
	s32 far = 4 + signed_bits(sign << 24 | (j1 == sign) << 23 | (j2 == sign) << 22 |
					  bits(word, 25, 16) << 12 | low,
				  24, 0);

	if (bits(word, 12, 12)) {
		does_go(self, bits(word, 14, 14) ? FLOW_CALL : FLOW_JUMP, far);
	} else if (bits(word, 14, 14)) { /* blx */
		does_go(self, FLOW_CALL, far - (s32)(self->address & 3));
	} else if (bits(word, 25, 22) < ALWAYS) {
		u32 near = sign << 20 | j2 << 19 | j1 << 18 | bits(word, 21, 16) << 12 | low;

		does_go(self, FLOW_JUMP, 4 + signed_bits(near, 20, 0));
		self->skipped = 4;
	} else if ((word & 0xfff0f000) == 0xf7f0a000) { /* udf */
		self->flow = FLOW_TRAP;
	}
}

static void decode_thumb_immediate(struct instruction *self, u32 word)
{
	u32 value = bits(word, 26, 26) << 11 | bits(word, 14, 12) << 8 | bits(word, 7, 0);
	u8 slot = bits(word, 11, 8), base = bits(word, 19, 16);
	bool wide = bits(word, 25, 25);
	bool add = wide ? bits(word, 24, 20) == 0 : bits(word, 24, 21) == 8;
	bool subtract = wide ? bits(word, 24, 20) == 10 : bits(word, 24, 21) == 13;

	if (slot == PC) /* a comparison */
		return;
	/* Between these lie patterns of repeated bytes, which are no frame's size. */
	if (!(add || subtract) || (!wide && value >= 0x100 && value < 0x400)) {
		does_spoil(self, slot);
		return;
	}
	if (!wide && value >= 0x400)
		value = (0x80 | (value & 0x7f)) << (32 - (value >> 7));
	write_register(self, slot, base, (s32)(add ? value : -value));
}

static void decode_thumb_32(struct instruction *self, u32 word)
{
	u8 slot = bits(word, 15, 12), base = bits(word, 19, 16);
	bool load = bits(word, 20, 20);

	if ((word & 0xf8008000) == 0xf0008000)
		decode_thumb_branch(self, word);
	else if ((word & 0xf8008000) == 0xf0000000)
		decode_thumb_immediate(self, word);
	else if ((word & 0xfe400000) == 0xe8000000)
		decode_multiple(self, word);
	else if ((word & 0xfff0ffe0) == 0xe8d0f000) /* tbb, tbh */
		self->flow = FLOW_JUMP;
	else if ((word & 0xfe400000) == 0xe8400000 && word & 0x01200000) /* ldrd, strd */
		transfer(self, load, slot, bits(word, 11, 8), base, 4 * bits(word, 7, 0),
			 indexing_of(word));
	else if ((word & 0xffe00000) == 0xf8c00000) /* ldr, str */
		transfer(self, load, slot, NO_SLOT, base, bits(word, 11, 0),
			 (struct indexing){true, true});
	else if ((word & 0xffe00800) == 0xf8400800 && base != PC)
		transfer(self, load, slot, NO_SLOT, base, bits(word, 7, 0),
			 (struct indexing){word & BIT(10), word & BIT(9), word & BIT(8)});
	else if ((word & 0xfff00000) == 0xf8500000) /* ldr with an index */
		spoil_register(self, slot);
	else if ((word & 0xfe000f00) == 0xea000d00) /* arithmetic on sp with a register */
		does_spoil(self, SP);
	else if (bits(word, 31, 28) == 0xe)
		decode_coprocessor(self, word);
}

static bool begins_wide_thumb(u16 half)
{
	return half >= 0xe800;
}

/* `it` sets the condition of up to four instructions that follow. */
static void decode_if_then(struct instruction *self, u16 half, struct cursor after)
{
	self->skipped = 2;
	for (int left = 4 - __builtin_ctz(half); left; left--) {
		bool wide = begins_wide_thumb(cursor_u16(&after));

		cursor_skip(&after, wide ? 2 : 0);
		self->skipped += wide ? 4 : 2;
	}
}

static void decode_thumb_16(struct instruction *self, u16 half, struct cursor after)
{
	enum { STMDB_SP = 0x092d0000, LDMIA_SP = 0x08bd0000 };
	u8 any = bits(half, 7, 7) << 3 | bits(half, 2, 0), high = bits(half, 10, 8);
	s32 byte = (s32)bits(half, 7, 0);

	switch (half >> 8) {
	case 0x30 ... 0x3f: /* adds, subs */
		does_set(self, high, high, bits(half, 11, 11) ? -byte : byte);
		break;
	case 0x44: /* add */
		spoil_register(self, any);
		break;
	case 0x46: /* mov */
		write_register(self, any, bits(half, 6, 3), 0);
		break;
	case 0x47: /* blx, bx */
		if (bits(half, 7, 7))
			self->flow = FLOW_CALL;
		else if (half == THUMB_BX_PC)
			does_go(self, FLOW_JUMP, 4 - (s32)(self->address & 3));
		else
			write_register(self, PC, bits(half, 6, 3), 0);
		break;
	case 0x90 ... 0x9f: /* str, ldr */
		does_transfer(self, bits(half, 11, 11), high, SP, 4 * byte);
		break;
	case 0xa8 ... 0xaf:
		does_set(self, high, SP, 4 * byte);
		break;
	case 0xb0:
		does_set(self, SP, SP, (bits(half, 7, 7) ? -4 : 4) * (byte & 0x7f));
		break;
	case 0xb4 ... 0xb5: /* push */
		decode_multiple(self, STMDB_SP | bits(half, 8, 8) << LR | (u32)byte);
		break;
	case 0xbc ... 0xbd: /* pop */
		decode_multiple(self, LDMIA_SP | bits(half, 8, 8) << PC | (u32)byte);
		break;
	case 0xbf:
		if (bits(half, 3, 0))
			decode_if_then(self, half, after);
		break;
	case 0xd0 ... 0xdd:
		does_go(self, FLOW_JUMP, 4 + 2 * signed_bits(half, 7, 0));
		self->skipped = 2;
		break;
	case 0xde: /* udf */
		self->flow = FLOW_TRAP;
		break;
	case 0xe0 ... 0xe7:
		does_go(self, FLOW_JUMP, 4 + 2 * signed_bits(half, 10, 0));
		break;
	default:
		if ((half & 0xf500) == 0xb100) { /* cbz, cbnz */
			does_go(self, FLOW_JUMP,
				4 + (bits(half, 9, 9) << 6 | bits(half, 7, 3) << 1));
			self->skipped = 2;
		} else if ((half & 0xfc00) == 0x1c00) { /* adds, subs */
			does_set(self, bits(half, 2, 0), bits(half, 5, 3),
				 (bits(half, 9, 9) ? -1 : 1) * (s32)bits(half, 8, 6));
		}
	}
}

static void decode(struct cursor *bytes, struct instruction *self)
{
	if (!(self->address & 1)) {
		if (self->address & 2)
			cursor_fail(bytes);
		decode_arm(self, cursor_u32(bytes));
		return;
	}

	u16 half = cursor_u16(bytes);

	if (begins_wide_thumb(half))
		decode_thumb_32(self, (u32)half << 16 | cursor_u16(bytes));
	else
		decode_thumb_16(self, half, *bytes);
}

/* A sample lacks the status register. Most words of Arm code have the condition "always". */
static bool seems_thumb(const struct code *code, u64 address)
{
	int votes = 0;

	for (u64 at = address - 16; at != address + 32; at += 4) {
		struct cursor word = code_at(&arch_arm, code, at);
		bool always = cursor_u32(&word) >> 28 == ALWAYS;

		if (!word.overrun)
			votes += always ? -3 : 2;
	}
	return address & 2 || votes > 0;
}

static const struct instruction_set instructions = {decode, seems_thumb, .alignment = 2,
						    .longest_call = 4, .little_endian = true};

/* mov r7, #NUMBER; svc 0: in Arm code, and in both widths of Thumb. */
static const struct signal_return signal_returns[] = {
	{{2, 4, {0xe3a07077, 0xef000000}}, 32},
	{{2, 4, {0xe3a070ad, 0xef000000}}, 160},
	{{2, 2, {0x2777, 0xdf00}}, 32},
	{{2, 2, {0x27ad, 0xdf00}}, 160},
	{{3, 2, {0xf04f, 0x0777, 0xdf00}}, 32},
	{{3, 2, {0xf04f, 0x07ad, 0xdf00}}, 160},
	{{0}},
};

static const struct code_pattern thread_exits[] = {
	{2, 4, {0xe3a07001, 0xef000000}},
	{2, 2, {0x2701, 0xdf00}},
	{3, 2, {0xf04f, 0x0701, 0xdf00}},
	{0},
};

static const struct unwind_rule frame_record = {
	{FP, EQUALS_CFA, 8},
	LR,
	.count = 2,
	.saved = {{FP, SAVED_AT_CFA, -8}, {LR, SAVED_AT_CFA, -4}}};

static const struct unwinding unwinding = {
	.slot_count = 16,
	.sample_bit = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
	.pc_bit = 15,
	.stack_slot = 13,
	.link_slot = 14,
	.frame_slots = BIT(R7) | BIT(FP),
	.signal_returns = signal_returns,
	.signal_context = {4, 16, PC},
	.thread_exits = thread_exits,
	.frame_pointer_rule = &frame_record,
};

static const struct llvm_processor processors[] = {
	{14, .features = "+v8.6a,+neon,+crypto,+crc,+fp-armv8,+fullfp16,+fp16fml,+dotprod"},
	{0},
};

static const struct listing_rules listing = {
	.llvm_target = "ARM",
	.triple = "armv8a-linux-gnueabihf",
	.mode_triple = "thumbv8a-linux-gnueabihf",
	.processors = processors,
	.has_mapping_symbols = true,
	.data_used = arm_data_used,
};

const struct arch arch_arm = {
	.name = "arm",
	.uname_patterns = (const char *const[]){"arm", "armv*", "armeb", NULL},
	.elf_machine = EM_ARM,
	.word_size = 4,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.unwinding_registers = BIT(16) - 1,
	.has_mode_bit = true,
	.decode_plt_stub = decode_stub,
	.plt_alignment = 4,
	.instructions = &instructions,
	.listing = &listing,
	.unwinding = &unwinding,
};
