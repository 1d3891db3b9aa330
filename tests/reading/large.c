/* Recordings of 5 GB, which a 32-bit build can neither map whole nor count in a size_t. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/cursor.h"
#include "support/fake.h"
#include "support/run.h"

enum { AUXTRACE = 71, AUXTRACE_TAIL = 32, RAW_SIZE = 65000 };
/* Places in the file's header, and in a sample of the usual fields. */
enum { DATA_SIZE_AT = 48, SECTION_SIZE = 16, TIME_AT = 32 };

#define FILE_SIZE UINT64_C(5000000000)
#define KERNEL_TEXT UINT64_C(0xffffffff81000000)

static struct fake *begin(u64 more_fields)
{
	struct fake *fake = FAKE();

	skip_without_mappings_past_4_gib();
	FAKE_EVENT(fake, .name = "cpu-clock", .sample_type = FAKE_USUAL_FIELDS | more_fields);
	write_text("kallsyms", "ffffffff81000000 T _text\nffffffff81000100 T far_away\n"
			       "ffffffff81001000 T _etext\n");
	FAKE_SAMPLE(fake, .pid = 7, .kernel = true, .ip = KERNEL_TEXT + 0x100,
		    .raw = {test_alloc(RAW_SIZE), RAW_SIZE});
	return fake;
}

static void write_at(int fd, const u8 *data, size_t size, u64 offset)
{
	REQUIRE(pwrite(fd, data, size, (off_t)offset) == (ssize_t)size);
}

/*
 * Saves the fake's records, which begin with a sample, `count` times and a second apart. Each time
 * they are followed by `gap` zeros. Zeros are left as holes.
 */
static void save_repeated(struct fake *fake, u64 count, u64 gap)
{
	struct blob records = fake->streams[0];
	u64 stride = records.size + gap;

	fake->streams[0] = fake_blob(fake);
	FAKE_MMAP(fake, .kernel = true, .start = KERNEL_TEXT, .size = 0x1000, .offset = KERNEL_TEXT,
		  .path = "[kernel.kallsyms]_text");

	struct blob file = fake_build(fake);
	size_t end = fake->data_offset + fake->streams[0].size, entry = end;
	int fd = open("perf.data", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	blob_patch(&file, DATA_SIZE_AT, fake->streams[0].size + count * stride, 8);
	for (unsigned bit = 0; bit < FAKE_FEATURE_BITS; bit++) {
		if (!fake->has_feature[bit])
			continue;
		blob_patch(&file, entry, load_u64(file.data + entry, false) + count * stride, 8);
		entry += SECTION_SIZE;
	}
	write_at(fd, file.data, end, 0);
	write_at(fd, file.data + end, file.size - end, end + count * stride);

	size_t filled = records.size;

	while (filled > TIME_AT + 8 && !records.data[filled - 1])
		filled--;
	for (u64 i = 0; i < count; i++) {
		blob_patch(&records, TIME_AT, (i + 1) * NS_PER_SECOND, 8);
		write_at(fd, records.data, filled, end + i * stride);
	}
	close(fd);
}

static void assert_all_samples(struct run run, u64 count)
{
	const char *at = squeezed(OUTPUT(run));

	assert_lines(at, count);
	for (u64 i = 1; i <= count; i++) {
		const char *line = formatted("%" PRIu64 ".000000: ffffffff81000100 far_away\n", i);

		REQUIRE(strncmp(at, line, strlen(line)) == 0);
		at += strlen(line);
	}
}

TEST(samples_and_sections_are_found_behind_5_gb_of_hardware_trace)
{
	struct fake *fake = begin(0);
	struct blob body = fake_blob(fake);

	blob_u64(&body, FILE_SIZE);
	blob_zeros(&body, AUXTRACE_TAIL);
	FAKE_RECORD(fake, .type = AUXTRACE, .body = body);
	save_repeated(fake, 2, FILE_SIZE);
	assert_all_samples(ANYPERF("script", "-F", "time,ip,sym", "--kallsyms", "kallsyms"), 2);
	assert_contains(OUTPUT(ANYPERF("info")), "fakehost");
}

TEST(five_gb_of_samples_are_read_and_packed)
{
	if (!getenv("LARGE_FILES"))
		test_skip("LARGE_FILES is not set");

	struct fake *fake = begin(PERF_SAMPLE_RAW);
	u64 count = FILE_SIZE / RAW_SIZE;

	save_repeated(fake, count, 0);
	assert_squeezed(OUTPUT(ANYPERF("report", "-qn", "-s", "sym", "--kallsyms", "kallsyms")),
			formatted("100.00%% %" PRIu64 " [k] far_away\n", count));
	assert_status(ANYPERF("pack", "--kallsyms", "kallsyms", "-o", "packed.data"), 0);
	assert_status(RUN("rm", "perf.data", "kallsyms"), 0);
	assert_all_samples(ANYPERF("script", "-F", "time,ip,sym", "-i", "packed.data"), count);
	assert_status(RUN("unzip", "-t", "packed.data"), 0);
}
