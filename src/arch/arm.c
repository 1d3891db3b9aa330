/* 32-bit Arm, with Thumb. */
#include <elf.h>

#include "arch/arch.h"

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

static bool follows_call(const struct code *code, u64 address)
{
	struct cursor before = code_at(code, (address & ~BIT(0)) - 4);

	before.big_endian = false;

	u32 word = cursor_u32(&before);

	if (address & 1)
		return (word & 0xc000f800) == 0xc000f000 || (word >> 16 & 0xff87) == 0x4780;
	return (word & 0x0f000000) == 0x0b000000 || word >> 25 == 0x7d ||
	       (word & 0x0ffffff0) == 0x012fff30;
}

static const struct unwinding unwinding = {
	.slot_count = 16,
	.sample_bit = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
	.pc_bit = 15,
	.stack_slot = 13,
	.link_slot = 14,
	.follows_call = follows_call,
};

const struct arch arch_arm = {
	.name = "arm",
	.uname_patterns = (const char *const[]){"arm", "armv*", "armeb", NULL},
	.elf_machine = EM_ARM,
	.word_size = 4,
	.register_names = registers,
	.register_count = COUNT_OF(registers),
	.has_mode_bit = true,
	.decode_plt_stub = decode_stub,
	.plt_alignment = 4,
	.unwinding = &unwinding,
};
