/* x86-64 and i386, which share their register numbers and most of their encodings. */
#include <elf.h>

#include "arch/arch.h"

/* clang-format off */
static const char *const registers[] = {
	"AX", "BX", "CX", "DX", "SI", "DI", "BP", "SP", "IP", "FLAGS", "CS", "SS", "DS", "ES", "FS",
	"GS", "R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15",
	/* A vector register takes two words. */
	[32] = "XMM0", "XMM0", "XMM1", "XMM1", "XMM2", "XMM2", "XMM3", "XMM3", "XMM4", "XMM4",
	"XMM5", "XMM5", "XMM6", "XMM6", "XMM7", "XMM7", "XMM8", "XMM8", "XMM9", "XMM9",
	"XMM10", "XMM10", "XMM11", "XMM11", "XMM12", "XMM12", "XMM13", "XMM13", "XMM14", "XMM14",
	"XMM15", "XMM15",
};
/* clang-format on */

#define ENDBR64 "\xf3\x0f\x1e\xfa"
#define ENDBR32 "\xf3\x0f\x1e\xfb"
#define MOVE_TO_R11D "\x41\xbb"
#define BND_PREFIX "\xf2"
#define JUMP_INDIRECT "\xff\x25"
#define JUMP_VIA_EBX "\xff\xa3"
#define PUSH_IMMEDIATE "\x68"

static bool take(struct cursor *code, const char *opcode)
{
	if (!bytes_start_with((struct bytes){code->at, cursor_left(code)}, opcode))
		return false;
	cursor_skip(code, strlen(opcode));
	return true;
}

/* A bare jump is padded to 8 bytes; with a landing pad or code for lazy binding, to 16. */
static size_t stub_size(struct cursor after_jump, const u8 *start)
{
	if (after_jump.overrun)
		return 0;
	return after_jump.at - start > 8 || take(&after_jump, PUSH_IMMEDIATE) ? 16 : 8;
}

static size_t decode_stub_64(struct plt_code plt, u64 *slot)
{
	const u8 *start = plt.code.at;

	take(&plt.code, ENDBR64);
	if (take(&plt.code, MOVE_TO_R11D)) /* mold passes the stub's number there */
		cursor_skip(&plt.code, 4);
	take(&plt.code, BND_PREFIX);
	if (!take(&plt.code, JUMP_INDIRECT))
		return 0;

	u64 distance = sign_extend(cursor_u32(&plt.code), 32);

	*slot = plt.address + (u64)(plt.code.at - start) + distance;
	return stub_size(plt.code, start);
}

static size_t decode_stub_32(struct plt_code plt, u64 *slot)
{
	const u8 *start = plt.code.at;

	take(&plt.code, ENDBR32);
	if (take(&plt.code, JUMP_VIA_EBX))
		*slot = (u32)(plt.got + cursor_u32(&plt.code));
	else if (take(&plt.code, JUMP_INDIRECT))
		*slot = cursor_u32(&plt.code);
	else
		return 0;
	return stub_size(plt.code, start);
}

/*
 * What follows each opcode: m a ModRM byte with its address; b, w an immediate of 1 or 2 bytes; z
 * one of 2 or 4; v one of 2, 4 or 8; B and Z a ModRM byte and then b or z; a an address; e 3 bytes;
 * f a far pointer. p is a prefix.
 */
/* clang-format off */
static const char operands[] =
	"mmmmbz..mmmmbz.." "mmmmbz..mmmmbz.." "mmmmbzp.mmmmbzp." "mmmmbzp.mmmmbzp."
	"................" "................" "..mmppppzZbB...." "bbbbbbbbbbbbbbbb"
	"BZBBmmmmmmmmmmmm" "..........f....." "aaaa....bz......" "bbbbbbbbvvvvvvvv"
	"BBw.mmBZe.w..b.." "mmmmbb..mmmmmmmm" "bbbbbbbbzzfb...." "p.pp..mm......mm";
/* The same after 0f. */
static const char escaped_operands[] =
	"mmmm.........m.B" "mmmmmmmmmmmmmmmm" "mmmm....mmmmmmmm" "........m.B....."
	"mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "BBBBmmm.mm..mmmm"
	"zzzzzzzzzzzzzzzz" "mmmmmmmmmmmmmmmm" "...mBm.....mBmmm" "mmmmmmmmmmBmmmmm"
	"mmBmBBBm........" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm";
/* clang-format on */

enum { SP = 4, BP = 5, ESCAPED = 0x100, VECTOR_OPCODE = 0x200, LONGEST_INSTRUCTION = 15 };
enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8 };

/* An instruction taken apart. Registers have the numbers of the encoding. */
struct parts {
	u8 word_size;
	bool short_operand, short_address;
	u8 rex;
	unsigned opcode;
	u8 reg;		/* the middle field of ModRM */
	u8 base;	/* the other operand; NO_SLOT unless it is a register plus `displacement` */
	bool in_memory; /* that operand */
	s32 displacement, immediate;
};

static s32 take_signed(struct cursor *bytes, unsigned size)
{
	return size ? (s32)sign_extend(cursor_sized(bytes, size), 8 * MIN(size, 4)) : 0;
}

static void take_modrm(struct cursor *bytes, struct parts *parts)
{
	u8 modrm = cursor_u8(bytes), mode = bits(modrm, 7, 6), base = bits(modrm, 2, 0);
	bool plain = !parts->short_address;

	parts->reg = bits(modrm, 5, 3) | (parts->rex & REX_R ? 8 : 0);
	parts->in_memory = mode != 3;
	if (parts->in_memory && parts->short_address && parts->word_size == 4) {
		cursor_skip(bytes, !mode && base == 6 ? 2 : mode);
		return;
	}
	if (parts->in_memory && base == SP) {
		u8 sib = cursor_u8(bytes);

		plain &= bits(sib, 5, 3) == SP && !(parts->rex & REX_X);
		base = bits(sib, 2, 0);
	}
	if (!mode && base == BP) {
		cursor_skip(bytes, 4);
		return;
	}
	parts->displacement = take_signed(bytes, (const u8[]){0, 1, 4, 0}[mode]);
	if (plain || !parts->in_memory)
		parts->base = base | (parts->rex & REX_B ? 8 : 0);
}

/* VEX and EVEX. In 32-bit code, they are the forms of older opcodes that would be invalid. */
static char take_vector_opcode(struct cursor *bytes, struct parts *parts)
{
	u8 first = cursor_u8(bytes), map = parts->opcode == 0xc5 ? 1 : bits(first, 2, 0);

	if (parts->opcode != 0xc5)
		cursor_skip(bytes, parts->opcode == 0x62 ? 2 : 1);

	u8 opcode = cursor_u8(bytes);

	parts->opcode = VECTOR_OPCODE;
	if (map == 1 && (opcode == 0x77 || escaped_operands[opcode] == 'B'))
		return escaped_operands[opcode];
	return map == 3 ? 'B' : 'm';
}

/* Returns the letter for its operands. */
static char take_opcode(struct cursor *bytes, struct parts *parts)
{
	for (int i = 0; i < LONGEST_INSTRUCTION; i++) {
		u8 byte = parts->opcode = cursor_u8(bytes);
		struct cursor ahead = *bytes;

		if (parts->word_size == 8 && byte >> 4 == 4) {
			parts->rex = byte;
		} else if (operands[byte] == 'p') {
			parts->short_operand |= byte == 0x66;
			parts->short_address |= byte == 0x67;
		} else if (byte == 0x0f) {
			byte = cursor_u8(bytes);
			parts->opcode = ESCAPED | byte;
			cursor_skip(bytes, byte == 0x38 || byte == 0x3a);
			return escaped_operands[byte];
		} else if ((byte == 0xc4 || byte == 0xc5 || byte == 0x62) &&
			   (parts->word_size == 8 || cursor_u8(&ahead) >= 0xc0)) {
			return take_vector_opcode(bytes, parts);
		} else {
			return operands[byte];
		}
	}
	cursor_fail(bytes);
	return '.';
}

static void take_apart(struct cursor *bytes, struct parts *parts)
{
	char letter = take_opcode(bytes, parts);
	unsigned full = parts->short_operand && !(parts->rex & REX_W) ? 2 : 4;

	if (letter == 'm' || letter == 'B' || letter == 'Z')
		take_modrm(bytes, parts);
	if ((parts->opcode | 1) == 0xf7 && (parts->reg & 7) < 2) /* test */
		letter = parts->opcode & 1 ? 'z' : 'b';
	if (letter == 'b' || letter == 'B')
		parts->immediate = take_signed(bytes, 1);
	else if (letter == 'z' || letter == 'Z')
		parts->immediate = take_signed(bytes, full);
	else if (letter == 'v')
		cursor_skip(bytes, parts->rex & REX_W ? 8 : full);
	else if (letter == 'a')
		cursor_skip(bytes, parts->word_size >> parts->short_address);
	else if (letter == 'w' || letter == 'e')
		cursor_skip(bytes, letter == 'w' ? 2 : 3);
	else if (letter == 'f')
		cursor_skip(bytes, full + 2);
}

static u8 slot_of(const struct parts *parts, u8 number)
{
	return parts->word_size == 8 && number < 8 ? (const u8[]){0, 2, 1, 3, 7, 6, 4, 5}[number]
						   : number;
}

static void push(struct instruction *self, const struct parts *parts, u8 slot)
{
	u8 top = slot_of(parts, SP);

	does_transfer(self, false, slot, top, -parts->word_size);
	does_set(self, top, top, -parts->word_size);
}

static void pop(struct instruction *self, const struct parts *parts, u8 slot)
{
	u8 top = slot_of(parts, SP);

	does_set(self, top, top, parts->word_size);
	does_transfer(self, true, slot, top, -parts->word_size);
}

/* Moves and arithmetic on whole registers. */
static void decode_data(struct instruction *self, const struct parts *parts)
{
	enum { ADD = 0, SUB = 5, CMP = 7 };
	u8 reg = slot_of(parts, parts->reg), base = slot_of(parts, parts->base);
	unsigned opcode = parts->opcode, operation = parts->reg & 7;

	if (opcode == 0x8d || opcode == 0x8b) { /* lea, mov to a register */
		if (base == NO_SLOT)
			does_spoil(self, reg);
		else if (opcode == 0x8b && parts->in_memory)
			does_transfer(self, true, reg, base, parts->displacement);
		else
			does_set(self, reg, base, parts->displacement);
	} else if (parts->in_memory) {
		if (opcode == 0x89 && base != NO_SLOT)
			does_transfer(self, false, reg, base, parts->displacement);
	} else if (opcode == 0x89) {
		does_set(self, base, reg, 0);
	} else if (opcode == 0x81 || opcode == 0x83) {
		u32 value = (u32)parts->immediate;

		if (operation == ADD || operation == SUB)
			does_set(self, base, base, (s32)(operation == ADD ? value : -value));
		else if (operation != CMP)
			does_spoil(self, base);
	} else if (opcode < 0x38 && (opcode & 5) == 1) { /* from add to xor */
		does_spoil(self, opcode & 2 ? reg : base);
	}
}

static void decode_without_flow(struct instruction *self, struct parts *parts, u8 word_size)
{
	u8 named = slot_of(parts, (parts->opcode & 7) | (parts->rex & REX_B ? 8 : 0));

	switch (parts->opcode) {
	case 0x50 ... 0x57:
		push(self, parts, named);
		break;
	case 0x58 ... 0x5f:
		pop(self, parts, named);
		break;
	case 0x68: /* push a constant or the flags */
	case 0x6a:
	case 0x9c:
		push(self, parts, NO_SLOT);
		break;
	case 0x8f:
	case 0x9d:
		pop(self, parts, NO_SLOT);
		break;
	case 0xc9: /* leave */
		does_set(self, slot_of(parts, SP), slot_of(parts, BP), 0);
		pop(self, parts, slot_of(parts, BP));
		break;
	default:
		if (word_size == 8 ? parts->rex & REX_W : !parts->short_operand)
			decode_data(self, parts);
	}
}

static void decode(struct cursor *bytes, struct instruction *self, u8 word_size)
{
	struct parts parts = {word_size, .base = NO_SLOT};
	const u8 *start = bytes->at;

	take_apart(bytes, &parts);

	u8 size = (u8)(bytes->at - start), pc = word_size == 8 ? 16 : 8;
	s64 distance = (s64)size + parts.immediate;

	switch (parts.opcode) {
	case 0xca ... 0xcb: /* far, and from the kernel: these lead to no caller */
	case 0xcf:
	case ESCAPED + 0x07:
		self->leaves = true;
		break;
	case 0xc7:
		if (!parts.in_memory && (parts.reg & 7) == 7) { /* xbegin */
			does_go(self, FLOW_JUMP, distance);
			self->skipped = size;
		}
		break;
	case 0xc2 ... 0xc3:
		pop(self, &parts, pc);
		does_return(self, pc);
		break;
	case 0x70 ... 0x7f:
	case 0xe0 ... 0xe3: /* loop, jrcxz */
	case ESCAPED + 0x80 ... ESCAPED + 0x8f:
		self->skipped = size;
		/* fall through */
	case 0xe9:
	case 0xeb:
		does_go(self, FLOW_JUMP, distance);
		break;
	case 0xe8:
		if (parts.immediate || word_size == 8) {
			does_go(self, FLOW_CALL, distance);
		} else { /* code finds its own address so */
			push(self, &parts, NO_SLOT);
			does_link(self, distance);
		}
		break;
	case 0xff:
		if ((parts.reg & 7) == 6)
			push(self, &parts, NO_SLOT);
		else if (parts.reg & 6)
			self->flow = parts.reg & 4 ? FLOW_JUMP : FLOW_CALL;
		break;
	case 0xcc: /* int3, hlt, ud2 */
	case 0xf4:
	case ESCAPED + 0x0b:
		self->flow = FLOW_TRAP;
		break;
	default:
		decode_without_flow(self, &parts, word_size);
	}
}

static void decode_32(struct cursor *bytes, struct instruction *self)
{
	decode(bytes, self, 4);
}

static void decode_64(struct cursor *bytes, struct instruction *self)
{
	decode(bytes, self, 8);
}

/* A call without its prefixes is a call too. */
static const struct instruction_set instructions_32 = {decode_32, .alignment = 1,
						       .longest_call = 7};
static const struct instruction_set instructions_64 = {decode_64, .alignment = 1,
						       .longest_call = 7};

/* [pop %eax;] mov $NUMBER, %eax; then the system call */
static const struct signal_return signal_returns_32[] = {
	{{8, 1, {0x58, 0xb8, 0x77, 0, 0, 0, 0xcd, 0x80}}, 4},
	{{7, 1, {0xb8, 0xad, 0, 0, 0, 0xcd, 0x80}}, 160},
	{{7, 1, {0xb8, 0x77, 0, 0, 0, 0xcd, 0x80}}, 0},
	{{0}},
};
static const struct signal_return signal_returns_64[] = {
	{{9, 1, {0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05}}, 40},
	{{0}},
};

static const struct unwind_rule frame_record_32 = {
	{5, EQUALS_CFA, 8}, 8, .count = 2, .saved = {{5, SAVED_AT_CFA, -8}, {8, SAVED_AT_CFA, -4}}};
static const struct unwind_rule frame_record_64 = {
	{6, EQUALS_CFA, 16},
	16,
	.count = 2,
	.saved = {{6, SAVED_AT_CFA, -16}, {16, SAVED_AT_CFA, -8}}};

static const struct unwinding unwinding_64 = {
	.slot_count = 17,
	.sample_bit = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8},
	.pc_bit = 8,
	.stack_slot = 7,
	.link_slot = NO_SLOT,
	.frame_slots = BIT(6),
	.signal_returns = signal_returns_64,
	.signal_context = {8, 16, 16,
			   (const u8[]){13, 12, 14, 11, 9, 8, 10, 15, 0, 1, 2, 3, 4, 5, 6, 7}},
	.frame_pointer_rule = &frame_record_64,
	.vdso_links_frames = true,
};

static const struct unwinding unwinding_32 = {
	.slot_count = 9,
	.sample_bit = {0, 2, 3, 1, 7, 6, 4, 5, 8},
	.pc_bit = 8,
	.stack_slot = 4,
	.link_slot = NO_SLOT,
	.frame_slots = BIT(5),
	.signal_returns = signal_returns_32,
	.signal_context = {4, 8, 14, (const u8[]){11, 10, 9, 8, 7, 6, 5, 4}},
	.frame_pointer_rule = &frame_record_32,
};

#define SHARED_LISTING .llvm_target = "X86", .processors = processors, .has_intel_syntax = true

/* LLVM decodes every extension on any processor. */
static const struct llvm_processor processors[] = {{0}};
static const struct listing_rules listing_32 = {SHARED_LISTING, .triple = "i386-linux"};
static const struct listing_rules listing_64 = {SHARED_LISTING, .triple = "x86_64-linux"};

const struct arch arch_x86_64 = {
	.name = "x86_64",
	.uname_patterns = (const char *const[]){"x86_64", "amd64", NULL},
	.elf_machine = EM_X86_64,
	.word_size = 8,
	.compat = &arch_i386,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.unwinding_registers = 0xff0fff, /* the kernel refuses DS, ES, FS and GS */
	.decode_plt_stub = decode_stub_64,
	.plt_alignment = 8,
	.instructions = &instructions_64,
	.listing = &listing_64,
	.unwinding = &unwinding_64,
};

const struct arch arch_i386 = {
	.name = "i386",
	.uname_patterns = (const char *const[]){"i[3-6]86", "x86", NULL},
	.elf_machine = EM_386,
	.word_size = 4,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.unwinding_registers = BIT(12) - 1,
	.decode_plt_stub = decode_stub_32,
	.plt_alignment = 8,
	.instructions = &instructions_32,
	.listing = &listing_32,
	.unwinding = &unwinding_32,
};
