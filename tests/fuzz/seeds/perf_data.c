#include "fuzz/seeds/seeds.h"
#include "names/probe.h"
#include "reading/story.h"

enum { CALLCHAIN_DEFERRED = 22, AUXTRACE = 71, FLAG_DEFER_CALLCHAIN = 38, FLAG_DEFER_OUTPUT = 39 };
enum { SIMPLEPERF_KERNEL_SYMBOL = 32769, SIMPLEPERF_EVENT_ID = 32774, SIMPLEPERF_CHAIN };
enum { FILE_SECTION = 128, META_INFO_SECTION, FILE2_SECTION = 132 };
enum { KERNEL = 0x7f000000 };

static void add_words(struct fake *fake, u32 type, struct fake_list words)
{
	struct blob body = fake_blob(fake);

	for (size_t i = 0; i < words.count; i++)
		blob_u64(&body, words.items[i]);
	FAKE_RECORD(fake, .pid = PID, .time = 1500, .type = type, .body = body);
}

static struct blob every_field(struct fake *fake)
{
	static const struct fake_branch branches[] = {{0x10, 0x20}, {0x30, 0x40, true}};
	const struct bytes filler = {(const u8 *)"sixteen bytes...", 16};

	FAKE_EVENT(fake, .name = "cpu-clock", .sample_type = (PERF_SAMPLE_CODE_PAGE_SIZE << 1) - 1,
		   .user_regs = 0x1c0, .intr_regs = 0x4,
		   .branch_sample_type = PERF_SAMPLE_BRANCH_HW_INDEX);
	MAP_PROGRAM(fake, .path = "/work/app", .build_id = AN_ID);
	FAKE_SAMPLE(fake, .pid = PID, .ip = MAPPED_TEXT, .counts = LIST(5), .raw = filler,
		    .chain = LIST(PERF_CONTEXT_USER, MAPPED_TEXT), .branches = branches,
		    .branch_count = COUNT_OF(branches), .user_regs = LIST(8, 8, MAPPED_TEXT),
		    .stack = filler, .intr_regs = LIST(3), .aux = filler);
	return fake_build(fake);
}

static struct blob linked_samples(struct fake *fake)
{
	const u64 deferred = (u64)-640;

	for (u64 config = 0; config < 2; config++)
		FAKE_EVENT(fake, .config = config,
			   .sample_type =
				   FAKE_USUAL_FIELDS | PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN,
			   .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID,
			   .flags = BIT(FLAG_DEFER_CALLCHAIN) | BIT(FLAG_DEFER_OUTPUT));
	for (u64 time = 1; time < 3; time++) {
		FAKE_SAMPLE(fake, .pid = PID, .time = time, .kernel = true, .ip = KERNEL,
			    .counts = LIST(100 * time, time),
			    .chain = LIST(PERF_CONTEXT_KERNEL, KERNEL, deferred, 0xc1));
		fake_round(fake);
	}
	add_words(fake, CALLCHAIN_DEFERRED, LIST(0xc1, 2, PERF_CONTEXT_USER, MAPPED_TEXT));
	return fake_build(fake);
}

static struct blob other_records(struct fake *fake)
{
	map_kernel(fake, KERNEL, 0x1000);
	map_module(fake, "/lib/modules/ext4.ko", KERNEL + 0x2000, 0x1000);
	add_words(fake, PERF_RECORD_KSYMBOL, LIST(KERNEL + 0x4000, 0x100000100, 'b'));
	add_words(fake, PERF_RECORD_THROTTLE, LIST(1500, fake_event_id(0), 0));
	add_words(fake, PERF_RECORD_SWITCH_CPU_WIDE, LIST(PID));
	add_words(fake, PERF_RECORD_LOST_SAMPLES, LIST(3));
	add_words(fake, AUXTRACE, LIST(0, 0, 0, 0, 0));
	fake_lost(fake, 1600, 2);
	for (u64 i = 0; i < 3; i++)
		FAKE_SAMPLE(fake, .pid = PID, .time = 2000, .kernel = true,
			    .ip = KERNEL + i * 0x2000);
	FAKE_EXIT(fake, .pid = PID, .time = 3000);
	fake_build_id(fake, "[kernel.kallsyms]", AN_ID, true);
	return fake_build(fake);
}

static void add_entry(struct fake *fake, unsigned section, struct blob entry)
{
	blob_u32(fake_feature(fake, section), (u32)entry.size);
	blob_append(fake_feature(fake, section), &entry);
}

static struct blob simpleperf(struct fake *fake, unsigned section)
{
	const char *list = "7f000000 T _text\n7f000100 t work\n";
	struct blob entry = {0}, kallsyms = {0};

	if (section == FILE_SECTION) {
		blob_string(&entry, "/a");
		blob_hex(&entry, "02000000005000000000000001000000", 16);
		blob_hex(&entry, "00500000000000001000000066000010", 22);
	} else {
		blob_hex(&entry, "0a022f6110021880a00122090880a00110101a01663203088020", 26);
	}
	add_entry(fake, section, entry);
	for (const char *const *word =
		     STRINGS("event_type_info", "cpu-clock,1,0", "timestamp", "5");
	     *word; word++)
		blob_string(fake_feature(fake, META_INFO_SECTION), *word);
	blob_sized_string(&kallsyms, list);
	FAKE_RECORD(fake, .type = SIMPLEPERF_KERNEL_SYMBOL, .body = kallsyms);
	add_words(fake, SIMPLEPERF_EVENT_ID, LIST(1, 0, 77));
	add_words(fake, SIMPLEPERF_CHAIN, LIST(PID, 0, 1500, 1, MAPPED_TEXT, 8));
	map_kernel(fake, KERNEL, 0x1000);
	MAP_PROGRAM(fake, .path = "/a");
	FAKE_SAMPLE(fake, .pid = PID, .time = 1000, .ip = MAPPED_TEXT + 4);
	FAKE_SAMPLE(fake, .pid = PID, .time = 2000, .kernel = true, .ip = KERNEL + 0x104);
	return fake_build(fake);
}

void seeds_perf_data(void)
{
	/* zstd leaves short pieces as they are, so that changed bytes reach the records. */
	static const struct fake_layout layouts[] = {
		{.form = FAKE_FILE},
		{.form = FAKE_PIPE, .big_endian = true, .word_size = 4},
		{.zstd = true, .zstd_step = 24, .big_endian = true},
		{.zstd = true, .zstd_padded = true, .form = FAKE_PIPE},
		{.unfinished = true, .attr_size = 64},
	};

	for (size_t i = 0; i < COUNT_OF(layouts); i++)
		seed_blob(formatted("story-%zu", i), fake_build(story_create(layouts[i], 4).fake));
	seed_blob("fields", every_field(FAKE()));
	seed_blob("fields-swapped", every_field(FAKE(.big_endian = true)));
	seed_blob("links", linked_samples(FAKE()));
	seed_blob("records", other_records(PROBE()));
	seed_blob("simpleperf", simpleperf(PROBE(), FILE_SECTION));
	seed_blob("simpleperf-2", simpleperf(PROBE(), FILE2_SECTION));
	assert_status(shell("gzip <seeds/story-0 >seeds/gzip && xz -0 <seeds/story-1 >seeds/xz"),
		      0);
	seed_fixtures(STRINGS("armhf/stat.data", "s390x/stat.data", "ppc64/zstd.data",
			      "ppc64/pipe.data", "s390x/fp.data", "ppc64/sched.data",
			      "ppc64/pipe-sched.data"));
}
