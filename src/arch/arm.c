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
};
