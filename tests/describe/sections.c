/* The feature sections, as `--header`, `evlist` and `buildid-list` show them. */
#include <string.h>

#include "format/describe/features.h"
#include "support/fake.h"
#include "support/run.h"

#define ID_A "0123456789abcdef0123456789abcdef01234567"
#define ID_B "ffeeddccbbaa99887766554433221100"

enum { HAS_SIZE = 1 << 15 };

static const char *const machines[] = {"armhf", "ppc64", "s390x"};

static struct fake *one_event(struct fake_layout layout)
{
	struct fake *fake = fake_create(layout);

	FAKE_EVENT(fake, .name = "cpu-clock");
	return fake;
}

static const char *full_header(struct fake *fake)
{
	fake_save(fake, "perf.data");
	return OUTPUT(ANYPERF("report", "--header-only", "-I"));
}

static void put_strings(struct blob *blob, const char *const *strings)
{
	for (; *strings; strings++)
		blob_sized_string(blob, *strings);
}

/* These depend on the file's date, or on the version of the perf that read it. */
static bool varies(const char *line)
{
	return strstr(line, "captured on") || strstr(line, "# event :") ||
	       strstr(line, "missing features");
}

TEST(the_header_has_every_line_that_the_recording_machine_printed)
{
	for (size_t i = 0; i < COUNT_OF(machines); i++) {
		const char *data = fixture(formatted("%s/flat.data", machines[i]));
		const char *ours = OUTPUT(ANYPERF("report", "--header-only", "-i", data));
		char *theirs = formatted(
			"%s", read_text(fixture(formatted("%s/flat.header.txt", machines[i]))));

		assert_contains(theirs, "# hostname : ");
		for (const char *line; (line = strsep(&theirs, "\n"));)
			if (!varies(line))
				assert_contains(ours, formatted("%s\n", line));
	}
}

TEST(build_ids_are_those_that_the_recording_machine_listed)
{
	for (size_t i = 0; i < COUNT_OF(machines); i++) {
		const char *data = fixture(formatted("%s/flat.data", machines[i]));
		const char *list = fixture(formatted("%s/flat.buildids.txt", machines[i]));

		assert_text(OUTPUT(ANYPERF("buildid-list", "-i", data)),
			    OUTPUT(RUN("sort", "-k2", list)));
	}
}

static void add_topology(struct fake *fake)
{
	struct blob *counts = fake_feature(fake, FEATURE_NRCPUS);
	struct blob *cpus = fake_feature(fake, FEATURE_CPU_TOPOLOGY);
	struct blob *memory = fake_feature(fake, FEATURE_MEM_TOPOLOGY);
	const u32 cores_and_sockets[] = {4, 0, 5, 1};
	const u64 node[] = {1, 1, MIB(128), 1, 0, 40, 40};

	blob_u32(counts, 2);
	blob_u32(counts, 1);
	for (int list = 0; list < 2; list++) {
		blob_u32(cpus, 1);
		blob_sized_string(cpus, "0-1");
	}
	for (size_t i = 0; i < COUNT_OF(cores_and_sockets); i++)
		blob_u32(cpus, cores_and_sockets[i]);
	blob_u32(cpus, 1);
	blob_sized_string(cpus, "0,1");
	blob_u32(cpus, 2);
	blob_u32(cpus, 3);

	for (size_t i = 1; i < COUNT_OF(node); i++)
		blob_u64(memory, node[i]);
	if (fake->layout.word_size == 4) {
		blob_u32(memory, 0x7);
		blob_u32(memory, 0x2);
	} else {
		blob_u64(memory, 0x200000007);
	}
}

TEST(topology_reads_alike_in_every_byte_order_and_word_size)
{
	for (unsigned variant = 0; variant < 4; variant++) {
		struct fake *fake =
			one_event((struct fake_layout){variant & 1, variant & 2 ? 4 : 8});

		add_topology(fake);

		const char *header = full_header(fake);

		assert_contains(header, "# nrcpus online : 1\n# nrcpus avail : 2\n");
		assert_contains(header, "# sibling dies    : 0,1\n");
		assert_contains(header, "# CPU 1: Core ID 5, Die ID 3, Socket ID 1\n");
		assert_contains(header, "#    0 [512M]: 0-2,33\n");
		assert_contains(OUTPUT(ANYPERF("report", "--header-only")),
				"# CPU_TOPOLOGY info available, use -I to display\n");
	}
}

TEST(hybrid_pmus_are_named_from_the_recording)
{
	struct fake *fake = FAKE(.big_endian = true);
	struct blob *mappings = fake_feature(fake, FEATURE_PMU_MAPPINGS);
	struct blob *capabilities = fake_feature(fake, FEATURE_PMU_CAPS);

	FAKE_EVENT(fake, .name = "cpu_atom/instructions/", .config = (u64)7 << 32 | 1);
	blob_u32(mappings, 1);
	blob_u32(mappings, 7);
	blob_sized_string(mappings, "cpu_atom");
	blob_u32(capabilities, 1);
	blob_u32(capabilities, 2);
	put_strings(capabilities, STRINGS("branches", "32", "max_precise", "3", "cpu_atom"));

	const char *header = full_header(fake);

	assert_contains(header, "config = 0x700000001 (cpu_atom/PERF_COUNT_HW_INSTRUCTIONS/)");
	assert_contains(header, "# cpu_atom pmu capabilities: branches=32, max_precise=3\n");
}

static struct fake *with_group(enum fake_form form, u32 leader, u32 members)
{
	struct fake *fake = FAKE(.form = form);
	struct blob *groups = fake_feature(fake, FEATURE_GROUP_DESC);

	FAKE_EVENT(fake, .name = "cycles", .period = 99, .frequency = true);
	FAKE_EVENT(fake, .name = "instructions", .config = 1, .period = 5000);
	FAKE_EVENT(fake, .name = "branches", .config = 4);
	blob_u32(groups, 1);
	blob_sized_string(groups, "{anon_group}");
	blob_u32(groups, leader);
	blob_u32(groups, members);
	return fake;
}

TEST(evlist_shows_names_rates_and_groups)
{
	for (enum fake_form form = FAKE_FILE; form <= FAKE_DIRECTORY; form++) {
		const char *path = formatted("%d.data", form);

		fake_save(with_group(form, 1, 2), path);
		assert_text(OUTPUT(ANYPERF("evlist", "-i", path)),
			    "cycles\ninstructions\nbranches\n");
		assert_text(OUTPUT(ANYPERF("evlist", "-g", "-i", path)),
			    "cycles\n{instructions,branches}\n");
		assert_contains(OUTPUT(ANYPERF("evlist", "-F", "-i", path)),
				"cycles: sample_freq=99\ninstructions: sample_period=5000\n");
		assert_contains(
			OUTPUT(ANYPERF("evlist", "-v", "-i", path)),
			"instructions: type: 0 (PERF_TYPE_HARDWARE), size: 128, config: 0x1 "
			"(PERF_COUNT_HW_INSTRUCTIONS), { sample_period, sample_freq }: 5000, "
			"sample_type: IP|TID|TIME|CPU|PERIOD|IDENTIFIER");
	}
}

TEST(a_group_beyond_the_events_costs_only_the_group)
{
	fake_save(with_group(FAKE_FILE, 2, 2), "perf.data");

	struct run run = ANYPERF("evlist", "-g");

	assert_status(run, 3);
	assert_text(run.out, "cycles\ninstructions\nbranches\n");
	assert_contains(run.err, "GROUP_DESC");
}

TEST(simpleperf_names_its_events_in_meta_info)
{
	struct fake *fake = FAKE(.word_size = 8);
	struct blob *info = fake_feature(fake, FEATURE_SIMPLEPERF_META_INFO);

	FAKE_EVENT(fake, .type = PERF_TYPE_TRACEPOINT, .config = 91);
	FAKE_EVENT(fake, .type = PERF_TYPE_RAW, .config = 17,
		   .flags = BIT(ATTR_EXCLUDE_KERNEL) | BIT(ATTR_EXCLUDE_HV));
	blob_string(info, "event_type_info");
	blob_string(info, "raw-cpu-cycles,4,17\nsched:sched_switch,2,91");
	fake_save(fake, "perf.data");
	assert_text(OUTPUT(ANYPERF("evlist")), "sched:sched_switch\nraw-cpu-cycles:u\n");
}

static void put_build_id(struct blob *section, u16 misc, bool has_pid, const char *id,
			 const char *path)
{
	size_t start = section->size;

	blob_u32(section, 0);
	blob_u16(section, misc);
	blob_u16(section, 0);
	if (has_pid)
		blob_u32(section, UINT32_MAX);
	blob_hex(section, id, 20);
	blob_number(section, misc & HAS_SIZE ? strlen(id) / 2 : 0, 1);
	blob_zeros(section, 3);
	blob_string(section, path);
	blob_align(section, 4);
	blob_patch(section, start + 6, section->size - start, 2);
}

TEST(build_ids_of_every_age_are_read)
{
	for (int big_endian = 0; big_endian < 2; big_endian++) {
		struct fake *fake = one_event((struct fake_layout){big_endian});
		struct blob *section = fake_feature(fake, FEATURE_BUILD_ID);

		put_build_id(section, PERF_RECORD_MISC_KERNEL, false, ID_A, "[kernel.kallsyms]");
		put_build_id(section, PERF_RECORD_MISC_USER, true, ID_B, "/padded");
		put_build_id(section, PERF_RECORD_MISC_USER | HAS_SIZE, true, "abcd00", "/sized");
		fake_save(fake, "perf.data");
		assert_squeezed(OUTPUT(ANYPERF("buildid-list")),
				ID_B " /padded\nabcd00 /sized\n" ID_A " [kernel.kallsyms]\n");
		assert_text(OUTPUT(ANYPERF("buildid-list", "-k")), ID_A "\n");
	}
}

TEST(text_from_sections_cannot_drive_a_terminal)
{
	struct fake *fake = FAKE(.host = "a\x1b[2J\nb");

	FAKE_EVENT(fake, .name = "x\x1b]0;");
	fake_build_id(fake, "/bin/\x1b[H", ID_A, false);
	assert_contains(full_header(fake), "# hostname : a\\x1b[2J\\nb\n");
	assert_lacks(full_header(fake), "\x1b");
	assert_lacks(OUTPUT(ANYPERF("evlist", "-v")), "\x1b");
	assert_lacks(OUTPUT(ANYPERF("buildid-list")), "\x1b");
	assert_lacks(OUTPUT(ANYPERF("info")), "\x1b");
}

TEST(a_section_that_ends_early_costs_only_itself)
{
	struct fake *fake = one_event((struct fake_layout){0});
	struct blob *nodes = fake_feature(fake, FEATURE_NUMA_TOPOLOGY);

	blob_u32(nodes, UINT32_MAX);
	blob_u32(fake_feature(fake, FEATURE_CACHE_LINE_SIZE), 128);
	fake_save(fake, "perf.data");

	struct run run = ANYPERF("report", "--header-only", "-I");

	assert_status(run, 3);
	assert_contains(run.out, "# cacheline size: 128\n");
	assert_contains(run.err, "NUMA_TOPOLOGY");
	assert_lines(run.err, 1);
}

TEST(random_sections_are_shown_or_called_damaged)
{
	struct random random = {2};

	for (int round = 0; round < 60; round++) {
		struct fake *fake = one_event((struct fake_layout){round & 1});

		for (unsigned feature = FEATURE_NRCPUS; feature <= FEATURE_CACHE_LINE_SIZE;
		     feature++) {
			if (feature == FEATURE_EVENT_DESC || feature == FEATURE_DIR_FORMAT)
				continue;
			/* Mostly small numbers, which pass for counts and lengths. */
			for (u64 left = random_below(&random, 80); left; left--)
				blob_u32(fake_feature(fake, feature),
					 (u32)random_below(&random, left % 16 ? 5 : BIT(32)));
		}
		fake_save(fake, "perf.data");

		struct run run = ANYPERF("report", "--header-only", "-I");

		assert_status(run, *run.err ? 3 : 0);
		assert_contains(run.out, "# missing features: ");
	}
}
