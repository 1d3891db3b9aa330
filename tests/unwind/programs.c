/* Builds tests/fixtures/snapshot.c in many ways. Its call graph says what each stack must be. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/fake.h"
#include "support/run.h"

enum { REGISTERS = 9, PID = 7 };

#define WHOLE_GRAPH "leaf middle realigned with_alloca outer main"

struct snapshot {
	const char *compiler; /* with its flags */
	const char *argument;
	size_t stack_size; /* 0: all of it */
};

static void add_mapping(struct fake *fake, const char *line)
{
	char *at;
	u64 start = strtoull(line, &at, 16), end = strtoull(at + 1, &at, 16);
	u64 offset = strtoull(at + strlen(" r-xp"), &at, 16);
	const char *path = at + strcspn(at, "/[\n");

	FAKE_MMAP(fake, .pid = PID, .start = start, .size = end - start, .offset = offset,
		  .path = *path == '\n' ? "//anon"
					: formatted("%.*s", (int)strcspn(path, "\n"), path));
}

static void take(struct snapshot snapshot)
{
	bool narrow = strstr(snapshot.compiler, "-m32");

	skip_unless_x86_64();
	if (shell(formatted("echo 'int main(void) { return 0; }' | %s -xc - && ./a.out",
			    snapshot.compiler))
		    .status)
		test_skip(formatted("'%s' does not work here", snapshot.compiler));
	assert_status(
		shell(formatted("%s -o program '%s'", snapshot.compiler, fixture("snapshot.c"))),
		0);

	const char *line = OUTPUT(RUN("./program", snapshot.argument));
	struct bytes stack = read_file("stack");
	struct fake *fake = FAKE();
	u64 registers[REGISTERS] = {0};

	FAKE_EVENT(fake, .name = "cpu-clock", .user_regs = BIT(REGISTERS) - 1,
		   .sample_type =
			   FAKE_USUAL_FIELDS | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER);
	for (size_t i = 0; *line; i++, line = strchr(line, '\n') + 1) {
		if (i < REGISTERS)
			registers[i] = strtoull(line, NULL, 16);
		else
			add_mapping(fake, line);
	}
	if (snapshot.stack_size)
		stack.size = snapshot.stack_size;
	FAKE_SAMPLE(fake, .pid = PID, .time = 1, .ip = registers[REGISTERS - 1], .stack = stack,
		    .user_regs = {registers, REGISTERS}, .of_32_bit_code = narrow);
	fake_save(fake, "perf.data");
}

#define TAKE(...) take((struct snapshot){__VA_ARGS__})

/* The program's own functions and "-" for each other frame, up to main. The stack must be whole. */
static const char *whole_stack(const char *flag)
{
	struct run run = ANYPERF("script", "-F", "ip,sym,dso", "--symfs=/", flag);
	const char *names = "";

	assert_contains(run.err, "1 of 1 stacks are whole");
	for (char *line = strtok(squeezed(OUTPUT(run)), "\n"); line; line = strtok(NULL, "\n")) {
		const char *name = strchr(line, ' ') + 1;
		bool own = strstr(line, "/program)") || strstr(line, "(inlined)");

		names = formatted("%s%s%.*s", names, *names ? " " : "",
				  own ? (int)strcspn(name, " ") : 1, own ? name : "-");
		if (strstr(line, " main "))
			break;
	}
	return names;
}

#define BUILD_TEST(name, compiler)                                    \
	TEST(name)                                                    \
	{                                                             \
		TAKE(compiler);                                       \
		assert_text(whole_stack("--no-inline"), WHOLE_GRAPH); \
	}

BUILD_TEST(gcc_optimised, "gcc -O2")
BUILD_TEST(gcc_plain_and_static, "gcc -O0 -static")
BUILD_TEST(clang_with_lld, "clang -O2 -fuse-ld=lld")
BUILD_TEST(gold, "gcc -O2 -fuse-ld=gold -no-pie")
BUILD_TEST(mold, "gcc -O2 -fuse-ld=mold")
BUILD_TEST(no_index_of_the_table, "gcc -O2 -Wl,--no-eh-frame-hdr")
BUILD_TEST(only_debug_frame, "gcc -O2 -g -fno-asynchronous-unwind-tables")
BUILD_TEST(compressed_debug_frame, "gcc -O2 -g -gz -fno-asynchronous-unwind-tables")
BUILD_TEST(no_table_but_frame_pointers,
	   "gcc -O2 -fno-asynchronous-unwind-tables -fno-omit-frame-pointer")
BUILD_TEST(a_32_bit_process_under_a_64_bit_kernel, "gcc -O2 -m32")

TEST(a_programs_own_thread_start_is_no_root)
{
	TAKE("gcc -O2 -Douter=thread_start");
	assert_text(whole_stack("--no-inline"),
		    "leaf middle realigned with_alloca thread_start main");
}

TEST(through_a_signal_handler)
{
	TAKE("gcc -O2", "signal");
	assert_text(whole_stack("--no-inline"), "leaf middle handler - interrupted main");
}

TEST(through_generated_code)
{
	TAKE("gcc -O2", "generated");
	assert_text(whole_stack("--no-inline"), "leaf middle - - main");
}

TEST(inlined_functions_are_frames_by_default)
{
	TAKE("gcc -O2 -g");
	assert_text(whole_stack("-f"), "leaf inlined_step middle realigned with_alloca outer main");
	assert_contains(
		OUTPUT(ANYPERF("report", "--symfs=/", "-g", "folded,callee", "--no-children")),
		"leaf;inlined_step (inlined);middle;");
}

static unsigned long line_of(const char *code)
{
	return strtoul(OUTPUT(RUN("grep", "-nF", code, fixture("snapshot.c"))), NULL, 10);
}

TEST(each_frame_has_its_line)
{
	TAKE("gcc -O2 -g");

	const char *frames = OUTPUT(ANYPERF("script", "--symfs=/", "-F", "ip,sym,srcline"));
	const char *rows =
		OUTPUT(ANYPERF("report", "--symfs=/", "--sort", "srcline,srcfile", "-g", "none"));

	assert_contains(frames, formatted(" inlined_step\n  snapshot.c:%lu (inlined)\n",
					  line_of("return leaf(")));
	assert_contains(frames,
			formatted(" middle\n  snapshot.c:%lu\n", line_of("return inlined_step(")));
	assert_contains(squeezed(rows),
			formatted("100.00%% 100.00%% snapshot.c:%lu snapshot.c\n", line_of("ud2")));
	assert_contains(squeezed(rows),
			formatted("100.00%% 0.00%% snapshot.c:%lu ", line_of("return outer(")));
}

static void assert_truncated(const char *stack, const char *reason)
{
	struct run report = ANYPERF("report", "--symfs=/", "-g", "folded,callee", "--no-children");

	assert_contains(OUTPUT(report), formatted(" %s;[truncated]\n", stack));
	assert_contains(report.err, formatted("0 of 1 stacks are whole (0.00%%); 1: %s", reason));
	assert_lacks(OUTPUT(ANYPERF("script", "--symfs=/")), "truncated");
}

TEST(a_short_copy_ends_in_the_truncated_root)
{
	TAKE("gcc -O2", .stack_size = 640);
	assert_truncated("leaf;middle;realigned;with_alloca", "stack copy too small");
}

TEST(a_switch_of_stacks_in_go_ends_the_stack)
{
	TAKE("gcc -O2");
	assert_status(RUN("objcopy", "--redefine-sym", "outer=runtime.systemstack.abi0", "program"),
		      0);
	assert_truncated("leaf;middle;realigned;with_alloca;runtime.systemstack.abi0",
			 "callers on another stack");
}

TEST(a_missing_binary_ends_the_stack)
{
	TAKE("gcc -O2");
	REQUIRE(unlink("program") == 0);
	assert_truncated("[unknown] in program", "binary missing");
}

TEST(a_spoilt_stack_invents_no_function)
{
	TAKE("gcc -O2");

	struct bytes whole = read_file("perf.data"), stack = read_file("stack");
	const u8 *found = memmem(whole.data, whole.size, stack.data, stack.size);
	u8 *bytes = test_alloc(whole.size);
	struct random random = {4};

	REQUIRE(found);
	memcpy(bytes, whole.data, whole.size);
	for (size_t i = 0; i < stack.size; i++)
		bytes[(size_t)(found - whole.data) + i] = (u8)random_next(&random);
	write_file("perf.data", bytes, whole.size);
	assert_truncated("leaf", "no unwind table");
}
