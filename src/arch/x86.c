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

static bool follows_call(const struct code *code, u64 address)
{
	for (unsigned size = 2; size <= 7; size++) {
		struct cursor before = code_at(code, address - size);
		u8 opcode = cursor_u8(&before), operand = cursor_u8(&before);

		if ((opcode == 0xe8 && size == 5) || (opcode == 0xff && (operand & 0x38) == 0x10))
			return true;
	}
	return false;
}

static const struct unwinding unwinding_64 = {
	.slot_count = 17,
	.sample_bit = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8},
	.pc_bit = 8,
	.stack_slot = 7,
	.link_slot = NO_SLOT,
	.follows_call = follows_call,
};

static const struct unwinding unwinding_32 = {
	.slot_count = 9,
	.sample_bit = {0, 2, 3, 1, 7, 6, 4, 5, 8},
	.pc_bit = 8,
	.stack_slot = 4,
	.link_slot = NO_SLOT,
	.follows_call = follows_call,
};

const struct arch arch_x86_64 = {
	.name = "x86_64",
	.uname_patterns = (const char *const[]){"x86_64", "amd64", NULL},
	.elf_machine = EM_X86_64,
	.word_size = 8,
	.compat = &arch_i386,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.decode_plt_stub = decode_stub_64,
	.plt_alignment = 8,
	.unwinding = &unwinding_64,
};

const struct arch arch_i386 = {
	.name = "i386",
	.uname_patterns = (const char *const[]){"i[3-6]86", "x86", NULL},
	.elf_machine = EM_386,
	.word_size = 4,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.decode_plt_stub = decode_stub_32,
	.plt_alignment = 8,
	.unwinding = &unwinding_32,
};
