/* Names from ELF files. */
#include <stdlib.h>
#include <string.h>

#include "binary/files.h"
#include "names/probe.h"

/* As with lld, the text's address is not its offset in the file. */
enum { TEXT = 0x202000, OPD = TEXT + TINY_SECTION_SIZE };

static const char *names_at(struct tiny_elf elf, const char *arch, struct fake_list offsets)
{
	struct fake *fake =
		PROBE(.big_endian = elf.big_endian, .word_size = elf.word_size, .arch = arch);
	u64 *addresses = test_alloc(offsets.count * sizeof(*addresses));

	for (size_t i = 0; i < offsets.count; i++)
		addresses[i] = MAPPED_TEXT + offsets.items[i];
	elf.text = TEXT;
	tiny_elf_save("root/app", elf);
	MAP_PROGRAM(fake, .path = "/app");
	sample_user(fake, (struct fake_list){addresses, offsets.count});
	return names_of(SCRIPT("--symfs=root"));
}

TEST(every_byte_order_and_word_size)
{
	static const struct tiny_elf kinds[] = {
		{false, 8, EM_X86_64}, {false, 4, EM_386}, {true, 8, EM_S390}, {true, 4, EM_PPC}};

	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		struct tiny_elf elf = kinds[i];

		elf.all = SYMBOLS(FUNCTION("second@@V_2", TEXT + 0x40, 0x10),
				  FUNCTION("_ZN1a5firstEi", TEXT + 0x10, 0x20),
				  {"table", OPD + 8, 8, STT_OBJECT});
		assert_text(names_at(elf, NULL, LIST(0xf, 0x10, 0x2f, 0x30, 0x44, 0x40c)),
			    "[unknown] a::first+0x0 a::first+0x1f [unknown] second+0x4 table+0x4");
	}
}

TEST(aliases_are_chosen_as_in_perf)
{
	struct tiny_elf elf = {
		.all = SYMBOLS({"weak", TEXT, 8, STT_FUNC, STB_WEAK}, {"local", TEXT, 8, STT_FUNC},
			       {"a_local", TEXT + 8, 8, STT_FUNC},
			       FUNCTION("__global", TEXT + 8, 8),
			       FUNCTION("__hidden", TEXT + 16, 8), FUNCTION("plain", TEXT + 16, 8),
			       FUNCTION("short", TEXT + 24, 8), FUNCTION("longer", TEXT + 24, 8),
			       FUNCTION("sizeless", TEXT + 32, 0), FUNCTION("_s", TEXT + 32, 8)),
	};

	assert_text(names_at(elf, NULL, LIST(0, 8, 16, 24, 32)),
		    "local+0x0 __global+0x0 plain+0x0 longer+0x0 _s+0x0");
}

TEST(a_label_reaches_only_over_its_own_code)
{
	struct tiny_elf elf = {
		.all = SYMBOLS({"label", TEXT}, FUNCTION("work", TEXT + 0x20, 0x20),
			       {"inner_loop", TEXT + 0x28}, {".L7", TEXT + 0x50},
			       {"last", TEXT + 0x300}, {"_edata", OPD + 8}),
	};

	assert_text(names_at(elf, NULL, LIST(0x1f, 0x30, 0x40, 0x54, 0x3ff, 0x400, 0x408)),
		    "label+0x1f work+0x10 [unknown] [unknown] last+0xff [unknown] [unknown]");
	/* Without local symbols, what follows a label may be any static function. */
	elf.stripped = true;
	assert_text(names_at(elf, NULL, LIST(0, 0x1f, 0x30)), "label+0x0 [unknown] work+0x10");
}

TEST(thumb_bit_and_mapping_symbols)
{
	struct tiny_elf elf = {.word_size = 4,
			       .machine = EM_ARM,
			       .all = SYMBOLS({"$t", TEXT}, FUNCTION("thumb", TEXT + 1, 0x10),
					      {"$d", TEXT + 8}, {"$a", TEXT + 0x10})};

	assert_text(names_at(elf, "armv7l", LIST(0, 0xc, 0x10)), "thumb+0x0 thumb+0xc [unknown]");
	/* A 64-bit kernel runs the same program. */
	assert_text(names_at(elf, "aarch64", LIST(2)), "thumb+0x2");
}

TEST(ppc64_descriptors_and_stub_labels)
{
	struct tiny_elf elf = {
		.big_endian = true,
		.machine = EM_PPC64,
		.descriptors = LIST(TEXT + 0x80, 0, 0, TEXT + 0x20, 0, 0),
		.all = SYMBOLS(FUNCTION("late", OPD, 0x10), FUNCTION("sizeless", OPD + 24, 0),
			       {"00000017.plt_call.puts@@GLIBC_2.3", TEXT}),
	};

	assert_text(names_at(elf, "ppc64", LIST(4, 0x7c, 0x84, 0x400)),
		    "puts@plt+0x4 sizeless+0x5c late+0x4 [unknown]");
}

TEST(a_debug_file_counts_only_with_the_same_build_id)
{
	static const char debug[] = "root/usr/lib/debug/.build-id/ab/cdef0123456789.debug";
	struct tiny_elf elf = {.build_id = "abcdef0123456789",
			       .stripped = true,
			       .all = SYMBOLS(FUNCTION("exported", TEXT, 8))};

	TINY_ELF(debug, .text = TEXT, .build_id = AN_ID,
		 .all = SYMBOLS(FUNCTION("x", TEXT + 8, 8)));
	assert_text(names_at(elf, NULL, LIST(0, 8)), "exported+0x0 [unknown]");
	assert_contains(SCRIPT("--symfs=root").err, "stripped");
	TINY_ELF(debug, .text = TEXT, .build_id = elf.build_id,
		 .all = SYMBOLS(FUNCTION("private", TEXT + 8, 8)));
	assert_text(names_at(elf, NULL, LIST(0, 8)), "exported+0x0 private+0x0");
}

TEST(programs_of_this_compiler_are_named_at_their_own_addresses)
{
	static const char source[] =
		"#include <stdio.h>\n"
		"int counter = 1;\n"
		"static void work(void) {}\n"
		"int main(void) {\n"
		"	printf(\"%p %p\\n\", (void *)work, (void *)&counter);\n"
		"	FILE *maps = fopen(\"/proc/self/maps\", \"r\");\n"
		"	for (int c; (c = getc(maps)) != EOF;) putchar(c);\n"
		"}\n";

	skip_if_emulated();
	for (int lld = 0; lld <= have_program("ld.lld"); lld++) {
		compile_c("app", source, lld ? "-fuse-ld=lld" : "");

		struct fake *fake = PROBE_HERE();
		const char *output = OUTPUT(RUN("./app"));
		char *rest, *maps = lines_with(output, scratch_path("app"));
		u64 work = strtoull(output, &rest, 16), counter = strtoull(rest, NULL, 16);

		/* START-END PERMISSIONS OFFSET ... */
		for (char *line = maps; *line; line = strchr(line, '\n') + 1) {
			u64 start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);

			FAKE_MMAP(fake, .pid = PID, .start = start, .size = end - start,
				  .offset = strtoull(rest + strlen(" r-xp"), NULL, 16),
				  .path = "/app");
		}
		sample_user(fake, LIST(work, counter + 2));
		assert_contains(names_of(SCRIPT("--symfs=.")), " counter+0x2");
		/* Where a function's pointer is a descriptor's or has a mode bit, it lies
		 * elsewhere. */
		if (shell("uname -m | grep -q 'ppc64$\\|^arm'").status != 0)
			assert_contains(names_of(SCRIPT("--symfs=.")), "work+0x0 ");
	}
}

static const char *symbol_at(const char *path, u64 address)
{
	struct files files;
	struct candidate candidate;

	files_init(&files, NULL);
	REQUIRE(files_open_image(&files, path, &candidate));
	image_load(&files, candidate.image, false);

	const struct symbols *symbols = &candidate.image->symbols;
	const struct symbol *symbol = symbols_find(symbols, address);
	struct bytes name = symbol ? symbol_name(symbols, symbol) : bytes_of("");
	const char *result = formatted("%.*s%s", (int)name.size, (const char *)name.data,
				       symbol && symbol->is_plt_stub ? "@plt" : "");

	files_free(&files);
	return result;
}

/* The addresses are those in the listings of each architecture's GNU objdump. */
TEST(plt_stubs_of_foreign_programs)
{
	const char *arm = fixture("armhf/sysroot/opt/workload/nofp/workload");
	const char *s390x = fixture("s390x/sysroot/opt/workload/nofp/workload");

	assert_text(symbol_at(arm, 0x5e0), "qsort@plt");
	assert_text(symbol_at(arm, 0x5df), "execl@plt");
	assert_text(symbol_at(arm, 0x560), "");
	assert_text(symbol_at(s390x, 0x8c0), "qsort@plt");
	assert_text(symbol_at(s390x, 0x790), "");
}

static void check_plt_against_objdump(const char *objdump, const char *path)
{
	char *rest, *headings = lines_with(RUN(objdump, "-d", path).out, "@plt>:");

	assert_contains(headings, "<puts@plt>");
	for (char *line = strtok_r(headings, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		assert_contains(line,
				formatted("<%s>", symbol_at(path, strtoull(line, NULL, 16) + 4)));
}

static const char calls[] = "int puts(const char *), getpid(void);\n"
			    "int main(void) { return puts(\"\") + getpid(); }\n";

TEST(plt_stubs_of_this_compiler)
{
#if defined(__x86_64__)
	static const char *const flags[] = {"", "-Wl,-z,now", "-fcf-protection -Wl,-z,ibtplt"};

	if (!have_program("objdump"))
		test_skip("no objdump");
	for (size_t i = 0; i < COUNT_OF(flags); i++) {
		compile_c("app", calls, flags[i]);
		check_plt_against_objdump("objdump", "app");
	}
#else
	test_skip("the linker's flags are those of x86-64");
#endif
}

TEST(plt_stubs_of_lld)
{
	static const char *const targets[] = {"x86_64", "i386", "aarch64"};

	if (!have_program("clang") || !have_program("ld.lld") || !have_program("llvm-objdump"))
		test_skip("no clang, lld or llvm-objdump");
	write_text("app.c", calls);
	for (size_t i = 0; i < COUNT_OF(targets); i++) {
		assert_status(RUN("clang", formatted("--target=%s-linux-gnu", targets[i]), "-fPIC",
				  "-shared", "-nostdlib", "-fuse-ld=lld", "-o", "app", "app.c"),
			      0);
		check_plt_against_objdump("llvm-objdump", "app");
	}
}

TEST(damaged_files_never_crash)
{
	struct bytes good = read_file(fixture("s390x/sysroot/opt/workload/nofp/workload"));
	u8 *bad = test_alloc(good.size);
	struct random random = {3};
	unsigned named = 0;

	for (int round = 0; round < 300; round++) {
		memcpy(bad, good.data, good.size);
		/* The ELF header's first part stays, so that the file is opened at all. */
		for (int i = 0; i < 60; i++)
			bad[64 + random_below(&random, good.size - 64)] = (u8)random_next(&random);
		write_file("bad", bad, good.size);
		named += strcmp(symbol_at("bad", 0x900), "main") == 0;
	}
	assert_in_range(named, 1, 299);
}
