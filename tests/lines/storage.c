/* However debug data is stored, it tells the same as in the plain program, or else nothing. */
#include "lines/subject.h"

static const char *plain_frames;

static void run_line(const char *line)
{
	print_message("%s\n", line);
	assert_status(shell(line), 0);
}

/* Leaves "sample", and its copy "plain". */
static void build_plain(const char *compiler)
{
	build_c_sample(compiler);
	run_line("cp sample plain");
	plain_frames = frames_everywhere(".", "/plain");
	assert_contains(plain_frames, frames_at_marker());
}

#define assert_as_plain() assert_text(frames_everywhere(".", "/sample"), plain_frames)
#define assert_no_lines() assert_lacks(frames_everywhere(".", "/sample"), "sample.c")
#define assert_has_section(name) assert_contains(OUTPUT(RUN("readelf", "-tW", "sample")), name)

TEST(compressed_sections)
{
	build_plain("gcc");
	run_line("objcopy --compress-debug-sections=zlib-gabi plain sample");
	assert_has_section("ZLIB");
	assert_as_plain();
	run_line("objcopy --compress-debug-sections=zlib-gnu plain sample");
	assert_has_section(".zdebug_info");
	assert_as_plain();
	if (shell("objcopy --compress-debug-sections=zstd plain sample").status)
		test_skip("objcopy lacks zstd");
	assert_has_section("ZSTD");
	assert_as_plain();
}

static void move_to_debug_file(void)
{
	run_line("objcopy --only-keep-debug --compress-debug-sections plain sample.debug && "
		 "objcopy --strip-all --add-gnu-debuglink=sample.debug plain sample");
}

TEST(a_link_is_followed_to_each_of_its_places)
{
	build_plain("gcc");
	move_to_debug_file();
	assert_as_plain();
	run_line("mkdir .debug && mv sample.debug .debug");
	assert_as_plain();
	run_line("mkdir -p usr/lib/debug && mv .debug/sample.debug usr/lib/debug");
	assert_as_plain();
	run_line("rm usr/lib/debug/sample.debug");
	assert_no_lines();
}

TEST(without_build_ids_a_link_needs_its_checksum)
{
	build_plain("gcc -Wl,--build-id=none");
	move_to_debug_file();
	assert_as_plain();
	run_line("echo >>sample.debug");
	assert_no_lines();
}

TEST(build_ids_overrule_the_checksum)
{
	build_plain("gcc");
	move_to_debug_file();
	run_line("echo >>sample.debug");
	assert_as_plain();
	build_c_sample("gcc -Wl,--build-id=0x1234567812345678");
	run_line("mv sample sample.debug && "
		 "objcopy --strip-all --add-gnu-debuglink=sample.debug plain sample");
	assert_no_lines();
}

TEST(a_debug_file_is_found_by_build_id)
{
	build_plain("gcc -Wl,--build-id=0xabcdef0123456789");
	run_line("strip sample");
	assert_no_lines();
	run_line("mkdir -p usr/lib/debug/.build-id/ab && objcopy --only-keep-debug plain "
		 "usr/lib/debug/.build-id/ab/cdef0123456789.debug");
	assert_as_plain();
}

/* The names of inlined functions are among what dwz moves to the common file. */
static void check_supplement(const char *flags, const char *section)
{
	run_line(formatted("cp plain sample && cp plain twin && dwz %s -m common sample twin",
			   flags));
	assert_has_section(section);
	assert_as_plain();
	run_line("cp plain common");
	assert_contains(frames_everywhere(".", "/sample"), "sample.c:4");
	assert_lacks(frames_everywhere(".", "/sample"), "inner");
}

TEST(dwz)
{
	skip_without("dwz");
	for (int version = 4; version <= 5; version++) {
		build_plain(formatted("gcc -gdwarf-%d", version));
		run_line("dwz sample");
		assert_as_plain();
		check_supplement("-r", ".gnu_debugaltlink");
		check_supplement("-M /common", ".gnu_debugaltlink");
		check_supplement("--dwarf-5", ".debug_sup");
	}
}

static void build_split(const char *compiler)
{
	build_plain(compiler);
	build_c_sample(formatted("%s -gsplit-dwarf", compiler));
	assert_as_plain();
}

TEST(split_units)
{
	for (int version = 4; version <= 5; version++) {
		build_split(formatted("gcc -gdwarf-%d", version));
		/* Each is now the file of another unit. The lines stay in the program. */
		run_line("set -- *.dwo && mv $1 other && mv $2 $1 && mv other $2");
		assert_contains(frames_everywhere(".", "/sample"), "sample.c:4");
		assert_lacks(frames_everywhere(".", "/sample"), "inner");
	}
}

TEST(packages_of_split_units)
{
	skip_without("clang");
	skip_without("llvm-dwp");
	for (int version = 4; version <= 5; version++) {
		build_split(formatted("clang -gdwarf-%d", version));
		run_line("llvm-dwp -e sample -o sample.dwp && rm *.dwo");
		assert_as_plain();
		run_line("rm sample.dwp");
	}
}

TEST(the_init_code_of_a_module_hides_no_other)
{
	build_module("gcc", "ld");
	plain_frames = frames_everywhere(".", "/sample.ko");
	assert_contains(plain_frames, frames_at_marker());
	write_text("init.c", "__attribute__((section(\".init.text\")))\n"
			     "int start(int x) { return 77 / x; }\n");
	run_line("gcc -g -c init.c && ld -r sample2.o sample.o init.o -o plain.ko && "
		 "ld -r --build-id --compress-debug-sections=zlib plain.ko -o sample.ko");
	assert_text(frames_everywhere(".", "/sample.ko"), plain_frames);
}
