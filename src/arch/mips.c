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

static bool follows_call(const struct code *code, u64 address)
{
	struct cursor before = code_at(code, address - 8);
	u32 word = cursor_u32(&before);

	return word >> 26 == 3 || (word & 0xfc00f83f) == 0xf809 ||
	       (word & 0xfc1c0000) == 0x04100000;
}

static const struct unwinding unwinding = {
	.slot_count = 32,
	.sample_bit = {NO_SLOT, 1,  2,	3,  4,	5,  6,	7,  8,	9,  10, 11, 12, 13, 14, 15,
		       16,	17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31},
	.pc_bit = 0,
	.stack_slot = 29,
	.link_slot = 31,
	.follows_call = follows_call,
};

const struct arch arch_mips = {
	.name = "mips",
	.uname_patterns = (const char *const[]){"mips", "mipsel", NULL},
	.elf_machine = EM_MIPS,
	.word_size = 4,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.has_mode_bit = true,
	.decode_plt_stub = decode_stub,
	.plt_alignment = STUB_SIZE,
	.unwinding = &unwinding,
};

const struct arch arch_mips64 = {
	.name = "mips64",
	.uname_patterns = (const char *const[]){"mips64*", NULL},
	.elf_machine = EM_MIPS,
	.word_size = 8,
	.compat = &arch_mips,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.has_mode_bit = true,
	.unwinding = &unwinding,
};
