/* Damage costs only what is damaged, and is always said. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "story.h"

enum { SAMPLES = 40, SAMPLE_SIZE = 56, DAMAGED = 3 };

static size_t samples_within(const struct story *story, size_t size)
{
	size_t whole = 0;

	while (whole < story->samples && story->fake->data_offset + story->ends[whole] <= size)
		whole++;
	return whole;
}

static struct run script_bytes(const void *data, size_t size)
{
	write_file("bad.data", data, size);
	return script_story("bad.data");
}

static void check_refused(struct run run, const char *name)
{
	assert_status(run, 1);
	assert_text(run.out, "");
	assert_lines(run.err, 1);
	assert_contains(run.err, name);
}

TEST(a_file_cut_among_its_records)
{
	for (int big_endian = 0; big_endian < 2; big_endian++) {
		struct story story = STORY(SAMPLES, .big_endian = big_endian);
		struct blob file = fake_build(story.fake);
		size_t start = story.fake->data_offset;

		/* The step shares no factor with a record's size, so it meets every part of one. */
		for (size_t size = start; size < start + story.ends[SAMPLES - 1]; size += 45)
			check_story(script_bytes(file.data, size), DAMAGED,
				    samples_within(&story, size), formatted("cut at %zu", size));
	}
}

TEST(a_cut_is_described)
{
	struct story story = STORY(SAMPLES, .form = FAKE_FILE);
	struct blob file = fake_build(story.fake);
	size_t size = story.fake->data_offset + story.ends[28];
	struct run run = script_bytes(file.data, size);
	const char *line = lines_with(run.err, "bad.data");

	check_story(run, DAMAGED, 29, "cut between records");
	assert_contains(line, " 29 ");
	assert_contains(line, formatted(" %zu", size));
	check_story(ANYPERF_PIPED("bad.data", "script", STORY_FIELDS, "-i", "-"), DAMAGED, 29,
		    "piped");
}

TEST(a_file_cut_among_its_feature_sections)
{
	struct story story = STORY(SAMPLES, .big_endian = true, .word_size = 4);
	struct blob file = fake_build(story.fake);

	for (size_t size = story.fake->data_offset + story.ends[SAMPLES - 1]; size < file.size;
	     size += 23)
		check_story(script_bytes(file.data, size), DAMAGED, SAMPLES,
			    formatted("cut at %zu", size));
}

TEST(a_file_cut_before_its_records)
{
	struct story story = STORY(SAMPLES, .form = FAKE_FILE);
	struct blob file = fake_build(story.fake);

	for (size_t size = 0; size < story.fake->data_offset; size += 13)
		check_refused(script_bytes(file.data, size), "bad.data");
}

TEST(a_cut_pipe)
{
	struct story story = STORY(SAMPLES, .form = FAKE_PIPE);
	struct blob file = fake_build(story.fake);

	for (size_t missing = 1; missing < SAMPLE_SIZE; missing += 3) {
		check_story(script_bytes(file.data, file.size - missing), DAMAGED, SAMPLES - 1,
			    formatted("%zu bytes missing", missing));
		check_story(ANYPERF_PIPED("bad.data", "script", STORY_FIELDS, "-i", "-"), DAMAGED,
			    SAMPLES - 1, formatted("%zu bytes missing, piped", missing));
	}
}

/* The last compressed record is cut, and the one before it ends inside a sample. */
TEST(a_cut_among_compressed_records)
{
	enum { STEP = 1001 };
	struct story story = STORY(SAMPLES, .form = FAKE_PIPE, .zstd = true, .zstd_step = STEP);
	struct blob file = fake_build(story.fake);
	size_t kept = story.fake->streams[0].size / STEP * STEP;

	check_story(script_bytes(file.data, file.size - 10), DAMAGED,
		    samples_within(&story, story.fake->data_offset + kept), "cut");
}

TEST(a_cut_part_of_a_directory)
{
	fake_save(STORY(SAMPLES, .form = FAKE_DIRECTORY).fake, "folder");

	struct bytes part = read_file("folder/data.3");

	write_file("folder/data.3", part.data, part.size - 1);
	check_story(script_story("folder"), DAMAGED, SAMPLES - 1, "folder");
}

TEST(a_missing_part_of_a_directory)
{
	fake_save(STORY(SAMPLES, .form = FAKE_DIRECTORY).fake, "folder");
	REQUIRE(unlink("folder/data.1") == 0);

	struct run run = script_story("folder");

	assert_status(run, DAMAGED);
	assert_contains(run.err, "data.1 is missing");
}

TEST(a_killed_recorder)
{
	for (unsigned variant = 0; variant < 4; variant++) {
		struct story story = STORY(SAMPLES, .unfinished = true, .big_endian = variant & 1,
					   .zstd = variant & 2);
		struct blob file = fake_build(story.fake);
		struct run run = script_bytes(file.data, file.size);

		check_story(run, DAMAGED, SAMPLES, formatted("variant %u", variant));
		assert_contains(lines_with(run.err, "bad.data"), " 40 ");

		/* After a crash of the machine, the file may be longer than what was written. */
		blob_zeros(&file, 4096);
		check_story(script_bytes(file.data, file.size), DAMAGED, SAMPLES, "zeros");
	}
}

TEST(reading_resumes_after_a_record_of_impossible_size)
{
	for (u16 size = 0; size < 8; size += 7) {
		struct story story = STORY(SAMPLES, .form = FAKE_FILE);
		struct blob file = fake_build(story.fake);
		size_t offset = story.fake->data_offset + story.ends[9];

		blob_patch(&file, offset + 6, size, 2);

		struct run run = script_bytes(file.data, file.size);

		assert_status(run, DAMAGED);
		assert_lines(run.out, SAMPLES - 1);
		assert_lacks(run.out, "5000.000010:");
		assert_contains(squeezed(run.out), story_text(SAMPLES) + strlen(story_text(11)));
		assert_contains(lines_with(run.err, "bad.data"), formatted(" %zu", offset));
	}
}

TEST(a_bad_sample_costs_only_itself)
{
	struct fake *fake = FAKE(.form = FAKE_FILE);
	struct blob *records = &fake->streams[0];

	FAKE_EVENT(fake, .name = "cpu-clock",
		   .sample_type = FAKE_USUAL_FIELDS | PERF_SAMPLE_CALLCHAIN);
	FAKE_SAMPLE(fake, .pid = 7, .time = 1000);
	FAKE_SAMPLE(fake, .pid = 8, .time = 2000);
	/* The chain's length, which wraps to 0 when counted in bytes. */
	blob_patch(records, records->size - 8, BIT(61), 8);
	FAKE_SAMPLE(fake, .pid = 9, .time = 3000);
	fake_save(fake, "perf.data");

	struct run run = ANYPERF("script", "-F", "tid");

	assert_status(run, DAMAGED);
	assert_squeezed(run.out, "7\n9\n");
	assert_contains(run.err, "perf.data");
}

TEST(what_is_no_recording_is_refused_in_one_line)
{
	write_text("text", "These are not the bytes of a recording, however many follow.\n");
	write_text("new\nline\033[2J", "nor these");
	REQUIRE(mkdir("folder", 0700) == 0);
	check_refused(script_story("text"), "text");
	check_refused(script_story("folder"), "folder");
	check_refused(script_story("missing"), "No such file");
	check_refused(script_story("new\nline\033[2J"), "new\\nline\\x1b[2J");
	check_refused(script_story("/dev/zero"), "/dev/zero");
	check_refused(script_story(anyperf_path()), anyperf_path());
}

TEST(a_bad_header_is_refused_with_an_offset)
{
	/* An attribute's size, and the place and size of all attributes. */
	static const struct {
		size_t offset;
		u64 value;
	} changes[] = {{16, 0}, {16, 17}, {16, BIT(62)}, {24, UINT64_MAX - 8}, {32, BIT(40)}};

	for (size_t i = 0; i < COUNT_OF(changes); i++) {
		struct blob file = fake_build(STORY(SAMPLES, .form = FAKE_FILE).fake);

		blob_patch(&file, changes[i].offset, changes[i].value, 8);

		struct run run = script_bytes(file.data, file.size);

		check_refused(run, "bad.data");
		assert_contains(run.err, "offset");
	}
}

/* The full pipe holds the reader back until the file has shrunk. */
TEST(a_file_that_shrinks_is_an_error)
{
	fake_save(STORY(500000, .form = FAKE_FILE).fake, "perf.data");

	struct run run = shell("{ \"$ANYPERF\" script --jobs 2; echo $? >status; } |"
			       "{ read -r line; truncate -s 4096 perf.data; cat >/dev/null; }");

	assert_text(read_text("status"), "1\n");
	assert_contains(run.err, "shr");
}
