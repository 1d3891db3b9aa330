/*
 * Short of memory, threads or disk, a command gives its usual result, or else fails, says why and
 * leaves every file as it was.
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "damage/uses.h"
#include "jit/made_dump.h"
#include "lines/subject.h"
#include "support/mutate.h"

enum { USUAL_ROUNDS = 8, ONCE = 1, FOR_GOOD = 1 << 30 };

/* A use, and what it gives when nothing is scarce. */
struct trial {
	const struct use *use;
	const char *flags;
	struct run usual;
	const char *usual_results, *earlier_results;
	unsigned runs, failures, faults;
};

static void lay_out_earlier_results(void)
{
	clear_results();
	write_text(RESULT_FOLDER "/other", "earlier");
}

static struct run run_over_earlier_results(const struct use *use, struct command command)
{
	lay_out_earlier_results();
	if (use->traits & WRITES)
		write_text(RESULT, "earlier");
	return run_command(command);
}

static struct trial trial_begin(const struct use *use, const char *flags)
{
	struct trial trial = {use, flags};

	run_over_earlier_results(use, (struct command){STRINGS("true")});
	trial.earlier_results = results();
	trial.usual = run_over_earlier_results(use, use_command(use, flags));
	trial.usual_results = results();
	return trial;
}

static bool has_all_lines(const char *text, const char *lines)
{
	for (size_t length; *lines; lines += length) {
		length = strcspn(lines, "\n") + 1;
		if (!memmem(text, strlen(text), lines, length))
			return false;
	}
	return true;
}

static bool has_any(const char *text, const char *const *parts)
{
	while (*parts && !strstr(text, *parts))
		parts++;
	return *parts;
}

static bool has_failed(struct run run)
{
	/* The loader ends the process for some wants of a library that is loaded on use. */
	return run.status == 1 || run.status == 127;
}

static const char *fault_of(const struct trial *trial, struct run run, const char *const *causes)
{
	const char *files = results();

	if (has_failed(run) && has_any(run.err, causes)) {
		/* A folder grows by whole files. An unprintable summary comes too late. */
		if (strcmp(files, trial->earlier_results) == 0 ||
		    strcmp(files, trial->usual_results) == 0 ||
		    (trial->use->traits & UNPACKS && has_all_lines(trial->usual_results, files) &&
		     has_all_lines(files, trial->earlier_results)))
			return NULL;
		return "it spoilt a file";
	}
	if (run.status != trial->usual.status)
		return run.status == 1 ? "it names the wrong cause" : "its status is wrong";
	if (strcmp(run.err, trial->usual.err) != 0)
		return "its notes differ";
	if (run.out_size != trial->usual.out_size ||
	    memcmp(run.out, trial->usual.out, run.out_size) != 0)
		return "its output differs";
	return strcmp(files, trial->usual_results) != 0 ? "its files differ" : NULL;
}

/* A failure must name one of `causes`. */
static void try(struct trial *trial, struct command command, const char *what,
		const char *const *causes)
{
	struct arena older = test_memory_begin();
	struct run run = run_over_earlier_results(trial->use, command);
	const char *fault = fault_of(trial, run, causes);

	trial->runs++;
	trial->failures += run.status != trial->usual.status;
	if (fault) {
		print_error("%s anyperf %s %s: status %d, %s\n%.1500s\n", what, trial->use->words,
			    trial->use->traits & NAMES ? trial->flags : "", run.status, fault,
			    run.err);
		trial->faults++;
	}
	test_memory_end(older);
}

/* Sweeps each use that can read INPUT. Returns how many runs failed, as they should. */
static unsigned sweep_uses(const char *flags, void (*sweep)(struct trial *))
{
	unsigned runs = 0, failures = 0, faults = 0;

	EACH_USE(use) {
		struct trial trial = trial_begin(use, flags);

		if (trial.usual.status == 0 || trial.usual.status == 3)
			sweep(&trial);
		runs += trial.runs;
		failures += trial.failures;
		faults += trial.faults;
	}
	print_message("%u runs, of which %u gave an error\n", runs, failures);
	assert_int_equal(faults, 0);
	REQUIRE(runs);
	return failures;
}

static const char *take_input(const char *name, bool packed, unsigned jobs)
{
	const char *path = fixture(name), *flags = flags_for(path);
	struct bytes input = packed ? packed_form(read_unwrapped(path), flags) : read_file(path);

	REQUIRE(input.size);
	write_file(INPUT, input.data, input.size);
	return formatted("%s --jobs %u", packed ? "" : flags, jobs);
}

static struct command with_failing(const struct trial *trial, const char *one, const char *other)
{
	struct command command = use_command(trial->use, trial->flags);
	/* What leaks on the way to an error is lost at the exit anyway. */
	const char *const *variables = STRINGS(
		formatted("LD_PRELOAD=%s", build_path("tests/damage/libfailing.so")),
		"ASAN_OPTIONS=exitcode=99:verify_asan_link_order=0:detect_leaks=0", one, other);

	command.environment =
		memcpy(test_alloc(5 * sizeof(*variables)), variables, 5 * sizeof(*variables));
	return command;
}

/* In our words, and those of libc, its loader and libarchive. */
#define MEMORY_CAUSES STRINGS("ut of memory", "annot allocate memory", "No memory")

/* One call in each of `rounds` equal spans fails: every call, given enough rounds. */
static void fail_allocations(struct trial *trial)
{
	struct random random = {1};

	run_over_earlier_results(trial->use, with_failing(trial, "CALLS_FILE=calls", NULL));

	u64 calls = strtoull(read_text("calls"), NULL, 10);
	u64 rounds = MIN(mutation_rounds(USUAL_ROUNDS), calls);

	for (u64 round = 0; round < rounds; round++) {
		u64 first = round * calls / rounds, end = (round + 1) * calls / rounds;
		const char *from = formatted("FAIL_FROM=%" PRIu64,
					     first + 1 + random_below(&random, end - first));

		for (int count = ONCE; count;
		     count = count == ONCE && round % 4 == 0 ? FOR_GOOD : 0) {
			const char *how_many = formatted("FAIL_COUNT=%d", count);

			try(trial, with_failing(trial, from, how_many),
			    formatted("%s %s", from, how_many), MEMORY_CAUSES);
		}
	}
}

TEST(allocations_with_stack_copies_and_a_sysroot)
{
	REQUIRE(sweep_uses(take_input("s390x/dwarf.data.xz", false, 1), fail_allocations));
}

TEST(allocations_with_a_packed_file)
{
	REQUIRE(sweep_uses(take_input("ppc64/fp.data", true, 1), fail_allocations));
}

TEST(allocations_with_compressed_records_on_threads)
{
	if (IS_SANITIZED)
		test_skip("a sanitizer cannot start a thread without memory");
	REQUIRE(sweep_uses(take_input("armhf/zstd.data", false, 3), fail_allocations));
}

TEST(allocations_with_tracepoints_in_a_pipe)
{
	REQUIRE(sweep_uses(take_input("ppc64/pipe-sched.data", false, 1), fail_allocations));
}

TEST(allocations_with_a_trace)
{
	REQUIRE(sweep_uses(take_input("armhf/trace-v7.dat.xz", false, 1), fail_allocations));
}

TEST(allocations_with_counts)
{
	REQUIRE(sweep_uses(take_input("s390x/stat.data", false, 1), fail_allocations));
}

TEST(allocations_with_a_tarball)
{
	take_input("armhf/dwarf.data.xz", false, 1);
	assert_status(RUN("tar", "-czf", "files.tar.gz", "-C", "machine", "sysroot"), 0);
	REQUIRE(sweep_uses("--symbols ./files.tar.gz --jobs 1", fail_allocations));
}

TEST(allocations_with_a_cut_file)
{
	const char *flags = take_input("armhf/flat.data", false, 1);

	REQUIRE(truncate(INPUT, 9000) == 0);
	REQUIRE(sweep_uses(flags, fail_allocations));
}

/* The program's names are C++, Rust and D. The second process has a map instead of a dump. */
static void add_generated_code_and_mangled_names(struct fake *fake)
{
	struct blob dump = DUMP();

	dump_lines(&dump, CODE, "app.js", LIST(CODE, 3, CODE + 8, 4));
	dump_load(&dump, 100, CODE, 0x10, "dumped");
	dump_move(&dump, 300, 100, CODE, CODE + 0x100, 0x10);
	dump_load(&dump, 400, CODE, 0x10, "_ZN3jit8replacedEv");
	dump_save(&dump, GIVEN_DUMP);
	use_monotonic_clock(fake);
	ANNOUNCE(fake, .time = 1);
	sample_at(fake, PID, LIST(200, CODE + 8, 500, CODE, 600, CODE + 0x100));

	write_text("root/tmp/perf-8.map", "10000 10 listed\n10010 10 one\n10010 10 other\n");
	FAKE_MMAP(fake, .pid = 8, .start = CODE, .size = CODE_AREA, .path = "//anon");
	sample_at(fake, 8, LIST(700, CODE, 800, CODE + 0x10));

	TINY_ELF("root/app", .all = SYMBOLS(FUNCTION("_ZN6shapes3Box4areaIiEEiT_", 0, 8),
					    FUNCTION("_RNvCs1_5crate4main", 8, 8),
					    FUNCTION("_D4math6squareFiZi", 16, 8)));
	MAP_PROGRAM(fake, .path = "/app");
	sample_user(fake, LIST(MAPPED_TEXT, MAPPED_TEXT + 8, MAPPED_TEXT + 16));
}

static void add_compressed_module(struct fake *fake)
{
	const u64 module = 0xffffffffc0001000;

	build_module("gcc -gz", "ld --compress-debug-sections=zlib");
	assert_status(shell("xz -c sample.ko >root/sample.ko.xz"), 0);
	map_module(fake, "/sample.ko.xz", module, 0x10000);
	sample_kernel(fake, LIST(module + address_of_symbol("sample.ko", "marker")));
}

TEST(allocations_with_generated_code_mangled_names_and_a_module)
{
	struct fake *fake = PROBE();

	skip_unless_x86_64();
	add_generated_code_and_mangled_names(fake);
	add_compressed_module(fake);
	copy_file("perf.data", INPUT);

	const char *names = OUTPUT(ANYPERF("script", "-F", "ip,sym,srcline", "--symfs=root"));

	for (const char *const *part = STRINGS("dumped", "app.js:4", "listed", "Box::area<int>",
					       "crate::main", "math.square", "sample.c:4");
	     *part; part++)
		assert_contains(names, *part);
	REQUIRE(sweep_uses("--symfs root --jobs 1", fail_allocations));
}

static void fail_threads(struct trial *trial)
{
	try(trial, with_failing(trial, "FAIL_THREADS=1", NULL), "FAIL_THREADS=1",
	    (const char *const[]){NULL});
}

TEST(without_threads_the_result_is_the_same)
{
	sweep_uses(take_input("s390x/dwarf.data.xz", true, 4), fail_threads);
}

static void limit_memory(struct trial *trial)
{
	struct command command = use_command(trial->use, trial->flags);

	for (command.memory = MIB(4); command.memory < MIB(512);
	     command.memory += command.memory / (command.memory < MIB(16) ? 8 : 2)) {
		/* Below this, the loader refuses to start the program. */
		if (run_command((struct command){STRINGS(anyperf_path(), "version"),
						 .memory = command.memory - KIB(64)})
			    .status == 0)
			try(trial, command,
			    formatted("ulimit -v %" PRIu64 ";", command.memory / 1024),
			    MEMORY_CAUSES);
	}
}

TEST(a_limit_on_address_space)
{
	if (IS_SANITIZED)
		test_skip("a sanitizer needs all the address space");
	REQUIRE(sweep_uses(take_input("s390x/dwarf.data.xz", true, 4), limit_memory));
}

/* Standard error is a file too, so the least limit leaves room for it. */
static void limit_files(struct trial *trial)
{
	struct command command = use_command(trial->use, trial->flags);

	for (command.file_size = KIB(2); command.file_size < MIB(2);
	     command.file_size = 2 * command.file_size + 1)
		try(trial, command, formatted("files of %" PRIu64 " bytes;", command.file_size),
		    STRINGS("File too large"));
}

TEST(a_limit_on_file_size)
{
	REQUIRE(sweep_uses(take_input("s390x/dwarf.data.xz", true, 2), limit_files));
}

TEST(a_limit_on_the_size_of_the_temporary_copy)
{
	REQUIRE(sweep_uses(take_input("armhf/dwarf.data.xz", false, 2), limit_files));
}

static void fill_the_disk(struct trial *trial)
{
	struct command command = use_command(trial->use, trial->flags);

	command.output = "/dev/full";
	try(trial, command, ">/dev/full", STRINGS("No space left"));
	assert_int_equal(trial->failures, trial->usual.out_size > 0);
	if (!(trial->use->traits & WRITES) || !read_file(RESULT).size)
		return;
	for (const char *const *path = STRINGS("/dev/full", "-"); *path; path++) {
		struct command other =
			use_command(trial->use, formatted("%s -o %s", trial->flags, *path));

		other.output = command.output;

		struct run run = run_command(other);

		bool needs_a_file = strstr(trial->use->words, "sqlite");

		assert_status(run, needs_a_file ? 2 : 1);
		assert_contains(run.err, needs_a_file ? "regular file" : "No space left");
	}
}

TEST(a_full_disk)
{
	REQUIRE(sweep_uses(take_input("s390x/dwarf.data.xz", true, 2), fill_the_disk));
	REQUIRE(sweep_uses(take_input("s390x/stat.data", false, 2), fill_the_disk));
}
