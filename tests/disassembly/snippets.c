/* Code that llvm-mc assembles, and bytes that are no code. */
#include <fnmatch.h>

#include "object.h"
#include "support/run.h"

/* Lines of "CLASS TEXT". `strip` removes the mapping symbols. */
static const char *listed(const char *triple, const char *source, bool strip, bool intel_syntax)
{
	struct text lines = {0};

	skip_without("llvm-mc");
	source = formatted("%s\n", source);
	write_file("code.s", source, strlen(source));
	assert_status(shell(formatted("llvm-mc -filetype=obj -triple=%s -o code.o code.s", triple)),
		      0);

	struct disassembler *disassembler = open_disassembler(intel_syntax);
	struct image *image = open_image("code.o");
	struct code code = text_section(image);

	if (strip)
		hide_mapping_symbols(image);

	struct listing listing =
		list_range(disassembler, (struct code_range){image->file->arch, &code, 0,
							     code.bytes.size, image});

	VECTOR_EACH(&listing, item)
		text_printf(&lines, "%s %s\n", class_name(item->class), item->text);

	const char *result = formatted("%s", text_string(&lines));

	text_free(&lines);
	listing_free(&listing);
	close_image(image);
	disassembler_destroy(disassembler);
	return result;
}

#define assert_listed(triple, source, expected) \
	assert_text(listed(triple, source, false, false), expected)

/* For texts in which versions of LLVM differ. */
static void assert_like(const char *text, const char *pattern)
{
	if (fnmatch(pattern, text, 0) != 0)
		FAIL("%s is not like\n%s", text, pattern);
}

TEST(x86_prefixes_stay_with_their_instruction)
{
	assert_listed("x86_64", "1: lock incl (%rax); rep stosb; jne 1b; jmp *%rax; lretl",
		      "other lock incl (%rax)\nother rep stosb %al, %es:(%rdi)\nbranch jne 0x0\n"
		      "jump jmpq *%rax\nreturn lretl\n");
	assert_listed("i386", "call 1f; 1: ret", "call calll 0x5\nreturn retl\n");
}

TEST(intel_syntax)
{
	assert_text(listed("x86_64", "1: mov 16(%rdi), %eax; call 1b", false, true),
		    "other mov eax, dword ptr [rdi + 0x10]\ncall call 0x0\n");
}

TEST(powerpc_links_and_prefixes)
{
	static const char source[] =
		"1: beql+ 1b; bnelr-; bctrl; blrl; bdnz 1b; bctr; "
		"bcl 20, 31, 2f; 2: paddi 3, 4, 70000, 0; .long 0x44000001; blr";
	static const char expected[] =
		"call btl+ eq, 0x0\nreturn b*lr*\ncall bctrl\ncall blrl\nbranch bdnz 0x0\n"
		"jump bctr\ncall bcl 20, 4*cr7+un, 0x1c\nother paddi r3, r4, 70000, 0\nother scv 0\nreturn blr\n";

	assert_like(listed("powerpc64le", source, false, false), expected);
	assert_like(listed("powerpc64", source, false, false), expected);
}

TEST(thumb_conditions_pools_and_tables)
{
	static const char source[] =
		".syntax unified; .thumb_func; f: ldr r0, 3f; it eq; bxeq r1; tbb [pc, r0]; "
		".byte 1, 2; bx r1; bx lr; .align 2; 3: .long 0x47704770; .size f, . - f";
	static const char expected[] =
		"other ldr r0, [pc, #0xc]\nother it eq\nbranch bxeq r1\njump tbb [pc, r0]\n"
		"data .short 0x201\njump bx r1\nreturn bx lr\ndata .long 0x47704770\n";

	assert_listed("thumbv7-linux", source, expected);
	assert_text(listed("thumbv7-linux", source, true, false), expected);
}

TEST(a_thumb_table_ends_with_its_highest_case)
{
	static const char source[] = ".syntax unified; .thumb_func; f: cmp r0, #0; tbb [pc, r0]; "
				     ".byte 2, 0; nop; bx lr; .size f, . - f";

	assert_contains(listed("thumbv7-linux", source, true, false),
			"data .short 0x2\nother nop\nreturn bx lr\n");
}

TEST(mapping_symbols_switch_modes_and_mark_data)
{
	assert_listed("armv7-linux", "bx lr; .long 0xe12fff1e; .thumb; bx lr",
		      "return bx lr\ndata .long 0xe12fff1e\nreturn bx lr\n");
	assert_listed("aarch64", "1: cbz x0, 1b; .long 0xd65f03c0; ret",
		      "branch cbz x0, 0x0\ndata .long 0xd65f03c0\nreturn ret\n");
}

TEST(mips_delay_slots_are_instructions_of_their_own)
{
	assert_listed("mipsel", ".set noreorder; 1: bnez $4, 1b; nop; jr $ra; move $2, $4",
		      "branch bnez $4, 0x0\nother nop\nreturn jr $ra\nother move $2, $4\n");
}

TEST(mips_flags_choose_the_processor)
{
	assert_listed("mips64el-linux-gnuabin32", "daddu $2, $3, $4", "other daddu $2, $3, $4\n");
	assert_listed("mipsel -mcpu=mips32r6", "muh $2, $3, $4", "other muh $2, $3, $4\n");
}

TEST(s390x_returns_through_r14)
{
	assert_listed("s390x", "1: brasl %r14, 1b; ber %r14; br %r1; br %r14",
		      "call brasl %r14, 0x0\nreturn ber %r14\njump br %r1\nreturn br %r14\n");
}

TEST(riscv_pairs_and_compressed_forms)
{
	assert_like(
		listed("riscv64 -mattr=+c",
		       "1: auipc ra, 1; jalr -8(ra); auipc t1, 1; jalr 4(t2); c.beqz a0, 1b; c.jr ra",
		       false, false),
		"other auipc ra, *1\ncall jalr -*8(ra) # 0xff8\nother auipc t1, *1\n"
		"call jalr *4(t2)\nbranch beqz a0, 0x0\nreturn ret\n");
}

TEST(random_bytes_are_all_listed)
{
	static const struct arch *const all[] = {
		&arch_x86_64,  &arch_i386,  &arch_arm64,   &arch_arm,	 &arch_ppc64,
		&arch_powerpc, &arch_s390x, &arch_riscv64, &arch_mips64, &arch_mips,
	};
	enum { ROUNDS = 2000, LONGEST = 4096, BASE = 0x10000 };
	struct disassembler *disassembler = open_disassembler(false);
	struct random random = {1};
	u8 bytes[LONGEST];

	for (size_t round = 0; round < ROUNDS; round++) {
		size_t size = 1 + (size_t)random_below(&random, LONGEST);
		struct code code = {{bytes, size}, BASE, random_below(&random, 2)};

		for (size_t i = 0; i < size; i++)
			bytes[i] = (u8)random_next(&random);

		struct listing listing =
			list_range(disassembler, (struct code_range){all[round % COUNT_OF(all)],
								     &code, BASE, BASE + size});

		listing_free(&listing);
	}
	disassembler_destroy(disassembler);
}

TEST(a_range_beyond_the_code_is_refused)
{
	struct disassembler *disassembler = open_disassembler(false);
	struct code code = {{(const u8 *)"\x90", 1}};
	struct listing listing = {0};
	struct error *error =
		disassemble(disassembler, (struct code_range){&arch_i386, &code, 0, 2}, &listing);

	REQUIRE(error);
	assert_contains(error->message, "lacks the code");
	error_free(error);
	disassembler_destroy(disassembler);
}
