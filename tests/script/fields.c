/* -F, and the records other than samples. The expected lines are in perf 7.2's layout. */
#include "support/fake.h"
#include "support/run.h"

#define SCRIPT(...) ANYPERF("script", "-i", "perf.data", __VA_ARGS__)

static struct fake *recording(bool big_endian, u64 fields)
{
	struct fake *fake = FAKE(.big_endian = big_endian);

	FAKE_EVENT(fake, .name = "cpu-clock", .sample_type = FAKE_USUAL_FIELDS | fields);
	FAKE_COMM(fake, .pid = 7, .name = "app");
	FAKE_MMAP(fake, .pid = 7, .time = 1000, .start = 0x1000, .size = 0x2000, .offset = 0x3000,
		  .path = "/no/app", .major = 8, .minor = 1, .inode = 42);
	return fake;
}

static void save_plain(void)
{
	struct fake *fake = recording(false, 0);

	FAKE_SAMPLE(fake, .pid = 7, .cpu = 3, .time = 12345678901, .ip = 0x1234, .period = 250);
	fake_save(fake, "perf.data");
}

TEST(the_default_line)
{
	save_plain();
	assert_text(OUTPUT(SCRIPT("-f")), "             app       7 [003]    12.345678:        250 "
					  "cpu-clock:              1234 [unknown] (/no/app)\n");
}

TEST(fields_are_replaced_added_and_removed)
{
	save_plain();
	assert_squeezed(OUTPUT(SCRIPT("-F", "time,pid", "--ns")), "7 12.345678901:\n");
	assert_squeezed(OUTPUT(SCRIPT("-F", "+pid,-cpu", "-F", "-ip,-time")),
			"app 7/7 250 cpu-clock:\n");
	assert_squeezed(OUTPUT(SCRIPT("-F", "comm", "-F", "+period", "-F", "hw:tid")), "app 250\n");
	assert_squeezed(OUTPUT(SCRIPT("-F", "sw:tid")), "7\n");
}

TEST(bad_fields_are_refused_by_name)
{
	save_plain();

	struct run unknown = SCRIPT("-F", "comm,brstackinsn"), absent = SCRIPT("-F", "+addr");

	assert_status(unknown, 2);
	assert_contains(unknown.err, "'brstackinsn' is not supported");
	assert_status(absent, 1);
	assert_contains(absent.err, "'addr'; it needs `perf record -d`");
	assert_status(SCRIPT("-F", "comm,+pid"), 2);
}

#define SOURCE(field, value) ((u64)PERF_MEM_##field##_##value << PERF_MEM_##field##_SHIFT)

TEST(what_the_processor_said_reads_the_same_in_both_byte_orders)
{
	const struct fake_branch branches[] = {
		{0x1010, 0x1020, .mispredicted = true, .cycles = 513},
		{0x1030, 0x1040, .predicted = true, .in_transaction = true},
	};

	for (int big_endian = 0; big_endian < 2; big_endian++) {
		struct fake *fake = recording(
			big_endian, PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_DATA_SRC |
					    PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_PAGE_SIZE);

		FAKE_SAMPLE(fake, .pid = 7, .time = 2000, .branches = branches, .branch_count = 2,
			    .weight = 99, .data_page_size = 2 << 20,
			    .data_src = SOURCE(OP, STORE) | SOURCE(LVL, L3) | SOURCE(LVL, MISS) |
					SOURCE(SNOOP, HITM) | SOURCE(LOCK, LOCKED) |
					SOURCE(TLB, L2) | SOURCE(TLB, HIT));
		fake_save(fake, "perf.data");
		assert_squeezed(OUTPUT(SCRIPT("-F", "brstack")),
				"0x1010/0x1020/M/-/-/513//- 0x1030/0x1040/P/X/-/0//-\n");
		assert_squeezed(
			OUTPUT(SCRIPT("-F", "data_src,weight,data_page_size")),
			"4a800884 |OP STORE|LVL L3 miss|SNP HitM|TLB L2 hit|LCK Yes|BLK N/A 99 2M\n");
	}
}

TEST(other_records_are_shown_on_request)
{
	struct fake *fake = recording(true, 0);

	FAKE_FORK(fake, .pid = 8, .parent_pid = 7, .time = 2000);
	FAKE_RECORD(fake, .type = PERF_RECORD_SWITCH, .misc = PERF_RECORD_MISC_SWITCH_OUT, .pid = 8,
		    .time = 3000);
	fake_lost(fake, 4000, 5);
	fake_save(fake, "perf.data");
	assert_text(OUTPUT(SCRIPT("-F", "time")), "");
	assert_squeezed(
		OUTPUT(SCRIPT("-F", "time", "--show-task-events")),
		"0.000000: PERF_RECORD_COMM: app:7/7\n0.000002: PERF_RECORD_FORK(8:8):(7:7)\n");
	assert_squeezed(
		OUTPUT(SCRIPT("-F", "comm", "--show-mmap-events")),
		"app PERF_RECORD_MMAP2 7/7: [0x1000(0x2000) @ 0x3000 08:01 42 0]: r-xp /no/app\n");
	assert_squeezed(OUTPUT(SCRIPT("-F", "time", "--show-switch-events", "--show-lost-events")),
			"0.000003: PERF_RECORD_SWITCH OUT\n0.000004: PERF_RECORD_LOST lost 5\n");
}

TEST(json_of_a_sampled_event)
{
	save_plain();
	assert_text(OUTPUT(SCRIPT("--json")),
		    "{\"comm\":\"app\",\"pid\":7,\"tid\":7,\"cpu\":3,\"time\":12.345678901,"
		    "\"time_ns\":12345678901,\"period\":250,\"event\":\"cpu-clock\","
		    "\"ip\":\"0x1234\",\"sym\":null,\"dso\":\"/no/app\"}\n");
	assert_text(OUTPUT(SCRIPT("--json", "-F", "tid")), "{\"tid\":7}\n");
}
