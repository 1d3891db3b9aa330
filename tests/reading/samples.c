/* What a sample may hold, and the records that change its meaning. Each in both byte orders. */
#include "support/fake.h"
#include "support/run.h"

enum { CALLCHAIN_DEFERRED = 22, AUXTRACE = 71, FLAG_DEFER_CALLCHAIN = 38, FLAG_DEFER_OUTPUT = 39 };

#define CONTEXT_USER_DEFERRED ((u64)-640)
#define KERNEL_TEXT UINT64_C(0xffffffff81000000)

static struct run script(struct fake *fake, const char *fields)
{
	fake_save(fake, "perf.data");
	return ANYPERF("script", "-F", fields);
}

static void in_both_orders(void (*check)(struct fake *fake))
{
	check(FAKE(.big_endian = false, .arch = "ppc64le"));
	check(FAKE(.big_endian = true, .arch = "ppc64"));
}

/* One sample with all fields but the group's counters, cut down to those in `fields`. */
static void add_full_sample(struct fake *fake, u64 fields)
{
	static const struct fake_branch branches[] = {
		{0x10, 0x20, .mispredicted = true, .cycles = 300},
		{0x30, 0x40, .predicted = true, .in_transaction = true, .aborted = true},
	};
	const struct bytes filler = {(const u8 *)"thirteen byte", 13};

	FAKE_EVENT(fake, .name = "cpu-clock", .sample_type = fields, .user_regs = 0x3,
		   .intr_regs = 0x4, .branch_sample_type = PERF_SAMPLE_BRANCH_HW_INDEX);
	FAKE_SAMPLE(fake, .pid = 7, .tid = 8, .ip = 0x1234, .addr = 0xabcd0000ef,
		    .chain = LIST(PERF_CONTEXT_USER, 0x1234), .raw = filler, .branches = branches,
		    .branch_count = COUNT_OF(branches), .user_regs = LIST(0x11, 0x22),
		    .stack = filler, .weight = 77, .transaction = 1, .intr_regs = LIST(0x33),
		    .phys_addr = 0x9876543210, .cgroup = 5, .data_page_size = MIB(2),
		    .code_page_size = KIB(64), .aux = filler);
}

static const u64 all_fields = ((PERF_SAMPLE_CODE_PAGE_SIZE << 1) - 1) & ~(u64)PERF_SAMPLE_READ;

static void check_every_field(struct fake *fake)
{
	static const char *const expected[][2] = {
		{"pid,tid", "7/8\n"},
		{"addr", "abcd0000ef\n"},
		{"weight", "77\n"},
		{"uregs", "ABI:2 r0:0x11 r1:0x22\n"},
		{"iregs", "ABI:2 r2:0x33\n"},
		{"phys_addr", "9876543210\n"},
		{"data_page_size,code_page_size", "2M 64K\n"},
	};

	add_full_sample(fake, all_fields);
	for (size_t i = 0; i < COUNT_OF(expected); i++)
		assert_squeezed(OUTPUT(script(fake, expected[i][0])), expected[i][1]);

	const char *branches = OUTPUT(script(fake, "brstack"));

	assert_contains(branches, "0x10/0x20/M/-/-/300/");
	assert_contains(branches, "0x30/0x40/P/X/A/0/");
}

TEST(every_field)
{
	in_both_orders(check_every_field);
}

TEST(the_last_field_is_found_behind_any_choice_of_others)
{
	struct random random = {6};

	for (unsigned i = 0; i < 60; i++) {
		struct fake *fake = FAKE(.big_endian = i % 2);

		add_full_sample(fake, (random_next(&random) & all_fields) | PERF_SAMPLE_IP |
					      PERF_SAMPLE_TID | PERF_SAMPLE_CODE_PAGE_SIZE);
		assert_squeezed(OUTPUT(script(fake, "code_page_size")), "64K\n");
	}
}

/* Counters only grow: each member gets a sample of what it gained, if it gained anything. */
static void check_group(struct fake *fake)
{
	struct fake_event event = {
		.sample_type = FAKE_USUAL_FIELDS | PERF_SAMPLE_READ,
		.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID | PERF_FORMAT_LOST |
			       PERF_FORMAT_TOTAL_TIME_ENABLED,
	};

	event.name = "leader";
	fake_event(fake, event);
	event.name = "member";
	event.config = PERF_COUNT_HW_INSTRUCTIONS;
	fake_event(fake, event);
	FAKE_SAMPLE(fake, .pid = 7, .time = 1000, .counts = LIST(100, 5));
	FAKE_SAMPLE(fake, .pid = 7, .time = 3000, .counts = LIST(600, 12));
	FAKE_SAMPLE(fake, .pid = 7, .time = 2000, .counts = LIST(300, 5));
	assert_squeezed(OUTPUT(script(fake, "period,event")),
			"100 leader:\n5 member:\n200 leader:\n300 leader:\n7 member:\n");
}

TEST(group_reads)
{
	in_both_orders(check_group);
}

static void add_deferred_chain(struct fake *fake, u32 pid, u64 time, u64 cookie, u64 ip)
{
	struct blob body = fake_blob(fake);

	blob_u64(&body, cookie);
	blob_u64(&body, 2);
	blob_u64(&body, PERF_CONTEXT_USER);
	blob_u64(&body, ip);
	FAKE_RECORD(fake, .pid = pid, .time = time, .type = CALLCHAIN_DEFERRED,
		    .misc = PERF_RECORD_MISC_USER, .body = body);
}

static void add_waiting_sample(struct fake *fake, u32 pid, u64 time, u64 cookie)
{
	FAKE_SAMPLE(fake, .pid = pid, .time = time, .kernel = true, .ip = KERNEL_TEXT,
		    .chain = LIST(PERF_CONTEXT_KERNEL, KERNEL_TEXT, CONTEXT_USER_DEFERRED, cookie));
}

static void check_deferred(struct fake *fake)
{
	FAKE_EVENT(fake, .name = "cpu-clock",
		   .sample_type = FAKE_USUAL_FIELDS | PERF_SAMPLE_CALLCHAIN,
		   .flags = BIT(FLAG_DEFER_CALLCHAIN) | BIT(FLAG_DEFER_OUTPUT));
	add_waiting_sample(fake, 7, 1000, 0xc1);
	add_waiting_sample(fake, 7, 2000, 0xc1);
	add_waiting_sample(fake, 8, 3000, 0xc2);
	for (int i = 0; i < 3; i++)
		fake_round(fake);
	add_deferred_chain(fake, 7, 4000, 0xc1, 0x7000);
	add_deferred_chain(fake, 8, 5000, 0xc2, 0x8000);
	/* This one's user part never comes. */
	add_waiting_sample(fake, 9, 6000, 0xc3);
	assert_squeezed(OUTPUT(script(fake, "tid,ip")),
			"7\nffffffff81000000\n7000\n7\nffffffff81000000\n7000\n"
			"8\nffffffff81000000\n8000\n9\nffffffff81000000\n");
}

TEST(deferred_call_chains)
{
	in_both_orders(check_deferred);
}

static void check_lost(struct fake *fake)
{
	struct blob throttle = fake_blob(fake);

	blob_u64(&throttle, 2000);
	blob_u64(&throttle, fake_event_id(0));
	blob_u64(&throttle, fake_event_id(0));
	FAKE_EVENT(fake, .name = "cpu-clock");
	FAKE_SAMPLE(fake, .pid = 7, .time = 1000);
	FAKE_RECORD(fake, .time = 2000, .type = PERF_RECORD_THROTTLE, .body = throttle);
	FAKE_RECORD(fake, .time = 3000, .type = PERF_RECORD_UNTHROTTLE, .body = throttle);
	fake_lost(fake, 4000, 321);
	FAKE_SAMPLE(fake, .pid = 8, .time = 5000);

	struct run run = script(fake, "tid");

	assert_squeezed(OUTPUT(run), "7\n8\n");
	assert_contains(run.err, "321");
	assert_contains(OUTPUT(ANYPERF("script", "--show-lost-events")),
			"PERF_RECORD_LOST lost 321");
}

TEST(lost_and_throttled)
{
	in_both_orders(check_lost);
}

/* The trace data looks like a sample, and must not be read as one. */
static void check_trace_is_skipped(struct fake *fake)
{
	struct fake *decoy = fake_create(fake->layout);
	struct blob body = fake_blob(fake);

	FAKE_EVENT(decoy, .name = "cpu-clock");
	FAKE_SAMPLE(decoy, .pid = 666, .time = 1500);
	blob_u64(&body, decoy->streams[0].size);
	blob_zeros(&body, 32);

	FAKE_EVENT(fake, .name = "cpu-clock");
	FAKE_SAMPLE(fake, .pid = 7, .time = 1000);
	FAKE_RECORD(fake, .type = AUXTRACE, .body = body, .payload = decoy->streams[0]);
	FAKE_SAMPLE(fake, .pid = 8, .time = 2000);

	struct run run = script(fake, "tid");

	assert_squeezed(OUTPUT(run), "7\n8\n");
	assert_contains(run.err, "skipped");
}

TEST(hardware_trace_is_skipped_and_said_to_be)
{
	in_both_orders(check_trace_is_skipped);
	check_trace_is_skipped(FAKE(.form = FAKE_PIPE));
}
