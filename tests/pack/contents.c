/* What goes into a packed file, and what never does. */
#include "lines/subject.h"
#include "pack/scene.h"

static void assert_whole(const char *path)
{
	assert_names(SCRIPT("--strict", path), SCENE_NAMES);
	assert_status(RUN("unzip", "-tq", path), 0);
	assert_contains(OUTPUT(ANYPERF("info", path)), "in file form");
}

TEST(every_form_of_recording_is_packed)
{
	static const struct fake_layout layouts[] = {
		{0},
		{.zstd = true},
		{.form = FAKE_PIPE},
		{.form = FAKE_PIPE, .zstd = true},
		{.unfinished = true},
		{.form = FAKE_DIRECTORY},
	};

	for (size_t i = 0; i < COUNT_OF(layouts); i++) {
		assert_shell("rm -rf perf.data");
		scene_record(layouts[i]);

		struct run run = ANYPERF("pack", "-o", "run.data", SCENE_FLAGS);

		assert_status(run, layouts[i].unfinished ? 3 : 0);
		assert_int_equal(count_occurrences(run.out, "rewritten"), i >= 2);
		scene_remove_files();
		assert_whole("run.data");
	}
}

TEST(a_cut_recording_becomes_whole)
{
	SCENE();
	assert_shell("truncate -s -20 perf.data");
	assert_status(ANYPERF("pack", "-o", "run.data", SCENE_FLAGS), 3);
	assert_whole("run.data");
}

TEST(pipes_and_compression_work_on_both_sides)
{
	for (enum fake_form form = FAKE_FILE; form <= FAKE_PIPE; form++) {
		SCENE(.form = form);
		assert_status(ANYPERF("pack", "-o", "run.data", SCENE_FLAGS), 0);
		assert_shell(
			"pack() { $ANYPERF pack --symfs root --kallsyms kallsyms -o - \"$@\" | cmp - run.data; }; "
			"gzip -kf perf.data && pack perf.data.gz && pack - <perf.data && cat perf.data.gz | pack");
	}
	scene_remove_files();
	assert_shell("gzip -k run.data");
	assert_names(SCRIPT("run.data.gz"), SCENE_NAMES);
	assert_names(ANYPERF_PIPED("run.data", "script", "-F", "ip,sym,symoff"), SCENE_NAMES);
}

TEST(foreign_recordings_read_the_same_whatever_the_jobs)
{
	static const char *const machines[] = {"s390x", "ppc64", "armhf"};
	static const char *const names[] = {"dwarf.data.xz", "pipe.data", "zstd.data",
					    "pipe-sched.data"};

	for (size_t m = 0; m < COUNT_OF(machines); m++)
		for (size_t i = 0; i < COUNT_OF(names); i++)
			assert_status(
				shell(formatted(
					"with() { $ANYPERF \"$@\" --symfs \"$m/sysroot\" --kallsyms \"$m/kallsyms\" \"$m/%s\"; }; m='%s'; "
					"with pack --jobs 1 -o 1.data && with pack --jobs 5 -o 5.data && cmp 1.data 5.data && "
					"mkdir -p none && with script >expected && "
					"$ANYPERF script --symfs none 1.data | cmp - expected",
					names[i], fixture(machines[m]))),
				0);
}

TEST(packing_again_adds_what_is_new_and_loses_nothing)
{
	SCENE();

	struct run run = ANYPERF("pack", "-o", "1.data", "--symfs", "root");

	assert_contains(squeezed(OUTPUT(run)), "\nmissing [kernel.kallsyms]\n");
	assert_shell("rm -r root");
	run = ANYPERF("pack", "1.data", "-o", "2.data", "--kallsyms", "kallsyms");
	assert_lines(lines_with(OUTPUT(run), "(packed before)"), 3);
	assert_lacks(run.out, "missing");
	assert_shell("rm kallsyms && $ANYPERF pack 2.data -o 3.data && cmp 2.data 3.data");
	assert_whole("3.data");
}

TEST(info_lists_the_packed_files)
{
	scene_pack();
	assert_contains(OUTPUT(ANYPERF("info", "run.data")), "64-bit, packed\n");
	assert_contains(squeezed(OUTPUT(ANYPERF("info", "run.data"))),
			"\n19 bytes jit-map /tmp/perf-7.map\n");
	assert_contains(OUTPUT(ANYPERF("info", "--json", "run.data")),
			"{\"kind\":\"jit-map\",\"path\":\"/tmp/perf-7.map\",\"size\":19}");
	assert_lacks(OUTPUT(ANYPERF("info")), "acked");
}

TEST(two_files_of_one_path_stay_apart)
{
	struct fake *fake = PROBE();

	write_program("root/app", "old", AN_ID);
	write_program("root/.debug/.build-id/22/22222222222222222222222222222222222222/elf", "new",
		      ANOTHER_ID);
	MAP_PROGRAM(fake, .path = "/app", .build_id = AN_ID);
	FAKE_SAMPLE(fake, .pid = PID, .time = 1, .ip = MAPPED_TEXT);
	MAP_PROGRAM(fake, .time = 2, .path = "/app", .build_id = ANOTHER_ID);
	sample_user(fake, LIST(MAPPED_TEXT));
	assert_shell(
		"$ANYPERF pack --symfs root -o run.data && rm -r root && $ANYPERF unpack run.data tree");
	assert_names(SCRIPT("run.data"), "old+0x0 new+0x0");
	assert_names(SCRIPT("--symfs", "tree"), "old+0x0 new+0x0");
}

static void assert_nothing_is_packed(void)
{
	assert_status(ANYPERF("pack", "--sources", "--symfs", "root", "-o", "run.data"), 0);
	assert_text(manifest_of("run.data"), "anyperf-pack 1\n");
}

TEST(only_programs_that_ran_are_packed)
{
	write_text("root/etc/shadow", "root:secret:19000::::::\n");
	RECORD_ONE(.path = "/etc/shadow");
	assert_nothing_is_packed();
	TINY_ELF("root/core", .type = ET_CORE, .all = SYMBOLS(FUNCTION("secret", 0, 8)));
	RECORD_ONE(.path = "/core");
	assert_nothing_is_packed();
	write_program("root/app", "secret", AN_ID);
	RECORD_ONE(.path = "/app", .data = true);
	assert_nothing_is_packed();
	RECORD_ONE(.path = "/app", .build_id = ANOTHER_ID);
	assert_nothing_is_packed();
}

TEST(a_program_that_nothing_ties_to_the_recording_is_not_packed)
{
	write_program("app", "secret", AN_ID);
	RECORD_ONE(.path = scratch_path("app"));
	assert_status(ANYPERF("pack", "-o", "run.data"), 0);
	assert_text(manifest_of("run.data"), "anyperf-pack 1\n");
}

TEST(of_symbol_lists_only_the_entries_go_in)
{
	SCENE();
	assert_shell("echo root:secret | tee -a kallsyms >>root/tmp/perf-7.map");
	assert_status(ANYPERF("pack", "-o", "run.data", SCENE_FLAGS), 0);
	assert_status(RUN("grep", "-q", "secret", "run.data"), 1);
	assert_whole("run.data");
}

/* Samples every other byte of the code of "sample". */
static void record_sample_with(u64 fields)
{
	struct subject subject = subject_open(".", "/sample");
	struct fake *fake =
		FAKE(.word_size = sizeof(long), .arch = "", .big_endian = subject.file->big_endian);

	FAKE_EVENT(fake, .name = "cpu-clock", .sample_type = FAKE_USUAL_FIELDS | fields);
	FAKE_MMAP(fake, .pid = PID, .start = MAPPED_TEXT, .size = 0x100000, .path = "/sample");
	for (u64 i = 0; i < subject.text_size; i += 2) {
		u64 ip = MAPPED_TEXT + subject.bias + subject.text + i;

		FAKE_SAMPLE(fake, .pid = PID, .time = 1 + i, .ip = ip,
			    .chain = LIST(PERF_CONTEXT_USER, ip));
	}
	subject_close(&subject);
	fake_save(fake, "perf.data");
}

static void record_sample(void)
{
	record_sample_with(PERF_SAMPLE_CALLCHAIN);
}

#define LINES(...) OUTPUT(ANYPERF("script", "-F", "ip,sym,symoff,srcline", __VA_ARGS__))

/* `inlined` is a function that only the debug data knows. */
static void assert_debug_data_travels(const char *inlined)
{
	record_sample();

	const char *expected = LINES("--symfs=.");

	assert_contains(expected, inlined);
	assert_shell("$ANYPERF pack --symfs=. -o run.data && rm -f sample common *.dwo *.debug");
	assert_text(LINES("run.data"), expected);
	write_program("sample", "rebuilt", ANOTHER_ID);
	assert_text(LINES("run.data", "--symfs=."), expected);
	assert_shell("$ANYPERF pack run.data -o again.data && cmp run.data again.data");
}

static const char *const id_flags[] = {"-Wl,--build-id", "-Wl,--build-id=none"};

TEST(a_cxx_profile_outlives_its_program)
{
	write_cxx_sample();
	for (size_t i = 0; i < COUNT_OF(id_flags); i++) {
		assert_shell(formatted("g++ -O2 -g %s sample.cc -o sample", id_flags[i]));
		assert_debug_data_travels("area");
	}
}

static void build_with_debug_file(const char *flags)
{
	build_c_sample(formatted("gcc %s", flags));
	assert_shell(
		"objcopy --only-keep-debug sample sample.debug && objcopy --strip-all --add-gnu-debuglink=sample.debug sample");
}

TEST(linked_debug_files_travel)
{
	for (size_t i = 0; i < COUNT_OF(id_flags); i++) {
		build_with_debug_file(id_flags[i]);
		assert_debug_data_travels("inner");
	}
	assert_text(OUTPUT(ANYPERF("unpack", "run.data", "tree")),
		    "sample\nusr/lib/debug/sample.debug\n");
}

TEST(dwo_files_travel)
{
	for (int version = 4; version <= 5; version++) {
		build_c_sample(formatted("gcc -gsplit-dwarf -gdwarf-%d", version));
		assert_debug_data_travels("inner");
	}
}

TEST(dwo_files_travel_without_call_chains_too)
{
	build_c_sample("gcc -gsplit-dwarf");
	record_sample_with(0);
	assert_contains(OUTPUT(ANYPERF("pack", "--symfs=.", "-o", "run.data")), ".dwo\n");
}

TEST(dwz_files_travel)
{
	skip_without("dwz");
	build_c_sample("gcc");
	assert_shell("cp sample twin && dwz -r -m common sample twin");
	assert_debug_data_travels("inner");
}

TEST(debug_files_can_be_left_out_and_added_later)
{
	build_with_debug_file(id_flags[0]);
	record_sample();

	const char *expected = LINES("--symfs=.");

	assert_shell("$ANYPERF pack --symfs=. --no-debug -o 1.data");
	assert_lacks(manifest_of("1.data"), "debug");
	assert_shell("mv sample.debug full && objcopy --strip-debug full sample.debug && "
		     "$ANYPERF pack --symfs=. 1.data -o 2.data");
	assert_contains(LINES("2.data"), "main");
	assert_lacks(LINES("2.data"), "inner");
	assert_shell(
		"mv full sample.debug && $ANYPERF pack --symfs=. 2.data -o 3.data && rm sample*");
	assert_text(LINES("3.data"), expected);
	assert_lines(lines_with(OUTPUT(RUN("unzip", "-l", "3.data")), "debug/"), 1);
}

TEST(sources_go_in_only_on_request)
{
	build_c_sample("gcc");
	record_sample();
	assert_shell("$ANYPERF pack --symfs=. -o 1.data");
	assert_lacks(manifest_of("1.data"), "source");
	assert_shell(
		"$ANYPERF pack 1.data --sources -o 2.data && $ANYPERF unpack 2.data tree && "
		"cmp sample.c \"tree$PWD/sample.c\" && cmp include/sample.h \"tree$PWD/include/sample.h\"");
}

/* Each thread meets the samples in another order. */
TEST(a_source_of_two_binaries_is_judged_by_the_first_to_be_mapped)
{
	build_c_sample("gcc -gdwarf-4");
	copy_file("sample", "older");
	set_age("older", 100);

	struct subject subject = subject_open(".", "/sample");
	struct fake *fake =
		FAKE(.word_size = sizeof(long), .arch = "", .big_endian = subject.file->big_endian);
	u64 ip = MAPPED_TEXT + subject.bias + address_of_symbol("sample", "marker");

	subject_close(&subject);
	FAKE_EVENT(fake, .name = "cpu-clock");
	FAKE_MMAP(fake, .pid = 1, .time = 1, .start = MAPPED_TEXT, .size = 0x100000,
		  .path = "/older");
	FAKE_MMAP(fake, .pid = 2, .time = 2, .start = MAPPED_TEXT, .size = 0x100000,
		  .path = "/sample");
	FAKE_SAMPLE(fake, .pid = 2, .time = 3, .ip = ip);
	FAKE_SAMPLE(fake, .pid = 1, .time = 4, .ip = ip);
	fake_save(fake, "perf.data");
	assert_shell("$ANYPERF pack --symfs=. --sources -o run.data");
	assert_contains(lines_with(manifest_of("run.data"), "sample.c"), " given ");
}

TEST(what_is_no_source_file_stays_out)
{
	write_text("shadow", "root:secret\n");
	write_file("binary.c", "\0secret", 7);
	assert_shell("ln -s shadow link.c && mkfifo fifo.c");
	compile_c("sample",
		  "#line 1 \"shadow\"\nint a(void) { return 1; }\n"
		  "#line 1 \"link.c\"\nint b(void) { return 2; }\n"
		  "#line 1 \"binary.c\"\nint c(void) { return 3; }\n"
		  "#line 1 \"fifo.c\"\nint main(void) { return 4; }\n",
		  "-g");
	record_sample();
	assert_contains(LINES("--symfs=."), "shadow:1");
	assert_shell("$ANYPERF pack --symfs=. --sources -o run.data");
	assert_lacks(manifest_of("run.data"), "source");
}

TEST(a_real_profile_is_packed_without_flags)
{
	skip_if_emulated();
	skip_without("perf");
	write_text(
		"busy.cc",
		"namespace n { int spin() { for (volatile int i = 0; i < 50000000;) i = i + 1; return 0; } }\n"
		"int main() { return n::spin(); }\n");
	for (size_t i = 0; i < COUNT_OF(id_flags); i++) {
		assert_shell(formatted("g++ -g %s busy.cc -o busy", id_flags[i]));
		if (shell("perf record -N -e cpu-clock -F 999 --call-graph dwarf,2048 ./busy")
			    .status)
			test_skip("perf cannot record here");

		const char *expected = OUTPUT(ANYPERF("script"));

		assert_contains(expected, "n::spin");
		assert_shell("$ANYPERF pack -o run.data && g++ -O1 busy.cc -o busy");
		assert_text(OUTPUT(ANYPERF("script", "run.data")), expected);
	}
}
