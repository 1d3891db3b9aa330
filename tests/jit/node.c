/* Real profiles of node. */
#include "support/run.h"

static const char program[] =
	"function fib(n) {\n"
	"  return n < 2 ? n : fib(n - 1) + fib(n - 2);\n"
	"}\n"
	"for (let round = 0; round < 20; round++) {\n"
	"  new Function('n', 'let s = ' + round + '; while (n--) s = s + n | 0; return s')(3e6);\n"
	"  fib(28);\n"
	"  gc();\n"
	"}\n"
	"require('fs').writeFileSync('pid', String(process.pid));\n";

static void record_pack_and_remove(const char *perf_flags, const char *node_flags)
{
	skip_if_emulated();
	if (!have_program("node") || !have_program("perf"))
		test_skip("node or perf is not installed");
	if (shell("perf record -N -e cpu-clock:u -o trial.data true").status)
		test_skip("perf may not record here");
	write_text("work.js", program);
	OUTPUT(shell(formatted(
		"perf record -N -e cpu-clock:u -F 500 -k mono %s node --expose-gc %s work.js",
		perf_flags, node_flags)));

	struct run before = ANYPERF("script"), packing = ANYPERF("pack", "-o", "packed");

	OUTPUT(shell("rm -f /tmp/perf-$(cat pid).map; echo rewritten >jit-$(cat pid).dump"));
	OUTPUT(packing);
	assert_contains(OUTPUT(before), "fib ");
	assert_lacks(OUTPUT(ANYPERF("script")), "fib ");
	assert_text(OUTPUT(ANYPERF("script", "-i", "packed")), before.out);
}

TEST(a_packed_profile_needs_no_map)
{
	record_pack_and_remove("-g", "--perf-basic-prof");
}

TEST(a_packed_profile_needs_no_dump)
{
	record_pack_and_remove("-g", "--perf-prof");
}

TEST(stack_copies_are_unwound_through_generated_code)
{
	record_pack_and_remove("--call-graph dwarf", "--perf-prof --perf-prof-unwinding-info");
	assert_contains(OUTPUT(ANYPERF("script", "-i", "packed")), "node::Start");
}
