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

enum { SP = 1, FP = 31, LINK = 32 };

/* b, bc, bclr, bcctr and bctar, each with and without a link */
static void decode_branch(struct instruction *self, u32 word)
{
	enum { BC = 16, B = 18, BCLR = 16, BCCTR = 528, BCTAR = 560, ALWAYS = 0x14 };
	u32 opcode = bits(word, 31, 26), extended = bits(word, 10, 1);
	enum flow flow = word & 1 ? FLOW_CALL : FLOW_JUMP;

	if (opcode == B || opcode == BC) {
		s32 distance = 4 * signed_bits(word, opcode == B ? 25 : 15, 2);

		/* Code finds its own address by a call that goes nowhere. */
		if (flow == FLOW_CALL && distance == 4 && !(word & 2)) {
			does_spoil(self, LINK);
			does_link(self, distance);
			return;
		}
		does_go(self, flow, distance);
		if (word & 2)
			self->target -= self->address;
	} else if (extended == BCLR && flow == FLOW_JUMP) {
		does_return(self, LINK);
	} else if (extended == BCLR || extended == BCCTR || extended == BCTAR) {
		self->flow = flow;
	} else {
		return;
	}
	/* The other bits of this field choose the condition, or hint at its outcome. */
	if (opcode != B && (bits(word, 25, 21) & ALWAYS) != ALWAYS)
		self->skipped = 4;
}

static void decode_extended(struct instruction *self, u32 word)
{
	enum { STDUX = 181, STWUX = 183, ADD = 266, OR = 444 };
	u8 first = bits(word, 25, 21), second = bits(word, 20, 16), third = bits(word, 15, 11);
	u32 extended = bits(word, 10, 1);

	if ((word & 0xfc1fffff) == 0x7c0802a6) /* mflr */
		does_set(self, first, LINK, 0);
	else if ((word & 0xfc1fffff) == 0x7c0803a6) /* mtlr */
		does_set(self, LINK, first, 0);
	else if (word == 0x7fe00008)
		self->flow = FLOW_TRAP;
	else if (extended == OR && first == third) /* mr */
		does_set(self, second, first, 0);
	else if (extended == STDUX || extended == STWUX)
		does_spoil(self, second);
	else if (extended == ADD)
		does_spoil(self, first);
}

static void decode(struct cursor *bytes, struct instruction *self, bool wide)
{
	enum { PREFIX = 1, ADDI = 14, LWZ = 32, STW = 36, STWU = 37, LMW = 46, STMW = 47 };
	enum { LD = 58, STD = 62 };
	u32 word = cursor_u32(bytes), opcode = bits(word, 31, 26);
	u8 slot = bits(word, 25, 21), base = or_zero(bits(word, 20, 16));
	s32 offset = signed_bits(word, 15, 0);

	if (!opcode) { /* such as the table that ends a function */
		self->flow = FLOW_TRAP;
	} else if (opcode == PREFIX) {
		cursor_skip(bytes, 4);
	} else if (opcode == 16 || opcode == 18 || opcode == 19) {
		decode_branch(self, word);
	} else if (opcode == 31) {
		decode_extended(self, word);
	} else if (opcode == ADDI) {
		does_set(self, slot, base, offset);
	} else if (wide && (opcode == LD || opcode == STD) && !(word & 2)) {
		does_transfer(self, opcode == LD, slot, base, offset & ~3);
		if (word & 1)
			does_set(self, base, base, offset & ~3);
	} else if (!wide && (opcode == LWZ || opcode == STW || opcode == STWU)) {
		does_transfer(self, opcode == LWZ, slot, base, offset);
		if (opcode == STWU)
			does_set(self, base, base, offset);
	} else if (!wide && (opcode == LMW || opcode == STMW)) {
		does_transfer_many(self, opcode == LMW, UINT32_MAX << slot, base, offset, 4);
	}
}

static void decode_32(struct cursor *bytes, struct instruction *self)
{
	decode(bytes, self, false);
}

static void decode_64(struct cursor *bytes, struct instruction *self)
{
	decode(bytes, self, true);
}

static const struct instruction_set instructions_32 = {decode_32, .alignment = 4,
						       .longest_call = 4};
static const struct instruction_set instructions_64 = {decode_64, .alignment = 4,
						       .longest_call = 4};

/* [addi r1, r1, 128;] li r0, NUMBER; sc */
static const struct signal_return signal_returns_32[] = {
	{{2, 4, {0x38000077, 0x44000002}}, 96},
	{{2, 4, {0x380000ac, 0x44000002}}, 400},
	{{0}},
};
static const struct signal_return signal_returns_64[] = {
	{{3, 4, {0x38210080, 0x380000ac, 0x44000002}}, 360},
	{{2, 4, {0x380000ac, 0x44000002}}, 232},
	{{0}},
};

static const struct code_pattern thread_exits[] = {{2, 4, {0x38000001, 0x44000002}}, {0}};

/* A frame begins with the address of its caller's, and saves its link there. */
static const struct unwind_rule back_chain_32 = {
	{SP, SAVED_AT_CFA, 0}, LINK, .count = 1, .saved = {{LINK, SAVED_AT_CFA, 4}}};
static const struct unwind_rule back_chain_64 = {
	{SP, SAVED_AT_CFA, 0}, LINK, .count = 1, .saved = {{LINK, SAVED_AT_CFA, 16}}};

#define SHARED_UNWINDING                                                                   \
	.slot_count = 33,                                                                  \
	.sample_bit = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16, \
		       17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 36},    \
	.pc_bit = 32, .stack_slot = 1, .link_slot = 32, .link_numbers = {65, 108},         \
	.chain_quirk = CHAIN_HAS_BOTH, .frame_slots = BIT(FP)

static const struct unwinding unwinding_32 = {
	SHARED_UNWINDING,
	.signal_returns = signal_returns_32,
	.signal_context = {4, 33, 32},
	.thread_exits = thread_exits,
	.frame_pointer_rule = &back_chain_32,
};

static const struct unwinding unwinding_64 = {
	SHARED_UNWINDING,
	.signal_returns = signal_returns_64,
	.signal_context = {8, 33, 32},
	.thread_exits = thread_exits,
	.frame_pointer_rule = &back_chain_64,
};

static const struct llvm_processor processors[] = {{14, "future"}, {0}};

#define SHARED_LISTING \
	.llvm_target = "PowerPC", .processors = processors, .spelling = {0x44000001, "scv 0"}

static const struct listing_rules listing_32 = {SHARED_LISTING, .triple = "powerpcle-linux",
						.big_endian_triple = "powerpc-linux"};
static const struct listing_rules listing_64 = {SHARED_LISTING, .triple = "powerpc64le-linux",
						.big_endian_triple = "powerpc64-linux"};

const struct arch arch_ppc64 = {
	.name = "ppc64",
	.uname_patterns = (const char *const[]){"ppc64*", "powerpc64*", NULL},
	.elf_machine = EM_PPC64,
	.word_size = 8,
	.compat = &arch_powerpc,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.unwinding_registers = BIT(39) - 1,
	.has_function_descriptors = true,
	.instructions = &instructions_64,
	.listing = &listing_64,
	.unwinding = &unwinding_64,
};

const struct arch arch_powerpc = {
	.name = "powerpc",
	.uname_patterns = (const char *const[]){"ppc", "ppcle", "powerpc", NULL},
	.elf_machine = EM_PPC,
	.word_size = 4,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.unwinding_registers = BIT(39) - 1,
	.instructions = &instructions_32,
	.listing = &listing_32,
	.unwinding = &unwinding_32,
};
