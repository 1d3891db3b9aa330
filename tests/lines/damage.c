/* No changed byte of debug data makes the reader crash or hang. Most telling under ASan. */
#include "lines/subject.h"
#include "support/mutate.h"

enum { USUAL_ROUNDS = 100, SECTION_LIMIT = 64 };

struct victim {
	struct bytes content;
	GElf_Shdr sections[SECTION_LIMIT];
	size_t section_count;
};

/* Relocations and links count as debug data too. */
static struct victim *read_victim(const char *path)
{
	struct victim *victim = test_alloc(sizeof(*victim));

	victim->content = read_file(path);

	struct elf_file *file =
		elf_file_in_memory((char *)victim->content.data, victim->content.size);

	REQUIRE(file);
	for (struct elf_section section = {0}; elf_next_section(file, &section);)
		if (strstr(elf_strptr(file->elf, file->header.e_shstrndx, section.header.sh_name),
			   "debug") &&
		    section.header.sh_size && victim->section_count < SECTION_LIMIT)
			victim->sections[victim->section_count++] = section.header;
	elf_file_close(file);
	REQUIRE(victim->section_count);
	return victim;
}

static void change(const struct victim *victim, u8 *copy, struct random *random)
{
	const GElf_Shdr *section = &victim->sections[random_below(random, victim->section_count)];

	mutate_once(random, copy + section->sh_offset, (size_t)section->sh_size);
}

/* Asks about every address of the program, and sums up the answers. */
static u64 digest_of(const char *program)
{
	struct subject subject = subject_open(".", program);
	u64 digest = 0;

	for (u64 i = 0; i < subject.text_size; i++)
		for (const struct source_frame *frame = binary_source_at(
			     subject.binary, subject.text + subject.bias + i, true);
		     frame; frame = frame->outer)
			digest += 1 + frame->line +
				  (frame->outer ? strlen(frame->function->name->raw) : 0);
	subject_close(&subject);
	return digest;
}

/* Damages the file at `path`, which holds debug data of `program`. */
static void check_survives(const char *program, const char *path)
{
	const struct victim *victim = read_victim(path);
	u64 rounds = mutation_rounds(USUAL_ROUNDS);
	u64 intact = digest_of(program), noticed = 0;
	u8 *copy = test_alloc(victim->content.size);

	for (u64 seed = 0; seed < rounds; seed++) {
		struct random random = {seed};

		memcpy(copy, victim->content.data, victim->content.size);
		for (u64 left = 1 + random_below(&random, 8); left; left--)
			change(victim, copy, &random);
		write_file(path, copy, victim->content.size);
		noticed += digest_of(program) != intact;
	}
	write_file(path, victim->content.data, victim->content.size);
	/* Otherwise the changes never reached the reader. */
	REQUIRE(noticed);
}

TEST(programs)
{
	for (const char *const *flags = STRINGS("-gdwarf-4", "-gdwarf-5", "-flto", "-gz"); *flags;
	     flags++) {
		build_c_sample(formatted("gcc %s", *flags));
		check_survives("/sample", "sample");
	}
}

/* Each of the inlined calls has the next line and the same ranges, so the last one read shows. */
static unsigned last_call_read(unsigned calls, unsigned ranges)
{
	write_text(
		"shared.s",
		formatted(".text; .globl main; main: .zero 64\n"
			  ".section .far, \"ax\"; .zero 4\n"
			  ".section .debug_abbrev\n"
			  ".byte 1,0x11,1, 0x55,0x17, 0x10,0x17, 0,0\n"	   /* unit: ranges, lines */
			  ".byte 2,0x2e,1, 0x55,0x17, 0,0\n"		   /* function: ranges */
			  ".byte 3,0x1d,0, 0x55,0x17, 0x59,0x05, 0,0, 0\n" /* call: ranges, line */
			  ".section .debug_info; .4byte 2f - 1f\n"
			  "1: .2byte 4; .4byte 0; .byte 3f - 4f\n"
			  ".byte 1; .4byte 0, 0; .byte 2; .4byte 0; line = 0\n"
			  ".rept %u; line = line + 1; .byte 3; .4byte 0; .2byte line; .endr\n"
			  ".byte 0, 0; 2:\n"
			  ".section .debug_ranges\n"
			  ".rept %u; .dc.a main, main + 64; .endr; 4: .dc.a 0; 3: .dc.a 0\n",
			  calls, ranges));
	assert_status(shell("gcc -nostdlib -static -Wl,-e,main,--section-start=.far=0x40000000 "
			    "shared.s -o shared"),
		      0);

	struct subject subject = subject_open(".", "/shared");
	const struct source_frame *frame =
		binary_source_at(subject.binary, subject.text + subject.bias, true);

	REQUIRE(frame && frame->outer);

	unsigned line = frame->outer->line;

	subject_close(&subject);
	return line;
}

TEST(entries_that_share_a_list_of_ranges_cannot_multiply_it)
{
	assert_int_equal(last_call_read(2000, 20), 2000);
	assert_in_range(last_call_read(20000, 20000), 1, 100);
}

TEST(modules)
{
	build_module("gcc", "ld");
	check_survives("/sample.ko", "sample.ko");
}

TEST(supplements)
{
	skip_without("dwz");
	build_c_sample("gcc");
	assert_status(shell("cp sample twin && dwz -r -m common sample twin"), 0);
	check_survives("/sample", "sample");
	check_survives("/sample", "common");
}

TEST(packages)
{
	skip_without("clang");
	skip_without("llvm-dwp");
	for (int version = 4; version <= 5; version++) {
		build_c_sample(formatted("clang -gsplit-dwarf -gdwarf-%d", version));
		assert_status(shell("llvm-dwp -e sample -o sample.dwp && rm *.dwo"), 0);
		check_survives("/sample", "sample");
		check_survives("/sample", "sample.dwp");
	}
}
