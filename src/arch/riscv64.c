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

/* Shared prologues are called with their link in t0. */
enum { RA = 1, SP = 2, T0 = 5, FP = 8 };

static void jump_by_register(struct instruction *self, u8 link, u8 base)
{
	self->links = link == T0;
	if (!link && base == RA)
		does_return(self, RA);
	else
		self->flow = link == RA ? FLOW_CALL : FLOW_JUMP;
}

/* c.jr, c.mv, c.ebreak, c.jalr and c.add */
static void decode_compressed_registers(struct instruction *self, bool adds, u8 slot, u8 other)
{
	if (other)
		does_add(self, or_zero(slot), adds ? or_zero(slot) : NO_SLOT, other);
	else if (slot)
		jump_by_register(self, adds ? RA : 0, slot);
	else
		self->flow = FLOW_TRAP;
}

static void decode_compressed(struct instruction *self, u16 half)
{
	u8 slot = bits(half, 11, 7), other = bits(half, 6, 2);
	s32 sign = signed_bits(half, 12, 12), small = sign * 32 + other;

	/* In octal: the quadrant, then the function. */
	switch (bits(half, 1, 0) << 3 | bits(half, 15, 13)) {
	case 000: /* c.addi4spn */
		if (!half)
			self->flow = FLOW_TRAP;
		else
			does_set(self, 8 + bits(half, 4, 2), SP,
				 (s32)(bits(half, 10, 7) << 6 | bits(half, 12, 11) << 4 |
				       bits(half, 5, 5) << 3 | bits(half, 6, 6) << 2));
		break;
	case 010: /* c.addi */
	case 011: /* c.addiw */
		does_set(self, or_zero(slot), or_zero(slot), small);
		break;
	case 012: /* c.li */
		does_set(self, or_zero(slot), NO_SLOT, small);
		break;
	case 013: /* c.addi16sp, c.lui */
		if (slot == SP)
			does_set(self, SP, SP,
				 sign * 512 + (s32)(bits(half, 4, 3) << 7 | bits(half, 5, 5) << 6 |
						    bits(half, 2, 2) << 5 | bits(half, 6, 6) << 4));
		else
			does_set(self, or_zero(slot), NO_SLOT, small * 4096);
		break;
	case 015: /* c.j */
		does_go(self, FLOW_JUMP,
			sign * 2048 + (s32)(bits(half, 8, 8) << 10 | bits(half, 10, 9) << 8 |
					    bits(half, 6, 6) << 7 | bits(half, 7, 7) << 6 |
					    bits(half, 2, 2) << 5 | bits(half, 11, 11) << 4 |
					    bits(half, 5, 3) << 1));
		break;
	case 016: /* c.beqz */
	case 017: /* c.bnez */
		does_go(self, FLOW_JUMP,
			sign * 256 + (s32)(bits(half, 6, 5) << 6 | bits(half, 2, 2) << 5 |
					   bits(half, 11, 10) << 3 | bits(half, 4, 3) << 1));
		self->skipped = 2;
		break;
	case 023: /* c.ldsp */
		does_transfer(self, true, or_zero(slot), SP,
			      (s32)(bits(half, 4, 2) << 6 | bits(half, 12, 12) << 5 |
				    bits(half, 6, 5) << 3));
		break;
	case 024:
		decode_compressed_registers(self, sign, slot, other);
		break;
	case 027: /* c.sdsp */
		does_transfer(self, false, or_zero(other), SP,
			      (s32)(bits(half, 9, 7) << 6 | bits(half, 12, 10) << 3));
		break;
	}
}

static void decode_full(struct instruction *self, u32 word)
{
	enum { LOAD = 0x03, IMMEDIATE = 0x13, IMMEDIATE_32 = 0x1b, STORE = 0x23, REGISTERS = 0x33 };
	enum { LUI = 0x37, BRANCH = 0x63, JALR = 0x67, JAL = 0x6f, DOUBLEWORD = 3 };
	u8 opcode = bits(word, 6, 0), function = bits(word, 14, 12);
	u8 slot = or_zero(bits(word, 11, 7)), base = or_zero(bits(word, 19, 15));
	u8 other = or_zero(bits(word, 24, 20));
	s32 sign = signed_bits(word, 31, 31), immediate = signed_bits(word, 31, 20);

	if (opcode == LOAD && function == DOUBLEWORD) {
		does_transfer(self, true, slot, base, immediate);
	} else if (opcode == STORE && function == DOUBLEWORD) {
		does_transfer(self, false, other, base, (immediate & ~31) | (s32)bits(word, 11, 7));
	} else if ((opcode == IMMEDIATE || opcode == IMMEDIATE_32) && !function) {
		does_set(self, slot, base, immediate);
	} else if (opcode == REGISTERS && !function && !bits(word, 31, 25)) {
		does_add(self, slot, base, other);
	} else if (opcode == REGISTERS || opcode == IMMEDIATE) {
		does_spoil(self, slot);
	} else if (opcode == LUI) {
		does_set(self, slot, NO_SLOT, (s32)(word & 0xfffff000));
	} else if (opcode == BRANCH) {
		does_go(self, FLOW_JUMP,
			sign * 4096 + (s32)(bits(word, 7, 7) << 11 | bits(word, 30, 25) << 5 |
					    bits(word, 11, 8) << 1));
		self->skipped = 4;
	} else if (opcode == JAL) {
		self->links = slot == T0;
		does_go(self, slot == RA ? FLOW_CALL : FLOW_JUMP,
			sign * (1 << 20) + (s32)(bits(word, 19, 12) << 12 |
						 bits(word, 20, 20) << 11 |
						 bits(word, 30, 21) << 1));
	} else if (opcode == JALR && !function) {
		jump_by_register(self, bits(word, 11, 7), base);
	} else if (word == 0x10200073 || word == 0x30200073) { /* sret, mret */
		self->leaves = true;
	} else if (word == 0x00100073 || word == 0xc0001073) { /* ebreak, unimp */
		self->flow = FLOW_TRAP;
	}
}

static void decode(struct cursor *bytes, struct instruction *self)
{
	u16 half = cursor_u16(bytes);

	if (bits(half, 1, 0) == 3)
		decode_full(self, half | (u32)cursor_u16(bytes) << 16);
	else
		decode_compressed(self, half);
}

static const struct instruction_set instructions = {decode, .alignment = 2, .longest_call = 4,
						    .little_endian = true};

/* li a7, NUMBER; ecall */
static const struct signal_return signal_returns[] = {{{2, 4, {0x08b00893, 0x00000073}}, 304},
						      {{0}}};

static const struct code_pattern thread_exits[] = {{2, 4, {0x05d00893, 0x00000073}}, {0}};

static const struct unwind_rule frame_record = {
	{FP, EQUALS_CFA, 0},
	RA,
	.count = 2,
	.saved = {{FP, SAVED_AT_CFA, -16}, {RA, SAVED_AT_CFA, -8}}};

static const struct unwinding unwinding = {
	.slot_count = 32,
	.sample_bit = {NO_SLOT, 1,  2,	3,  4,	5,  6,	7,  8,	9,  10, 11, 12, 13, 14, 15,
		       16,	17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31},
	.pc_bit = 0,
	.stack_slot = 2,
	.link_slot = 1,
	.frame_slots = BIT(FP),
	.signal_returns = signal_returns,
	.signal_context = {8, 32, 0},
	.thread_exits = thread_exits,
	.frame_pointer_rule = &frame_record,
	.vdso_links_frames = true,
};

/* auipc BASE, HIGH; jalr LINK, LOW(BASE) */
static bool target_of_pair(struct cursor pair, u64 address, u64 *target)
{
	u32 auipc = cursor_u32(&pair);
	u32 jalr = cursor_u32(&pair);

	*target = address + sign_extend(auipc & 0xfffff000, 32) + sign_extend(jalr >> 20, 12);
	return bits(auipc, 6, 0) == 0x17 && (jalr & 0x707f) == 0x67 &&
	       bits(auipc, 11, 7) == bits(jalr, 19, 15);
}

static const struct llvm_processor processors[] = {
	{14, .features = "+m,+a,+f,+d,+c,+v,+zba,+zbb,+zbc,+zbs,+zfh,+zk,+zks"},
	{15, .features = "+zicbom,+zicbop,+zicboz,+zihintpause"},
	{17, .features = "+zawrs,+zcb,+svinval"},
	{19, .features = "+zabha,+zcmop,+zfa,+zicond,+zihintntl,+zimop,+zvbb,+zvbc,+zvfh,+zvkg,"
			 "+zvkned,+zvknhb,+zvksed,+zvksh"},
	{20, .features = "+zacas"},
	{0},
};

static const struct listing_rules listing = {
	.llvm_target = "RISCV",
	.triple = "riscv64-linux",
	.processors = processors,
	.has_mapping_symbols = true,
	.target_of_pair = target_of_pair,
};

const struct arch arch_riscv64 = {
	.name = "riscv64",
	.uname_patterns = (const char *const[]){"riscv64", "riscv", NULL},
	.elf_machine = EM_RISCV,
	.word_size = 8,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.unwinding_registers = BIT(32) - 1,
	.decode_plt_stub = decode_stub,
	.plt_alignment = STUB_SIZE,
	.instructions = &instructions,
	.listing = &listing,
	.unwinding = &unwinding,
};
