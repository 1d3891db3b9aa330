/* `stat report`, and `script` on what `perf stat record` wrote. */
#include "format/describe/features.h"
#include "support/fake.h"
#include "support/run.h"

enum { THREAD_MAP = 73, CPU_MAP, STAT_CONFIG, STAT, STAT_ROUND };
enum { INTERVAL, FINAL };
enum { NO_AGGREGATION, GLOBAL };
enum { CLOCK, CYCLES, INSTRUCTIONS };

#define ANY UINT32_MAX
#define MS UINT64_C(1000000)

static void put(struct fake *fake, u32 type, struct fake_list words)
{
	struct blob body = fake_blob(fake);

	for (size_t i = 0; i < words.count; i++)
		blob_u64(&body, words.items[i]);
	FAKE_RECORD(fake, .type = type, .body = body);
}

struct reading {
	unsigned event;
	u32 cpu;
	u64 value, enabled, running;
	u32 thread;
};

static void put_reading(struct fake *fake, struct reading reading)
{
	struct blob body = fake_blob(fake);

	blob_u64(&body, fake_event_id(reading.event));
	blob_u32(&body, reading.cpu);
	blob_u32(&body, reading.thread);
	blob_u64(&body, reading.value);
	blob_u64(&body, reading.enabled ? reading.enabled : MS);
	blob_u64(&body, reading.running ? reading.running : MS);
	FAKE_RECORD(fake, .type = STAT, .body = body);
}

#define COUNT(fake, ...) put_reading(fake, (struct reading){__VA_ARGS__})

static struct fake *counting(struct fake_layout layout, u64 aggregation)
{
	struct fake *fake = fake_create(layout);

	FAKE_EVENT(fake, .name = "cpu-clock");
	FAKE_EVENT(fake, .name = "cycles");
	FAKE_EVENT(fake, .name = "instructions", .config = PERF_COUNT_HW_INSTRUCTIONS);
	fake_feature(fake, FEATURE_STAT);
	put(fake, STAT_CONFIG, LIST(1, 0, aggregation));
	return fake;
}

static const char *report(const char *option)
{
	return squeezed(OUTPUT(ANYPERF("stat", "report", option)));
}

TEST(foreign_counts_print_as_on_the_recording_machine)
{
	static const char *const machines[] = {"armhf", "ppc64", "s390x"};

	for (size_t i = 0; i < COUNT_OF(machines); i++) {
		const char *data = fixture(formatted("%s/stat.data", machines[i]));

		assert_text(OUTPUT(ANYPERF("stat", "report", "-i", data)),
			    read_text(fixture(formatted("%s/stat.report.txt", machines[i]))));
		assert_text(OUTPUT(ANYPERF("script", "-i", data)),
			    read_text(fixture(formatted("%s/stat.script.txt", machines[i]))));
	}
}

TEST(counters_that_took_turns_are_scaled_up)
{
	struct fake *fake = counting((struct fake_layout){.form = FAKE_PIPE}, GLOBAL);

	COUNT(fake, CLOCK, ANY, 4 * MS);
	COUNT(fake, CYCLES, ANY, 3 * MS, 4 * MS, MS);
	put(fake, STAT_ROUND, LIST(FINAL, 8 * MS));
	fake_save(fake, "perf.data");
	assert_squeezed(report(NULL), "Performance counter stats for 'pipe':\n"
				      "4000000 cpu-clock # 0.500 CPUs utilized\n"
				      "12000000 cycles # 3.000 GHz (25.00%)\n"
				      "<not supported> instructions\n"
				      "0.008000000 seconds time elapsed\n");
	assert_contains(report("-x,"), "12000000,,cycles,1000000,25.00,3.000,GHz\n");
	assert_contains(OUTPUT(ANYPERF("stat", "report", "-x\\t")), "12000000\t\tcycles\t");
	assert_contains(ANYPERF("report").err, "`anyperf stat report` shows");
}

TEST(intervals_show_what_changed)
{
	struct fake *fake = counting((struct fake_layout){.big_endian = true}, GLOBAL);

	for (u64 round = 1; round <= 2; round++) {
		COUNT(fake, CLOCK, ANY, MS, MS, MS);
		COUNT(fake, CYCLES, ANY, 100 * round, round * MS, round * MS);
		COUNT(fake, INSTRUCTIONS, ANY, 50 * round * round, round * MS, round * MS);
		put(fake, STAT_ROUND, LIST(INTERVAL, round * 100 * MS));
	}
	fake_save(fake, "perf.data");
	assert_contains(report(NULL), "0.100000000 50 instructions # 0.50 insn per cycle\n"
				      "0.200000000 <not counted> cpu-clock\n"
				      "0.200000000 100 cycles\n"
				      "0.200000000 150 instructions # 1.50 insn per cycle");
	assert_contains(squeezed(OUTPUT(ANYPERF("script"))),
			"-1 -1 150 1000000 1000000 200000000 instructions");
}

/* Two processors in each of two sockets; the first two share a core. */
static void add_topology(struct fake *fake)
{
	static const u32 words[] = {0, 0, 0, 0, 0, 0, 0, 1, 1, 1};
	struct blob *nodes = fake_feature(fake, FEATURE_NUMA_TOPOLOGY);

	blob_u32(fake_feature(fake, FEATURE_NRCPUS), 4);
	blob_u32(fake_feature(fake, FEATURE_NRCPUS), 4);
	for (size_t i = 0; i < COUNT_OF(words); i++)
		blob_u32(fake_feature(fake, FEATURE_CPU_TOPOLOGY), words[i]);
	blob_u32(nodes, 2);
	for (u32 node = 0; node < 2; node++) {
		blob_u32(nodes, node);
		blob_zeros(nodes, 16);
		blob_sized_string(nodes, node ? "1-2" : "0,3");
	}
}

TEST(processors_add_up_by_the_recorded_topology)
{
	struct fake *fake = counting((struct fake_layout){0}, NO_AGGREGATION);

	add_topology(fake);
	for (u32 cpu = 0; cpu < 4; cpu++)
		COUNT(fake, CYCLES, cpu, BIT(cpu));
	put(fake, STAT_ROUND, LIST(FINAL, MS));
	fake_save(fake, "perf.data");
	assert_text(lines_with(report(NULL), "cycles"),
		    "CPU0 1 cycles\nCPU1 2 cycles\nCPU2 4 cycles\nCPU3 8 cycles\n");
	assert_text(lines_with(report("--per-core"), "cycles"),
		    "S0-D0-C0 2 3 cycles\nS1-D0-C0 1 4 cycles\nS1-D0-C1 1 8 cycles\n");
	assert_text(lines_with(report("--per-socket"), "cycles"),
		    "S0 2 3 cycles\nS1 2 12 cycles\n");
	assert_text(lines_with(report("--per-node"), "cycles"), "N0 2 9 cycles\nN1 2 6 cycles\n");

	struct run run = ANYPERF("stat", "report", "--per-thread");

	assert_status(run, 1);
	assert_contains(run.err, "does not record counts for each thread");
}

TEST(older_counts_give_a_position_in_the_map_of_processors)
{
	struct fake *fake = counting((struct fake_layout){.big_endian = true}, NO_AGGREGATION);
	struct blob map = fake_blob(fake);

	blob_u16(&map, 0);
	blob_u16(&map, 2);
	blob_u16(&map, 1);
	blob_u16(&map, 6);
	FAKE_RECORD(fake, .type = CPU_MAP, .body = map);
	COUNT(fake, CYCLES, 0, 10);
	COUNT(fake, CYCLES, 1, 60);
	put(fake, STAT_ROUND, LIST(FINAL, MS));
	fake_save(fake, "perf.data");
	assert_text(lines_with(report(NULL), "cycles"), "CPU1 10 cycles\nCPU6 60 cycles\n");
}

TEST(each_perf_has_its_own_number_for_counts_per_thread)
{
	static const struct {
		const char *version;
		u64 mode;
	} perfs[] = {{"4.19.0", 4}, {"6.1.187", 5}, {"6.6", 6}, {"7.2.13", 7}};

	for (size_t i = 0; i < COUNT_OF(perfs); i++) {
		struct fake *fake = counting((struct fake_layout){0}, perfs[i].mode);
		struct blob map = fake_blob(fake);

		blob_sized_string(fake_feature(fake, FEATURE_VERSION), perfs[i].version);
		blob_u64(&map, 2);
		for (u64 tid = 7; tid <= 8; tid++) {
			blob_u64(&map, tid);
			blob_bytes(&map, "sixteen letters.", 16);
		}
		FAKE_RECORD(fake, .type = THREAD_MAP, .body = map);
		COUNT(fake, CYCLES, ANY, 5, .thread = 0);
		COUNT(fake, CYCLES, ANY, 9, .thread = 1);
		put(fake, STAT_ROUND, LIST(FINAL, MS));
		fake_save(fake, "perf.data");
		assert_text(lines_with(report(NULL), "cycles"),
			    "sixteen letters.-8 9 cycles\nsixteen letters.-7 5 cycles\n");
	}
}

TEST(samples_are_refused_as_counts)
{
	struct run run = ANYPERF("stat", "report", "-i", fixture("ppc64/flat.data"));

	assert_status(run, 1);
	assert_contains(run.err, "it holds samples");
}
