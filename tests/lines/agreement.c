/*
 * Holds inlined functions and lines against llvm-symbolizer's. LINES_BINARIES may name more
 * programs, as absolute paths with colons between them.
 */
#include <stdio.h>

#include "binary/demangle.h"
#include "lines/subject.h"

enum { ADDRESS_COUNT = 10000, SHOWN_LIMIT = 5 };

struct tally {
	size_t asked, with_line, inlined, differing;
};

static char *take_line(char **text)
{
	char *line = strsep(text, "\n");

	REQUIRE(line);
	return line;
}

/* LLVM puts a relative working directory in front of itself, and names the file of a symbol. */
static bool is_same_place(const struct source_frame *frame, char *place)
{
	*strrchr(place, ':') = '\0'; /* the column */

	char *colon = strrchr(place, ':');
	struct bytes file = {(const u8 *)place, (size_t)(colon - place)};

	if (frame->line != strtoul(colon + 1, NULL, 10))
		return false;
	if (!frame->line || !frame->file)
		return !frame->line || *place == '?';
	return *frame->file->raw == '/' ? bytes_equal(file, name_bytes(frame->file))
					: bytes_end_with(file, frame->file->raw);
}

static bool is_same_function(const struct source_frame *frame, const char *symbol)
{
	struct text name = {0};

	text_demangled(&name, bytes_of(symbol));

	bool same = !frame->outer || strcmp(text_string(&name), frame->function->name->raw) == 0;

	text_free(&name);
	return same;
}

/* Takes the lines for one address: "FUNCTION at PLACE" for each frame, and an empty one. */
static bool is_same_chain(const struct source_frame *frame, char **answers)
{
	static const struct source_frame unknown;
	bool same = true;

	frame = frame ? frame : &unknown;
	for (char *function; *(function = take_line(answers));
	     frame = frame ? frame->outer : NULL) {
		static const char between[] = " at ", before_outer[] = " (inlined by) ";
		char *end = strstr(function, between);

		REQUIRE(end);
		*end = '\0';
		if (bytes_start_with(bytes_of(function), before_outer))
			function += strlen(before_outer);
		same = same && frame && is_same_function(frame, function) &&
		       is_same_place(frame, end + strlen(between));
	}
	return same && !frame;
}

/* Leaving out the lines must not change the functions. */
static void check_without_lines(const struct source_frame *bare, const struct source_frame *full)
{
	REQUIRE(!bare == !(full && full->outer));
	for (; bare; bare = bare->outer, full = full->outer)
		REQUIRE(bare->function == full->function && !bare->file && !bare->line);
}

/* All of a small program's addresses. */
static u64 *choose_addresses(const struct subject *subject, size_t count)
{
	u64 *addresses = test_alloc(count * sizeof(*addresses));
	struct random random = {1};
	FILE *list = fopen("addresses", "w");

	REQUIRE(list);
	for (size_t i = 0; i < count; i++) {
		addresses[i] =
			subject->text +
			(count < ADDRESS_COUNT ? i : random_below(&random, subject->text_size));
		(void)fprintf(list, "%#" PRIx64 "\n", addresses[i]);
	}
	REQUIRE(fclose(list) == 0);
	return addresses;
}

/* LLVM reads `reference`, which has the same code as the program at `path`. */
static struct tally compare(const char *path, const char *reference)
{
	skip_without("llvm-symbolizer");

	struct subject subject = subject_open("/", path);
	struct tally tally = {MIN(subject.text_size, ADDRESS_COUNT)};
	const u64 *addresses = choose_addresses(&subject, tally.asked);
	char *answers = formatted(
		"%s", OUTPUT(run_command((struct command){
			      STRINGS("llvm-symbolizer", "-p", "--no-demangle", "--obj", reference),
			      .input = "addresses"})));

	for (size_t i = 0; i < tally.asked; i++) {
		u64 offset = addresses[i] + subject.bias;
		const struct source_frame *frame = binary_source_at(subject.binary, offset, true);

		check_without_lines(binary_source_at(subject.binary, offset, false), frame);
		tally.with_line += frame && frame->line;
		tally.inlined += frame && frame->outer;
		if (!is_same_chain(frame, &answers) && tally.differing++ < SHOWN_LIMIT)
			print_message("%s differs at %#" PRIx64 ":\n%s", path, addresses[i],
				      frames_text(frame));
	}
	subject_close(&subject);
	return tally;
}

static void assert_agrees(const char *path, const char *reference)
{
	struct tally tally = compare(path, reference);

	assert_int_equal(tally.differing, 0);
	REQUIRE(tally.inlined);
}

static void build_and_compare(const char *command)
{
	print_message("%s\n", command);
	assert_status(shell(command), 0);
	assert_agrees(scratch_path("sample"), "sample");
}

static void compare_c_builds(const char *compiler, const char *const *variants)
{
	skip_without(compiler);
	for (; *variants; variants++) {
		print_message("%s %s\n", compiler, *variants);
		build_c_sample(formatted("%s %s", compiler, *variants));
		assert_agrees(scratch_path("sample"), "sample");
	}
}

TEST(c_from_gcc)
{
	compare_c_builds("gcc", STRINGS("-gdwarf-2", "-gdwarf-3", "-gdwarf-4", "-gdwarf-5", "-flto",
					"-gdwarf-4 -flto", "-gdwarf64", "-gz", "-no-pie",
					"-gdwarf-4 -gsplit-dwarf", "-fdebug-types-section"));
}

TEST(c_without_optimization)
{
	write_c_sample();
	build_and_compare("gcc -g sample.c sample2.c -o sample");
}

TEST(c_from_clang)
{
	compare_c_builds("clang",
			 STRINGS("-gdwarf-2", "-gdwarf-4", "-gdwarf-5", "-gline-tables-only",
				 "-ffunction-sections", "-gdwarf-4 -gsplit-dwarf", "-gsplit-dwarf",
				 "-gsplit-dwarf -ffunction-sections"));
}

TEST(c_from_clang_and_lld)
{
	skip_without("ld.lld");
	compare_c_builds("clang",
			 STRINGS("-fuse-ld=lld -flto", "-fuse-ld=lld -flto=thin -gdwarf-4"));
}

TEST(cxx_from_gcc)
{
	write_cxx_sample();
	build_and_compare("g++ -O2 -g sample.cc -o sample");
}

TEST(cxx_from_clang)
{
	skip_without("clang++");
	write_cxx_sample();
	build_and_compare("clang++ -O2 -g sample.cc -o sample");
}

TEST(rust)
{
	/* That of rustup cannot work without the user's home. */
	const char *rustc = RUN("rustc", "--version").status ? "/usr/bin/rustc" : "rustc";

	skip_without(rustc);
	write_rust_sample();
	build_and_compare(formatted("%s -O -g sample.rs", rustc));
}

TEST(go)
{
	skip_without("go");
	write_go_sample();
	build_and_compare("go build sample.go");
}

TEST(other_byte_orders_and_word_sizes)
{
	for (const char *const *target = STRINGS("ppc64", "s390x", "armhf"); *target; target++) {
		const char *path =
			fixture(formatted("%s/sysroot/opt/workload/nofp/workload", *target));

		assert_agrees(path, path);
	}
}

TEST(modules_of_other_architectures)
{
	skip_without("clang");
	skip_without("ld.lld");
	for (const char *const *target =
		     STRINGS("x86_64", "i686", "aarch64", "armv7", "mips", "mipsel", "powerpc",
			     "powerpc64", "powerpc64le", "riscv64");
	     *target; target++) {
		for (int version = 4; version <= 5; version++) {
			print_message("%s, DWARF %d\n", *target, version);
			build_module(formatted("clang --target=%s-linux-gnu -gdwarf-%d", *target,
					       version),
				     "ld.lld");
			assert_agrees(scratch_path("sample.ko"), "sample.ko");
		}
	}
}

TEST(given_binaries)
{
	const char *given = getenv("LINES_BINARIES");
	size_t differing = 0;

	if (!given)
		test_skip("LINES_BINARIES is not set");
	for (char *list = formatted("%s", given), *path; (path = strsep(&list, ":"));) {
		struct tally tally = compare(path, path);

		print_message("%s: %zu of %zu agree; %zu have a line, %zu are inlined\n", path,
			      tally.asked - tally.differing, tally.asked, tally.with_line,
			      tally.inlined);
		differing += tally.differing;
	}
	assert_int_equal(differing, 0);
}
