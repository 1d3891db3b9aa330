/* --symbols, the tarball beside a recording, and compressed modules. */
#include "search/built.h"

#define TEXT 0xffffffff81000000
#define MODULE 0xffffffffc0001000

static void save_program(const char *path, const char *id, const char *function)
{
	TINY_ELF(path, .text = 0x1000, .build_id = id,
		 .all = SYMBOLS(FUNCTION(function, 0x1000, 8)));
}

static void record(const char *path)
{
	struct fake *fake = PROBE();

	MAP_PROGRAM(fake, .path = path, .build_id = AN_ID);
	sample_user(fake, LIST(MAPPED_TEXT + 4));
}

TEST(a_folder_is_searched_by_build_id_alone)
{
	save_program("any/app", ANOTHER_ID, "wrong");
	record("/bin/app");
	assert_refused(SCRIPT("--symbols", "./any"), "not found");
	assert_contains(lines_with(OUTPUT(ANYPERF("doctor", "--symbols", "any")), "any: "),
			"not there");
	save_program("other/deep/down/x", AN_ID, "right");
	assert_names(SCRIPT("--symbols", "./any", "--symbols", "other/"), "right+0x4");
	assert_names(SCRIPT("--symbols", "other/deep/down/x"), "right+0x4");
	assert_contains(OUTPUT(ANYPERF("doctor", "--json", "--symbols", "other")),
			"other/deep/down/x");
}

TEST(build_ids_are_read_in_every_order_and_class)
{
	for (unsigned kind = 0; kind < 4; kind++) {
		struct fake *fake = PROBE(.big_endian = kind & 1, .word_size = kind & 2 ? 4 : 8);

		TINY_ELF("any/x", .big_endian = kind & 1, .word_size = kind & 2 ? 4 : 8,
			 .text = 0x1000, .build_id = AN_ID,
			 .all = SYMBOLS(FUNCTION("f", 0x1000, 8)));
		MAP_PROGRAM(fake, .path = "/bin/app", .build_id = AN_ID);
		sample_user(fake, LIST(MAPPED_TEXT));
		assert_names(SCRIPT("--symbols=./any"), "f+0x0");
	}
}

TEST(a_bare_word_is_still_perfs_filter)
{
	save_program("f/x", AN_ID, "f");
	record("/bin/app");
	assert_names(SCRIPT("--symbols=./f", "--symbols=f"), "f+0x4");
	assert_names(SCRIPT("--symbols=./f", "--symbols=net/http.serve"), "");
	assert_names(SCRIPT("--symbols=./f", "-S", "./f"), "");
}

TEST(oddities_in_a_folder_are_passed_over)
{
	save_program("elsewhere/x", AN_ID, "f");
	record("/bin/app");
	assert_status(shell("mkdir -p any/shut && cd any && mkfifo fifo && ln -s . loop &&"
			    "ln -s self self && ln -s gone dangling && : >empty &&"
			    "head -c 70 ../elsewhere/x >cut && cp ../elsewhere/x secret &&"
			    "chmod 0 secret shut && ln -s ../elsewhere/x z"),
		      0);
	assert_names(SCRIPT("--symbols=./any"), "f+0x4");
	assert_status(RUN("chmod", "700", "any/shut"), 0);
}

TEST(a_stripped_program_and_its_debug_file_each_do_their_job)
{
	build_and_record("any/b", "any/a");
	check_has_line(LINES("--symbols=./any"));
	check_has_line(LINES("--symbols=any/b", "--symbols=any/a"));
	assert_refused(SCRIPT("--symbols=any/a"), "only a debug file");
	assert_refused(SCRIPT("--symbols=any/b"), "stripped");
	assert_status(shell("tar czf both.tgz any && rm -r any"), 0);
	check_has_line(LINES("--symbols=both.tgz"));
	assert_status(ANYPERF("pack", "-o", "run.data", "--symbols=both.tgz"), 0);
	check_has_line(LINES("-i", "run.data"));
}

TEST(a_dwz_file_is_found_and_packed)
{
	if (!have_program("dwz"))
		test_skip("dwz is not installed");
	build_and_record("any/program", "any/debug");
	assert_status(
		shell("cp any/debug twin && dwz -m any/common -M /gone/common any/debug twin"), 0);
	assert_contains(OUTPUT(ANYPERF("pack", "-o", "run.data", "--symbols=any")), "any/common");
}

TEST(a_tarball_may_have_any_compression)
{
	save_program("any/x", AN_ID, "f");
	record("/bin/app");
	for (const char *const *tool = STRINGS("cat", "gzip", "bzip2", "xz", "zstd"); *tool;
	     tool++) {
		assert_status(shell(formatted("tar c any | %s >t.tar", *tool)), 0);
		assert_names(SCRIPT("--symbols=t.tar"), "f+0x4");
	}
}

TEST(the_tarball_of_perf_archive_is_found_by_itself)
{
	struct fake *fake = PROBE();

	write_text("cache/[kernel.kallsyms]/" ANOTHER_ID "/kallsyms",
		   "ffffffff81000000 T _text\nffffffff81000100 T schedule\n"
		   "ffffffff81001000 T _etext\n");
	save_program("cache/[vdso]/" AN_ID "/vdso", AN_ID, "getcpu");
	fake_build_id(fake, "[kernel.kallsyms]", ANOTHER_ID, true);
	fake_build_id(fake, "[vdso]", AN_ID, false);
	map_kernel(fake, TEXT, 0x1000);
	FAKE_MMAP(fake, .pid = PID, .start = BIT(40), .size = 0x2000, .path = "[vdso]");
	FAKE_SAMPLE(fake, .pid = PID, .time = 1, .ip = BIT(40) + TINY_TEXT_OFFSET);
	sample_kernel(fake, LIST(TEXT + 0x104));
	assert_names(SCRIPT("--symbols=./cache"), "getcpu+0x0 schedule+0x4");
	assert_status(shell("tar cjf perf.data.tar.bz2 -C cache . && rm -r cache"), 0);
	assert_names(SCRIPT(), "getcpu+0x0 schedule+0x4");
	assert_status(ANYPERF("pack", "-o", "run.data"), 0);
	assert_names(SCRIPT("-i", "run.data"), "getcpu+0x0 schedule+0x4");
}

TEST(a_tarball_that_was_merely_found_comes_last)
{
	struct fake *fake = PROBE_HERE();

	save_program("app", AN_ID, "f");
	MAP_PROGRAM(fake, .path = scratch_path("app"), .build_id = AN_ID);
	sample_user(fake, LIST(MAPPED_TEXT + 4));
	write_text("perf.data.tar.bz2", "whoever opens this will complain");
	assert_lacks(SCRIPT().err, "tar.bz2");
	assert_lacks(ANYPERF("pack", "-o", "run.data").err, "tar.bz2");
	assert_status(shell("rm app && cp perf.data.tar.bz2 run.data.tar.bz2"), 0);
	assert_contains(SCRIPT().err, "tar.bz2 was not read");
	assert_names(SCRIPT("-i", "run.data"), "f+0x4");
	assert_lacks(SCRIPT("-i", "run.data").err, "tar.bz2");
}

TEST(another_machines_tarball_gives_the_debug_file_of_a_program_that_is_here)
{
	build_and_record("app", "cache/debug");
	assert_status(shell("tar cjf perf.data.tar.bz2 cache && rm -r cache"), 0);
	check_has_line(LINES("--symbols=./app"));
}

TEST(a_vmlinux_gives_names_and_lines)
{
	build_and_record_kernel("any/kernel");
	check_has_line(LINES("--symbols=./any"));
	assert_status(shell("tar cjf perf.data.tar.bz2 any && rm -r any"), 0);
	check_has_line(LINES());
	assert_status(ANYPERF("pack", "-o", "run.data"), 0);
	check_has_line(LINES("-i", "run.data"));
}

TEST(the_paths_in_a_tarball_are_never_written)
{
	save_program("victim", AN_ID, "f");
	record("/bin/app");
	assert_status(shell("tar cPf t.tar \"$PWD/victim\" && rm victim"), 0);
	assert_names(SCRIPT("--symbols=t.tar"), "f+0x4");
	assert_text(OUTPUT(shell("find . -name victim")), "");
}

TEST(a_bomb_or_a_cut_costs_only_what_follows)
{
	save_program("x", AN_ID, "f");
	record("/bin/app");
	assert_status(shell("cp x huge && truncate -s 1T huge && tar cSf bomb.tar x huge &&"
			    "seq 100000 >tail && tar c x tail | head -c 100000 >cut.tar"),
		      0);

	struct run bomb = SCRIPT("--symbols=bomb.tar"), cut = SCRIPT("--symbols=cut.tar");

	assert_names(bomb, "f+0x4");
	assert_contains(bomb.err, "bomb.tar was not read to its end: it would inflate past");
	assert_names(cut, "f+0x4");
	assert_contains(cut.err, "cut.tar was not read to its end");
}

TEST(a_bad_path_is_an_error)
{
	static const char *const cases[][2] = {
		{"./gone", "No such file"},
		{"./text", "not a folder, an ELF file or a tarball"},
		{"./fifo", "not a folder or a regular file"},
		{"./anonymous", "no build id"},
	};

	record("/bin/app");
	save_program("anonymous", NULL, "f");
	assert_status(shell("mkfifo fifo && seq 1000 >text"), 0);
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct run run = SCRIPT("--symbols", cases[i][0]);

		assert_status(run, 1);
		assert_contains(run.err, formatted("--symbols %s: ", cases[i][0]));
		assert_contains(run.err, cases[i][1]);
	}
}

TEST(an_output_that_is_searched_is_refused)
{
	save_program("any/x", AN_ID, "f");
	record("/bin/app");
	assert_status(shell("tar cjf perf.data.tar.bz2 any"), 0);
	assert_status(ANYPERF("pack", "-o", "any/x", "--symbols=any/x"), 2);
	assert_status(ANYPERF("pack", "-o", "any/x", "--symbols=."), 2);
	assert_status(ANYPERF("pack", "-o", "perf.data.tar.bz2"), 2);
	for (int again = 0; again < 2; again++)
		assert_status(ANYPERF("pack", "-o", "any/run.data", "--symbols=any"), 0);
}

TEST(a_missing_library_is_named_with_its_package)
{
	save_program("x", AN_ID, "f");
	record("/bin/app");
	write_text("libarchive.so.13", "");

	struct run run = shell("tar cjf perf.data.tar.bz2 x && LD_LIBRARY_PATH=. $ANYPERF script");

	assert_status(run, 0);
	assert_contains(run.err, "install the package libarchive13");
}

TEST(compressed_modules_are_named_and_packed)
{
	static const char *const methods[][2] = {{"xz", "xz"}, {"zstd", "zst"}, {"gzip", "gz"}};

	TINY_ELF("plain", .type = ET_REL, .build_id = AN_ID,
		 .all = SYMBOLS(FUNCTION("probe", 0x10, 8)));
	for (size_t i = 0; i < COUNT_OF(methods); i++) {
		const char *path = formatted("/lib/snd-x.ko.%s", methods[i][1]);
		struct fake *fake = PROBE();

		assert_status(shell(formatted("rm -rf root && mkdir -p root/lib &&"
					      "%s <plain >root%s && tar cf root.tar root",
					      methods[i][0], path)),
			      0);
		map_kernel(fake, TEXT, 0x1000);
		map_module(fake, path, MODULE, 0x1000);
		fake_build_id(fake, path, AN_ID, true);
		sample_kernel(fake, LIST(MODULE + 0x14));
		assert_names(SCRIPT("--symfs=root"), "probe+0x4");
		assert_names(SCRIPT("--symbols=./root"), "probe+0x4");
		assert_names(SCRIPT("--symbols=root.tar"), "probe+0x4");
		assert_status(ANYPERF("pack", "-o", "run.data", "--symbols=root"), 0);
		assert_names(SCRIPT("-i", "run.data"), "probe+0x4");
	}
	assert_status(shell("(cat plain; head -c 100M /dev/zero) | zstd >root/lib/snd-x.ko.gz"), 0);
	assert_refused(SCRIPT("--symfs=root"), "too large");
}

TEST(a_compressed_module_gives_lines)
{
	struct fake *fake = PROBE_HERE(.host = "elsewhere");

	write_text("app.c", "\nint wanted(void) { return 1; }\n");
	assert_status(
		shell("cc -g -c app.c && ld -r --build-id=0x" AN_ID " app.o -o x.ko && xz x.ko"),
		0);
	map_module(fake, scratch_path("x.ko.xz"), MODULE, 0x1000);
	fake_build_id(fake, scratch_path("x.ko.xz"), AN_ID, true);
	sample_kernel(fake, LIST(MODULE));
	check_has_line(LINES());
	assert_status(shell("$ANYPERF pack -o run.data && rm x.ko.xz"), 0);
	check_has_line(LINES("-i", "run.data"));
}
