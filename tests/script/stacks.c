/* Recorded call chains. */
#include "support/fake.h"
#include "support/run.h"

#define KERNEL 0xffffffff81000000

static struct fake *recording(u64 fields, u64 branch_type)
{
	struct fake *fake = FAKE();

	FAKE_EVENT(fake, .name = "cpu-clock", .branch_sample_type = branch_type,
		   .sample_type = FAKE_USUAL_FIELDS | PERF_SAMPLE_CALLCHAIN | fields);
	FAKE_MMAP(fake, .pid = 10, .time = 1, .start = 0x1000, .size = 0x1000, .path = "/no/sh");
	return fake;
}

static const char *frames(struct fake *fake, const char *flag)
{
	fake_save(fake, "perf.data");
	return OUTPUT(ANYPERF("script", "-F", "tid,ip,dso", flag, "-i", "perf.data"));
}

static void sample_system_call(struct fake *fake, u64 time)
{
	FAKE_SAMPLE(fake, .pid = 10, .time = time, .kernel = true, .ip = KERNEL,
		    .chain = LIST(PERF_CONTEXT_KERNEL, KERNEL, PERF_CONTEXT_USER, 0x1010, 0x1020));
}

TEST(marks_switch_between_kernel_and_user)
{
	struct fake *fake = recording(0, 0);

	sample_system_call(fake, 2);
	assert_text(frames(fake, "-f"), "     10 \n"
					"\tffffffff81000000 ([kernel.kallsyms])\n"
					"\t            1010 (/no/sh)\n"
					"\t            1020 (/no/sh)\n"
					"\n");
	assert_squeezed(frames(fake, "--max-stack=2"),
			"10\nffffffff81000000 ([kernel.kallsyms])\n1010 (/no/sh)\n");
	assert_squeezed(frames(fake, "-G"), "10 ffffffff81000000 ([kernel.kallsyms])\n");
}

TEST(inside_exec_the_user_frames_are_the_old_programs)
{
	struct fake *fake = recording(0, 0);

	FAKE_COMM(fake, .pid = 10, .time = 2, .name = "app", .exec = true);
	sample_system_call(fake, 3);
	FAKE_SAMPLE(fake, .pid = 10, .time = 4, .ip = 0x1030,
		    .chain = LIST(PERF_CONTEXT_USER, 0x1030));
	assert_contains(frames(fake, "-f"), "1020 (/no/sh)");
	assert_contains(frames(fake, "-f"), "1030 ([unknown])");
}

TEST(an_empty_chain_shows_the_sampled_address)
{
	struct fake *fake = recording(0, 0);

	FAKE_SAMPLE(fake, .pid = 10, .time = 2, .ip = 0x1030);
	assert_squeezed(frames(fake, "-f"), "10\n1030 (/no/sh)\n");
}

TEST(the_processors_call_stack_replaces_the_user_chain)
{
	struct fake *fake = recording(PERF_SAMPLE_BRANCH_STACK, PERF_SAMPLE_BRANCH_CALL_STACK);
	const struct fake_branch calls[] = {{0x1200, 0x1100}, {0x1300, 0x11f0}};

	FAKE_SAMPLE(fake, .pid = 10, .time = 2, .ip = 0x1104, .branches = calls, .branch_count = 2,
		    .chain = LIST(PERF_CONTEXT_USER, 0x1104, 0xbad));
	assert_squeezed(frames(fake, "-f"), "10\n1104 (/no/sh)\n1200 (/no/sh)\n1300 (/no/sh)\n");
}

static const char *folded_chain_of(size_t depth)
{
	struct fake *fake = recording(0, 0);
	u64 chain[1 + 127] = {PERF_CONTEXT_USER};

	for (size_t i = 1; i <= depth; i++)
		chain[i] = 0x1010;
	FAKE_SAMPLE(fake, .pid = 10, .time = 2, .ip = 0x1010, .chain = {chain, 1 + depth});
	fake_save(fake, "perf.data");
	return OUTPUT(ANYPERF("report", "-g", "folded"));
}

TEST(a_chain_as_long_as_the_kernels_limit_is_truncated)
{
	assert_contains(folded_chain_of(127), "[truncated]");
	assert_int_equal(count_occurrences(folded_chain_of(126), "[truncated]"), 0);
}

TEST(a_link_of_zero_is_no_frame_on_powerpc)
{
	struct fake *fake = FAKE(.big_endian = true, .arch = "ppc64");

	FAKE_EVENT(fake, .name = "cpu-clock",
		   .sample_type = FAKE_USUAL_FIELDS | PERF_SAMPLE_CALLCHAIN);
	FAKE_MMAP(fake, .pid = 10, .time = 1, .start = 0x1000, .size = 0x1000, .path = "/no/sh");
	FAKE_SAMPLE(fake, .pid = 10, .time = 2, .kernel = true, .ip = KERNEL,
		    .chain = LIST(PERF_CONTEXT_KERNEL, KERNEL, 0, KERNEL + 8, PERF_CONTEXT_USER,
				  0x1010, 0));
	assert_squeezed(frames(fake, "-f"),
			"10\nffffffff81000000 ([kernel.kallsyms])\n"
			"ffffffff81000008 ([kernel.kallsyms])\n1010 (/no/sh)\n");
}
