/* Made-up recordings. The result must hold what the other kind of machine would have written. */
#include <sys/stat.h>

#include "base/cursor.h"
#include "base/put.h"
#include "support/fake.h"
#include "support/run.h"

enum { RECORD_DEFERRED = 22, DEFER_CALLCHAIN = 38, INHERIT = 1 };

#define CONTEXT_DEFERRED ((u64)-640)

static struct bytes converted(struct fake *fake, const char *option)
{
	fake_save(fake, "in.data");
	assert_status(ANYPERF("convert", "in.data", "-o", "out.data", option), 0);
	return read_file("out.data");
}

/* Reads the header as one of this machine's, which it must be. */
static void assert_records(struct bytes file, struct fake *expected)
{
	u64 header[7];

	memcpy(header, file.data, sizeof(header));
	assert_int_equal(header[1], 104);
	assert_int_equal(header[2], 128 + 16);
	assert_int_equal(header[6], expected->streams[0].size);
	assert_memory_equal(file.data + header[5], expected->streams[0].data, header[6]);
}

static struct perf_event_attr first_attr(struct bytes file)
{
	struct perf_event_attr attr = {0};

	memcpy(&attr, file.data + load_u64(file.data + 24, HOST_BIG_ENDIAN),
	       MIN(sizeof(attr), 128));
	return attr;
}

static struct fake *native(void)
{
	return FAKE(.big_endian = HOST_BIG_ENDIAN);
}

static struct fake *with_every_field(struct fake *fake)
{
	static const struct fake_branch branches[] = {{0x10, 0x20, true, false, false, true, 0x123},
						      {0x30, 0x40, false, true, true, false, 7}};

	FAKE_EVENT(fake, .name = "cycles", .sample_type = PERF_SAMPLE_WEIGHT_STRUCT - 1,
		   .read_format = PERF_FORMAT_ID | PERF_FORMAT_TOTAL_TIME_ENABLED,
		   .branch_sample_type = PERF_SAMPLE_BRANCH_HW_INDEX, .user_regs = 5,
		   .intr_regs = 2, .flags = BIT(0) | BIT(5) | BIT(23), .max_stack = 300);
	FAKE_COMM(fake, .pid = 7, .tid = 8, .time = 1, .cpu = 3, .name = "app");
	FAKE_FORK(fake, .pid = 7, .tid = 9, .time = 2, .parent_pid = 7, .parent_tid = 8);
	FAKE_MMAP(fake, .pid = 7, .time = 3, .start = 0x1000, .size = 0x2000, .path = "/a",
		  .major = 1, .minor = 2, .inode = 3, .generation = 4);
	FAKE_MMAP(fake, .pid = 7, .time = 4, .start = 0x4000, .size = 0x2000, .path = "/b",
		  .build_id = "0102030405060708090a0b0c0d0e0f1011121314");
	FAKE_MMAP(fake, .pid = 7, .time = 5, .old = true, .start = 0x8000, .size = 9, .path = "/c");
	FAKE_SAMPLE(fake, .pid = 7, .tid = 8, .time = 6, .cpu = 3, .ip = 0x1234, .addr = 0x99,
		    .counts = LIST(500), .chain = LIST(PERF_CONTEXT_USER, 0x1234, 0x4321),
		    .raw = bytes_of("payload"), .branches = branches, .branch_count = 2,
		    .user_regs = LIST(1, 2), .intr_regs = LIST(3),
		    .stack = bytes_of("sixteen letters."), .aux = bytes_of("hardware"), .weight = 4,
		    .data_src = 5, .transaction = 6, .phys_addr = 7, .cgroup = 8,
		    .data_page_size = 9, .code_page_size = 10);
	fake_lost(fake, 7, 12);
	return fake;
}

TEST(every_form_and_byte_order_gives_the_native_records)
{
	for (unsigned bits = 0; bits < 16; bits++) {
		struct fake *fake = FAKE(.big_endian = bits & 1, .word_size = bits & 2 ? 4 : 8,
					 .form = bits & 4 ? FAKE_PIPE : FAKE_FILE, .zstd = bits & 8,
					 .attr_size = 144);
		struct bytes file = converted(with_every_field(fake), NULL);
		struct perf_event_attr attr = first_attr(file);

		assert_records(file, with_every_field(FAKE(.big_endian = HOST_BIG_ENDIAN,
							   .word_size = fake->layout.word_size)));
		assert_true(attr.disabled && attr.exclude_kernel && attr.mmap2 &&
			    attr.sample_id_all);
		assert_false(attr.inherit || attr.exclude_user);
		assert_int_equal(attr.size, 128);
		assert_int_equal(attr.sample_max_stack, 300);
	}
}

TEST(deferred_chains_join_their_samples)
{
	const u64 fields = FAKE_USUAL_FIELDS | PERF_SAMPLE_CALLCHAIN;
	struct fake *fake = FAKE(.big_endian = true), *expected = native();
	struct blob body = fake_blob(fake);

	FAKE_EVENT(fake, .sample_type = fields, .flags = BIT(DEFER_CALLCHAIN));
	FAKE_EVENT(expected, .sample_type = fields);
	FAKE_SAMPLE(fake, .pid = 7, .time = 1, .kernel = true,
		    .chain = LIST(PERF_CONTEXT_KERNEL, 0x900, CONTEXT_DEFERRED, 77));
	FAKE_SAMPLE(fake, .pid = 8, .time = 2, .kernel = true,
		    .chain = LIST(PERF_CONTEXT_KERNEL, 0x901, CONTEXT_DEFERRED, 78));
	blob_u64(&body, 77);
	blob_u64(&body, 2);
	blob_u64(&body, 0x10);
	blob_u64(&body, 0x20);
	FAKE_RECORD(fake, .pid = 7, .time = 3, .type = RECORD_DEFERRED, .body = body);
	FAKE_SAMPLE(expected, .pid = 7, .time = 1, .kernel = true,
		    .chain = LIST(PERF_CONTEXT_KERNEL, 0x900, PERF_CONTEXT_USER, 0x10, 0x20));
	FAKE_SAMPLE(expected, .pid = 8, .time = 2, .kernel = true,
		    .chain = LIST(PERF_CONTEXT_KERNEL, 0x901));
	assert_records(converted(fake, NULL), expected);
}

TEST(counters_of_threads_become_their_sum)
{
	struct fake_event event = {.sample_type = FAKE_USUAL_FIELDS | PERF_SAMPLE_READ,
				   .read_format = PERF_FORMAT_ID,
				   .flags = BIT(INHERIT)};
	static const u64 readings[] = {100, 30, 150, 35}, sums[] = {100, 130, 180, 185};
	struct fake *fake = native(), *expected = native();

	fake_event(fake, event);
	fake_event(expected, event);
	for (u32 i = 0; i < COUNT_OF(readings); i++) {
		FAKE_SAMPLE(fake, .pid = 7 + i % 2, .time = 1 + i, .counts = LIST(readings[i]));
		FAKE_SAMPLE(expected, .pid = 7 + i % 2, .time = 1 + i, .counts = LIST(sums[i]));
	}

	struct bytes file = converted(fake, NULL);

	assert_records(file, expected);
	assert_false(first_attr(file).inherit);
}

TEST(unknown_records_are_left_out_with_a_note)
{
	struct fake *fake = native(), *expected = native();

	FAKE_EVENT(fake, .name = "cycles");
	FAKE_EVENT(expected, .name = "cycles");
	FAKE_RECORD(fake, .type = 84, .body = fake_blob(fake));
	FAKE_SAMPLE(fake, .pid = 7, .time = 1);
	FAKE_SAMPLE(expected, .pid = 7, .time = 1);
	assert_records(converted(fake, NULL), expected);
	assert_contains(ANYPERF("convert", "in.data", "-o", "out.data").err, "left out 1 record ");
}

TEST(unwinding_leaves_no_stack_memory_or_registers)
{
	const u64 state = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER | PERF_SAMPLE_REGS_INTR;
	const u64 secret = load_u64((const u8 *)"password", HOST_BIG_ENDIAN);
	struct fake *fake = FAKE(.big_endian = HOST_BIG_ENDIAN, .arch = "x86_64"),
		    *expected = native();

	/* ax, sp and ip. */
	FAKE_EVENT(fake, .sample_type = FAKE_USUAL_FIELDS | state | PERF_SAMPLE_WEIGHT,
		   .user_regs = BIT(0) | BIT(7) | BIT(8), .intr_regs = BIT(0));
	FAKE_SAMPLE(fake, .pid = 7, .time = 1, .kernel = true, .ip = 0x900,
		    .user_regs = LIST(secret, 0x7000, 0x1234), .intr_regs = LIST(secret),
		    .stack = bytes_of("passwordpassword"), .weight = 5);
	FAKE_EVENT(expected,
		   .sample_type = FAKE_USUAL_FIELDS | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_WEIGHT);
	FAKE_SAMPLE(expected, .pid = 7, .time = 1, .kernel = true, .ip = 0x900, .weight = 5,
		    .chain = LIST(PERF_CONTEXT_KERNEL, 0x900, PERF_CONTEXT_USER, 0x1234));

	struct bytes file = converted(fake, "--unwind");
	struct perf_event_attr attr = first_attr(file);

	assert_records(file, expected);
	assert_null(memmem(file.data, file.size, "password", 8));
	assert_int_equal(attr.sample_type, expected->events[0].sample_type);
	assert_int_equal(attr.sample_regs_user | attr.sample_regs_intr | attr.sample_stack_user, 0);
}

TEST(the_files_of_a_directory_keep_their_order_in_time)
{
	struct fake *fake = FAKE(.form = FAKE_DIRECTORY);

	FAKE_EVENT(fake, .name = "cycles");
	for (fake->stream = 1; fake->stream <= 2; fake->stream++) {
		for (u32 i = 0; i < 40000; i++) {
			FAKE_SAMPLE(fake, .pid = 7, .time = 1000 * (2 * (u64)i + fake->stream));
			fake_round(fake);
		}
	}
	converted(fake, NULL);
	assert_text(OUTPUT(ANYPERF("script", "out.data")), OUTPUT(ANYPERF("script", "in.data")));
}

TEST(an_event_that_a_pipe_describes_late_is_kept)
{
	enum { RECORD_ATTR = 64 };
	struct fake *fake = FAKE(.big_endian = HOST_BIG_ENDIAN, .form = FAKE_PIPE);
	struct perf_event_attr attr = {.type = PERF_TYPE_SOFTWARE,
				       .size = sizeof(attr),
				       .config = PERF_COUNT_SW_PAGE_FAULTS,
				       .sample_type = FAKE_USUAL_FIELDS,
				       .sample_id_all = 1};
	struct blob body = fake_blob(fake);

	FAKE_EVENT(fake, .name = "cycles");
	for (u32 i = 0; i < 100000; i++)
		FAKE_SAMPLE(fake, .pid = 7, .time = 1 + i);
	blob_bytes(&body, &attr, sizeof(attr));
	blob_u64(&body, fake_event_id(1));
	FAKE_RECORD(fake, .type = RECORD_ATTR, .body = body);
	FAKE_EVENT(fake, .name = "late");
	FAKE_SAMPLE(fake, .pid = 7, .time = 200000, .event = 1);
	fake->event_count = 1; /* the header tells only of the first */
	converted(fake, NULL);
	assert_lines(lines_with(OUTPUT(ANYPERF("script", "out.data")), "page-faults"), 1);
	if (have_program("perf"))
		assert_lines(
			lines_with(OUTPUT(RUN("perf", "script", "-i", "out.data")), "page-faults"),
			1);
}

TEST(the_result_is_private_and_as_old_as_the_input)
{
	struct stat status;

	fake_save(with_every_field(native()), "in.data");
	assert_status(shell("touch -d @1000000 in.data && $ANYPERF convert in.data -o out.data"),
		      0);
	assert_int_equal(stat("out.data", &status), 0);
	assert_int_equal(status.st_mode & 0777, 0600);
	assert_int_equal(status.st_mtime, 1000000);
	assert_status(shell("cat in.data | $ANYPERF convert -o - | cmp - out.data"), 0);
	assert_status(ANYPERF("convert", "in.data", "-o", "in.data"), 2);
}

TEST(damaged_input_gives_a_whole_file_or_none)
{
	struct blob whole = fake_build(with_every_field(FAKE(.big_endian = !HOST_BIG_ENDIAN)));

	for (size_t at = 0; at < whole.size; at += 7) {
		whole.data[at] ^= 0x5a;
		write_file("in.data", whole.data, whole.size);
		whole.data[at] ^= 0x5a;

		int status =
			ANYPERF("convert", "in.data", "-o", "out.data", at % 2 ? "--unwind" : NULL)
				.status;

		assert_true(status == 0 || status == 1 || status == 3);
		if (status != 1)
			assert_status(ANYPERF("info", "out.data"), 0);
	}
}
