/* Real recordings of tests/fixtures/workload.c, whose call graph says what is right. */
#include <string.h>

#include "support/run.h"

static const char *folded(const char *target, const char *file)
{
	return OUTPUT(ANYPERF("report", "-i", fixture(formatted("%s/%s", target, file)), "--symfs",
			      fixture(formatted("%s/sysroot", target)), "--no-children", "-g",
			      "folded,0,callee,count", "--symbols", "heavy"));
}

/* Every stack of `heavy` begins so. The machines' libraries, and so the roots, are not at hand. */
static void assert_all_begin(const char *report, const char *frames)
{
	const char *stacks = lines_with(report, "heavy;");

	assert_true(count_lines(stacks) > 0);
	assert_lines(lines_with(stacks, frames), count_lines(stacks));
}

TEST(stack_copies_of_foreign_machines_unwind)
{
	static const char *const targets[] = {"ppc64", "s390x", "armhf"};

	for (size_t i = 0; i < COUNT_OF(targets); i++) {
		const char *report = folded(targets[i], "dwarf.data.xz");

		assert_all_begin(report,
				 "heavy;middle;outer;main;[unknown] in libc.so.6;[truncated]");
		assert_contains(report, " spin (inlined);heavy;");
	}
}

TEST(powerpc_chains_lose_their_stale_frame)
{
	assert_all_begin(folded("ppc64", "fp.data"), "heavy;middle;outer;main;");
}

/* Real kernels built these frames. Their vdso is not at hand, so no table or code can help. */
TEST(signal_frames_of_foreign_kernels_unwind)
{
	static const char *const targets[] = {"signals/arm64", "signals/s390x"};

	for (size_t i = 0; i < COUNT_OF(targets); i++) {
		struct run run =
			ANYPERF("report", "-i", fixture(formatted("%s/perf.data.xz", targets[i])),
				"--symfs", fixture(targets[i]), "--no-children", "-g",
				"folded,0,callee,count");

		assert_contains(OUTPUT(run),
				" spin;plain_handler;[unknown] in [vdso];interrupted;run;_start\n");
		assert_contains(run.out,
				" spin;info_handler;[unknown] in [vdso];interrupted;run;_start\n");
		assert_contains(run.err, "are whole (100.00%)");
	}
}
