/* Sample N of ten has period N, is taken at N seconds on processor N % 4, in process N % 2. */
#include "support/fake.h"
#include "support/run.h"

static struct run filtered(const char *flag, const char *value)
{
	struct fake *fake = FAKE();

	FAKE_EVENT(fake, .name = "cpu-clock");
	FAKE_COMM(fake, .pid = 100, .name = "even");
	FAKE_COMM(fake, .pid = 101, .name = "odd one");
	FAKE_MMAP(fake, .pid = 101, .start = 0x1000, .size = 6, .path = "/no/lib.so");
	for (u32 n = 1; n <= 10; n++)
		FAKE_SAMPLE(fake, .pid = 100 + n % 2, .time = n * NS_PER_SECOND, .cpu = n % 4,
			    .period = n, .ip = 0x1000 + n);
	fake_save(fake, "perf.data");
	return ANYPERF("script", "-F", "period", flag, value, "-i", "perf.data");
}

#define assert_passes(flag, value, periods) \
	assert_squeezed(OUTPUT(filtered(flag, value)), periods "\n")

TEST(by_thread_processor_and_file)
{
	assert_passes("--comms", "none, even", "2\n4\n6\n8\n10");
	assert_passes("--pid", "7,101", "1\n3\n5\n7\n9");
	assert_passes("--tid", "7", "");
	assert_passes("--cpu", "0,2-3", "2\n3\n4\n6\n7\n8\n10");
	assert_passes("--dsos", "lib.so", "1\n3\n5");
	assert_passes("--dsos", "/no/lib.so", "1\n3\n5");
}

TEST(names_from_a_file_as_windows_saves_it)
{
	write_text("names", "\xef\xbb\xbfodd one\r\n\r\nnone\r\n");
	assert_passes("--comms", "file://names", "1\n3\n5\n7\n9");
	assert_contains(filtered("--comms", "file://absent").err, "cannot read absent");
}

TEST(by_time)
{
	assert_passes("--time", "2,3.999999999", "2\n3");
	assert_passes("--time", ",1.5 9.,", "1\n9\n10");
	assert_passes("--time", "50%/2", "6\n7\n8\n9\n10");
	assert_passes("--time", "0%-10%,90%-100%", "1\n10");
}

TEST(bad_values_are_wrong_usage)
{
	static const char *const cases[][2] = {
		{"--time", "3,2"},  {"--time", "1.0000000001"}, {"--time", "10%/11"},
		{"--time", "soon"}, {"--cpu", "2-1"},		{"--cpu", "1,"},
		{"--pid", "-3"},    {"--comms", ","},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct run run = filtered(cases[i][0], cases[i][1]);

		assert_status(run, 2);
		assert_contains(run.err, cases[i][0]);
	}
}
