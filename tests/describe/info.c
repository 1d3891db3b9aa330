/* `info`, `report --stats` and the build ids that only the records hold. */
#include "format/describe/features.h"
#include "support/fake.h"
#include "support/run.h"

#define ID_A "0123456789abcdef0123456789abcdef01234567"
#define ID_B "89abcdef0123456789abcdef0123456789abcdef"

static void add_description(struct fake *fake)
{
	struct blob *command = fake_feature(fake, FEATURE_CMDLINE);
	struct blob *clock = fake_feature(fake, FEATURE_CLOCK_DATA);

	blob_u32(command, 3);
	blob_sized_string(command, "perf");
	blob_sized_string(command, "record");
	blob_sized_string(command, "it's two");
	blob_u32(clock, 1);
	blob_u32(clock, 1);
	blob_u64(clock, 1000000000 * NS_PER_SECOND);
	blob_u64(clock, NS_PER_SECOND);
}

/* Three samples of two events, from 3 s to 5.5 s; 7 lost samples of the second; one throttle. */
static void save_recording(struct fake_layout layout)
{
	struct fake *fake = fake_create(layout);
	struct blob lost = fake_blob(fake), throttle = fake_blob(fake);

	FAKE_EVENT(fake, .name = "cycles", .period = 997, .frequency = true);
	FAKE_EVENT(fake, .name = "instructions", .config = 1, .period = 50);
	add_description(fake);
	for (u32 pid = 7; pid <= 8; pid++)
		FAKE_MMAP(fake, .pid = pid, .start = 0x1000, .size = 0x1000, .path = "/bin/app",
			  .build_id = ID_A);
	FAKE_MMAP(fake, .pid = 7, .start = 0x5000, .size = 0x1000, .path = "/lib/idle.so",
		  .build_id = ID_B);
	FAKE_SAMPLE(fake, .pid = 7, .time = 3000000000, .ip = 0x1010, .period = 100);
	FAKE_SAMPLE(fake, .pid = 7, .time = 4000000000, .ip = 0x1010, .event = 1);
	FAKE_SAMPLE(fake, .pid = 7, .time = 5500000000, .ip = 0x1010, .period = 23);
	blob_u64(&lost, 7);
	FAKE_RECORD(fake, .type = PERF_RECORD_LOST_SAMPLES, .time = 5600000000, .event = 1,
		    .body = lost);
	blob_zeros(&throttle, 24);
	FAKE_RECORD(fake, .type = PERF_RECORD_THROTTLE, .time = 5700000000, .body = throttle);
	fake_save(fake, "perf.data");
}

static const char *info_in_utc(void)
{
	return squeezed(OUTPUT(shell("TZ=UTC \"$ANYPERF\" info")));
}

TEST(info_tells_people_what_was_recorded)
{
	save_recording((struct fake_layout){.big_endian = true, .word_size = 4});

	const char *info = info_in_utc();

	assert_contains(info, "format perf.data in file form, big-endian, 32-bit\n"
			      "command perf record 'it'\\''s two'\n"
			      "started 2001-09-09 01:46:42 +0000\n"
			      "duration 2.500000 s (samples from 3.000000 to 5.500000)\n"
			      "records 8\nsamples 3\nlost samples 7\nthrottled 1 time\n");
	assert_contains(info, "host fakehost\narchitecture ppc\nkernel 6.1.0-fake\n");
	assert_contains(info, "cycles 2 123 997 Hz\ninstructions 1 50 every 50, 7 lost\n");
	assert_contains(info, "Build ids\n" ID_A " /bin/app\n" ID_B " /lib/idle.so");
}

TEST(info_reads_a_compressed_pipe)
{
	save_recording((struct fake_layout){.form = FAKE_PIPE, .zstd = true});

	const char *info = squeezed(OUTPUT(ANYPERF_PIPED("perf.data", "info", "-i", "-")));

	assert_contains(info, "pipe form, little-endian, 64-bit, records compressed with zstd\n");
	assert_contains(info, "cycles 2 123 997 Hz\n");
}

TEST(info_as_json_is_what_python_reads)
{
	if (!have_program("python3"))
		test_skip("python3 is not installed");
	save_recording((struct fake_layout){0});
	write_text("info.json", OUTPUT(ANYPERF("info", "--json")));
	write_text("show.py",
		   "import json\n"
		   "info = json.load(open('info.json'))\n"
		   "print(info['recorder']['command_line'], info['machine']['cpu_id'])\n"
		   "print(info['time']['started_unix'], info['time']['duration_ns'])\n"
		   "for e in info['events']:\n"
		   "    print(e['name'], e['frequency'], e['samples'], e['lost_samples'])\n"
		   "print(*info['build_ids'][0].values())\n");
	assert_text(OUTPUT(RUN("python3", "show.py")),
		    "['perf', 'record', \"it's two\"] None\n1000000002 2500000000\n"
		    "cycles 997 2 0\ninstructions None 1 7\n/bin/app " ID_A "\n");
}

TEST(stats_count_records_by_type_and_samples_by_event)
{
	save_recording((struct fake_layout){0});
	assert_text(OUTPUT(ANYPERF("report", "--stats")),
		    "\nAggregated stats:\n"
		    "               TOTAL events:          8\n"
		    "            THROTTLE events:          1  (12.5%)\n"
		    "              SAMPLE events:          3  (37.5%)\n"
		    "               MMAP2 events:          3  (37.5%)\n"
		    "        LOST_SAMPLES events:          1  (12.5%)\n"
		    "cycles stats:\n"
		    "              SAMPLE events:          2\n"
		    "instructions stats:\n"
		    "              SAMPLE events:          1\n"
		    "        LOST_SAMPLES events:          7\n");
}

TEST(a_member_of_a_group_has_a_sample_when_it_has_advanced)
{
	struct fake *fake = FAKE(.big_endian = true);

	for (u64 config = 0; config < 2; config++)
		FAKE_EVENT(fake, .name = config ? "instructions" : "cycles", .config = config,
			   .sample_type = FAKE_USUAL_FIELDS | PERF_SAMPLE_READ,
			   .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID);
	FAKE_SAMPLE(fake, .pid = 7, .time = 1, .counts = LIST(10, 0));
	FAKE_SAMPLE(fake, .pid = 7, .time = 2, .counts = LIST(25, 4));
	FAKE_SAMPLE(fake, .pid = 7, .time = 3, .counts = LIST(30, 4));
	fake_save(fake, "perf.data");
	assert_contains(info_in_utc(), "cycles 3 30 ");
	assert_contains(info_in_utc(), "instructions 1 4 ");
}

TEST(buildid_list_finds_the_sampled_files_in_the_mappings)
{
	save_recording((struct fake_layout){0});
	assert_text(OUTPUT(ANYPERF("buildid-list")), ID_A " /bin/app\n");
	assert_text(OUTPUT(ANYPERF("buildid-list", "--with-hits")), ID_A " /bin/app\n");
	assert_status(ANYPERF("buildid-list", "-k"), 1);
}

TEST(hits_follow_forks_and_call_chains)
{
	struct fake *fake = FAKE(.word_size = 8);

	FAKE_EVENT(fake, .name = "cycles",
		   .sample_type = FAKE_USUAL_FIELDS | PERF_SAMPLE_CALLCHAIN);
	fake_build_id(fake, "/bin/app", ID_A, false);
	fake_build_id(fake, "/lib/idle.so", ID_B, false);
	FAKE_MMAP(fake, .pid = 7, .time = 1, .start = 0x1000, .size = 0x1000, .path = "/bin/app");
	FAKE_MMAP(fake, .pid = 7, .time = 1, .start = 0x3000, .size = 0x1000,
		  .path = "/lib/no-id.so");
	FAKE_FORK(fake, .pid = 8, .time = 2, .parent_pid = 7);
	FAKE_MMAP(fake, .pid = 7, .time = 3, .start = 0x3000, .size = 0x1000,
		  .path = "/lib/idle.so");
	FAKE_SAMPLE(fake, .pid = 8, .time = 4, .ip = 0x3010,
		    .chain = LIST(PERF_CONTEXT_USER, 0x3010, 0x1010, 0x9000));
	fake_save(fake, "perf.data");
	assert_text(OUTPUT(ANYPERF("buildid-list")), ID_A " /bin/app\n" ID_B " /lib/idle.so\n");
	assert_squeezed(OUTPUT(ANYPERF("buildid-list", "-H")), ID_A " /bin/app\n/lib/no-id.so\n");
}
