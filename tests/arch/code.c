/*
 * Each listing is assembled by llvm-mc, so its meaning is the assembler's. The label `here` marks
 * the place that is asked about.
 */
#include <stdlib.h>
#include <string.h>

#include "arch/guess.h"
#include "arch/landmarks.h"
#include "support/run.h"

enum { BASE = 0x10000 };

struct target {
	const struct arch *arch;
	const char *options;
	bool big_endian, mode;
};

static const struct target x86_64 = {&arch_x86_64, "x86_64"}, x86 = {&arch_i386, "i386"},
			   arm64 = {&arch_arm64, "aarch64 -mattr=+v8.3a"},
			   arm = {&arch_arm, "armv7"}, thumb = {&arch_arm, "thumbv7", .mode = true},
			   ppc = {&arch_powerpc, "powerpc", true},
			   ppc64 = {&arch_ppc64, "powerpc64le"},
			   s390x = {&arch_s390x, "s390x", true},
			   riscv = {&arch_riscv64, "riscv64 -mattr=+c"},
			   mips = {&arch_mips, "mipsel"}, mips64 = {&arch_mips64, "mips64", true};

/* Returns the address of `here`, with its mode bit. */
static u64 assemble(const struct target *target, const char *listing, struct code *code)
{
	const char *source = formatted(
		"%s\n%s\n", target == &mips || target == &mips64 ? ".set noreorder" : "", listing);

	if (!have_program("llvm-mc") || !have_program("llvm-objcopy"))
		test_skip("llvm is not installed");
	write_file("code.s", source, strlen(source));
	assert_status(
		shell(formatted("llvm-mc -filetype=obj -triple=%s -o code.o code.s && llvm-objcopy "
				"--dump-section .text=text code.o",
				target->options)),
		0);
	*code = (struct code){read_file("text"), BASE, target->big_endian};
	return BASE + strtoull(OUTPUT(shell("llvm-nm code.o | grep here")), NULL, 16) +
	       target->mode;
}

TEST(flow_and_targets)
{
	/* `here` is the target of a direct call or jump, and otherwise the next instruction. */
	static const struct {
		const struct target *target;
		const char *listing;
		enum flow flow;
		bool conditional;
	} cases[] = {
		{&x86_64, "call here; nop; here:", FLOW_CALL},
		{&x86_64, "call *0x1234(%r12,%rax,8); here:", FLOW_CALL},
		{&x86_64, "jne here; .skip 200; here:", FLOW_JUMP, true},
		{&x86_64, "vpalignr $1, 64(%rsp), %zmm1, %zmm2; here:", FLOW_ON},
		{&x86_64, "movabs $0x1122334455667788, %rax; here:", FLOW_ON},
		{&x86, "testw $1, 4(%esp); here:", FLOW_ON},
		{&x86, "ret $4; here:", FLOW_RETURN},
		{&arm64, "blraa x1, x2; here:", FLOW_CALL},
		{&arm64, "retab; here:", FLOW_RETURN},
		{&arm64, "tbnz x0, 40, here; nop; here:", FLOW_JUMP, true},
		{&arm, "popne {r4, pc}; here:", FLOW_RETURN, true},
		{&arm, "blx r3; here:", FLOW_CALL},
		{&thumb, "cbz r0, here; .skip 100; here:", FLOW_JUMP, true},
		{&thumb, "here: b.w here", FLOW_JUMP},
		{&thumb, "here: bne.w here", FLOW_JUMP, true},
		{&thumb, "blx r3; here:", FLOW_CALL},
		{&ppc64, "beqlr+ 7; here:", FLOW_RETURN, true},
		{&ppc64, "bctrl; here:", FLOW_CALL},
		{&ppc, "bnel- here; nop; here:", FLOW_CALL, true},
		{&ppc, "bcl 20, 31, here; here:", FLOW_ON},
		{&s390x, "br %r14; here:", FLOW_RETURN},
		{&s390x, "here: brasl %r14, here", FLOW_CALL},
		{&s390x, "cgije %r1, 0, here; .skip 20; here:", FLOW_JUMP, true},
		{&riscv, "c.jalr a5; here:", FLOW_CALL},
		{&riscv, "c.j here; .skip 212; here:", FLOW_JUMP},
		{&riscv, "c.bnez a0, here; .skip 172; here:", FLOW_JUMP, true},
		{&mips, "jalr $25; nop; here:", FLOW_CALL},
		{&mips64, "bnez $2, here; nop; nop; here:", FLOW_JUMP, true},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const struct target *target = cases[i].target;
		struct code code;
		struct instruction got;
		u64 here = assemble(target, cases[i].listing, &code);

		REQUIRE(instruction_decode(target->arch, &code, BASE + target->mode, &got));

		u64 next = got.address + got.size + got.delay;

		if (got.flow != cases[i].flow || !got.skipped == cases[i].conditional ||
		    (got.direct ? got.target : next) != here ||
		    follows_call(target->arch, &code, next) != (got.flow == FLOW_CALL))
			FAIL("misread: %s", cases[i].listing);
	}
}

/* As "CFA's slot+offset", then where the return address is: "@offset" from the CFA, or "link". */
static const char *described(const struct unwind_rule *rule)
{
	const char *cfa = formatted("%d%+d", rule->cfa.slot, rule->cfa.value);

	for (size_t i = 0; i < rule->count; i++)
		if (rule->saved[i].slot == rule->return_slot && rule->saved[i].how == SAVED_AT_CFA)
			return formatted("%s @%d", cfa, rule->saved[i].value);
	return formatted("%s link", cfa);
}

TEST(frames_of_code_without_symbols)
{
	static const struct {
		const struct target *target;
		const char *listing, *rule;
		bool interrupted;
	} cases[] = {
		{&x86_64, "call *%rax; here: add $24, %rsp; pop %rbx; ret", "7+40 @-8"},
		{&x86_64, "here: jmp *8(%rip)", "7+8 @-8", true},
		{&x86, "call *%eax; here: leave; ret", "5+8 @-4"},
		{&arm64, "blr x1; here: ldp x29, x30, [sp], 48; autiasp; ret", "31+48 @-40"},
		{&arm64, "here: stp x29, x30, [sp, -16]!; blr x1; ldp x29, x30, [sp], 16; ret",
		 "31+0 link", true},
		{&arm, "blx r3; here: add sp, #8; vpop {d8}; pop {r4, pc}", "13+24 @-4"},
		{&thumb, "blx r3; here: adds r7, #8; mov sp, r7; pop {r7, pc}", "7+16 @-4"},
		{&thumb, "push {r2, r3}; push {r4, lr}; sub.w sp, sp, #4096; blx r3; here: udf #0",
		 "13+4112 @-12"},
		{&ppc, "bctrl; here: lwz 0, 36(1); mtlr 0; addi 1, 1, 32; blr", "1+32 @4"},
		{&ppc64, "mflr 0; std 0, 16(1); stdu 1, -96(1); bctrl; here: trap", "1+96 @16"},
		{&s390x,
		 "stmg %r14, %r15, 112(%r15); aghi %r15, -168; basr %r14, %r1; here: .short 0",
		 "15+328 @-48"},
		{&riscv, "jalr a5; here: ld ra, 40(sp); addi sp, sp, 48; jr a4", "2+48 @-8"},
		/* What follows a call that never returns is another function. */
		{&riscv, "addi sp, sp, -16; sd ra, 8(sp); jalr a5; here: li a0, 1; ret",
		 "2+16 @-8"},
		{&mips, "jalr $25; nop; here: lw $31, 28($sp); jr $31; addiu $sp, $sp, 32",
		 "29+32 @-4"},
		{&mips64, "daddiu $sp, $sp, -32; sd $31, 24($sp); jalr $25; nop; here: break",
		 "29+32 @-8"},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct code code;
		struct unwind_rule rule;
		u64 here = assemble(cases[i].target, cases[i].listing, &code);

		REQUIRE(guess_rule((struct uncovered){cases[i].target->arch, &code, here, 0,
						      cases[i].interrupted},
				   &rule));
		assert_text(described(&rule), cases[i].rule);
	}
}

/* V8 pushes registers in a loop, and has callees that pop their arguments. */
TEST(a_frame_of_unknown_size_is_found_by_its_link)
{
	static const char *const bodies[] = {
		"jmp 2f; 1: push %rax; 2: dec %ecx; jge 1b; call *%rdx; here: ud2",
		"push %rdi; call *%rdx; here: pop %rbp; ret",
		"push %rdi; push %rsi; call *%rdx; here: mov (%rbp), %rbp; add $8, %rsp; jmp *%rcx",
	};

	for (size_t i = 0; i < COUNT_OF(bodies); i++) {
		struct code code;
		struct unwind_rule rule;
		u64 here = assemble(
			&x86_64, formatted("push %%rbp; mov %%rsp, %%rbp; %s", bodies[i]), &code);

		REQUIRE(guess_rule((struct uncovered){&arch_x86_64, &code, here, BASE}, &rule));
		assert_text(described(&rule), "6+16 @-8");
	}
}

TEST(a_thread_ends_where_it_exits_after_a_call_through_a_pointer)
{
	static const struct {
		const struct target *target;
		const char *listing;
		bool ends;
	} cases[] = {
		{&thumb, "blx ip; here: mov.w r7, #1; svc 0", true},
		{&thumb, "blx ip; here: movs r7, #1; svc 0", true},
		{&thumb, "blx ip; here: mov.w r7, #4; svc 0", false},
		{&arm, "blx ip; here: mov r7, #1; svc 0", true},
		{&arm64, "blr x10; here: mov x8, #93; svc 0", true},
		{&arm64, "blr x10; here: ret; mov x8, #93; svc 0", false},
		{&ppc, "bctrl; here: li 0, 1; sc", true},
		{&ppc, "bl here; here: li 0, 1; sc", false},
		{&ppc64, "bctrl; here: ld 2, 24(1); li 0, 1; sc", true},
		{&riscv, "jalr a1; here: li a7, 93; ecall", true},
		{&mips, "jalr $25; nop; here: lw $28, 28($sp); move $4, $2; li $2, 4001; syscall",
		 true},
		{&mips64, "jalr $25; nop; here: move $4, $2; li $2, 5058; syscall", true},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct code code;
		u64 here = assemble(cases[i].target, cases[i].listing, &code);

		if (ends_thread(cases[i].target->arch, &code, here) != cases[i].ends)
			FAIL("misread: %s", cases[i].listing);
	}
}

/* The interrupted pc lies as far above the stack pointer as the kernel's structures say. */
TEST(a_return_from_a_signal_is_known_until_its_system_call_is_over)
{
	static const struct {
		const struct target *target;
		const char *listing, *rule;
	} cases[] = {
		/* ucontext to gregs, REG_RIP */
		{&x86_64, "mov $15, %rax; syscall; here:", "7+0 @168"},
		/* The signal's number has been popped, so sigcontext comes first. */
		{&x86, "pop %eax; mov $119, %eax; int $0x80; here:", "4+0 @56"},
		/* The dummy frame has been dropped: ucontext to gp_regs, PT_NIP */
		{&ppc64, "addi 1, 1, 128; li 0, 172; here: sc", "1+0 @488"},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct code code;
		struct unwind_rule rule;
		u64 here = assemble(cases[i].target, cases[i].listing, &code);

		REQUIRE(begun_signal_return_rule(cases[i].target->arch, &code, here, &rule));
		assert_text(described(&rule), cases[i].rule);
	}
}

TEST(random_bytes_give_sound_rules_or_none)
{
	const struct target *const all[] = {&x86_64, &x86,   &arm64, &arm,  &thumb, &ppc,
					    &ppc64,  &s390x, &riscv, &mips, &mips64};
	struct random random = {1};
	u8 bytes[512];

	for (size_t round = 0; round < 5000; round++) {
		const struct target *target = all[round % COUNT_OF(all)];
		const struct code code = {{bytes, sizeof(bytes)}, BASE, target->big_endian};
		u64 pc = BASE + random_below(&random, sizeof(bytes) / 4) * 4 + target->mode;
		struct unwind_rule rule;

		for (size_t i = 0; i < sizeof(bytes); i++)
			bytes[i] = (u8)random_next(&random);
		if (!guess_rule((struct uncovered){target->arch, &code, pc, round & 1 ? BASE : 0,
						   round & 2},
				&rule))
			continue;
		REQUIRE(rule.count <= UNWIND_SLOTS && rule.cfa.slot <= UNWIND_SLOTS);
		for (size_t i = 0; i < rule.count; i++)
			REQUIRE(rule.saved[i].slot < UNWIND_SLOTS);
	}
}
