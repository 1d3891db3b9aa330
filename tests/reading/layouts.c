/* The same recording gives the same text, however it was written. */
#include <string.h>

#include "story.h"

enum { SAMPLES = 100 };

static void check_saved(struct story story, const char *path)
{
	fake_save(story.fake, path);
	check_story(script_story(path), 0, story.samples, path);
}

static void check_each_machine(struct fake_layout layout)
{
	for (unsigned machine = 0; machine < 4; machine++) {
		layout.big_endian = machine & 1;
		layout.word_size = machine & 2 ? 4 : 8;

		const char *path = formatted("%s-%u-%zu.data", layout.big_endian ? "big" : "little",
					     layout.word_size, layout.zstd_step);

		check_saved(story_create(layout, SAMPLES), path);
		/* These come from feature sections, so they show that the bitmap was understood. */
		assert_contains(OUTPUT(ANYPERF("script", "--header", "-i", path)), "fakehost");
		assert_int_equal(
			count_occurrences(OUTPUT(ANYPERF("script", "-F", "event", "-i", path)),
					  "page-faults:"),
			SAMPLES / 2);
	}
}

TEST(files)
{
	check_each_machine((struct fake_layout){.form = FAKE_FILE});
}

TEST(pipes)
{
	check_each_machine((struct fake_layout){.form = FAKE_PIPE});
}

TEST(directories)
{
	check_each_machine((struct fake_layout){.form = FAKE_DIRECTORY});
}

TEST(compressed_files)
{
	check_each_machine((struct fake_layout){.zstd = true});
}

TEST(compressed_pipes)
{
	check_each_machine((struct fake_layout){.form = FAKE_PIPE, .zstd = true});
}

TEST(compressed_directories)
{
	check_each_machine((struct fake_layout){.form = FAKE_DIRECTORY, .zstd = true});
}

TEST(records_may_straddle_compressed_records)
{
	static const size_t steps[] = {1, 5, 8, 57, 60000};

	for (size_t i = 0; i < 2 * COUNT_OF(steps); i++)
		check_each_machine((struct fake_layout){
			.zstd = true, .zstd_step = steps[i / 2], .zstd_padded = i % 2});
}

TEST(attributes_of_any_age)
{
	static const u32 sizes[] = {64, 72, 80, 96, 104, 112, 120, 128, 136, 144, 176, 256, 1024};

	for (size_t i = 0; i < 4 * COUNT_OF(sizes); i++)
		check_saved(STORY(10, .attr_size = sizes[i / 4], .big_endian = i & 1,
				  .form = i & 2 ? FAKE_PIPE : FAKE_FILE),
			    formatted("size-%u-%zu.data", sizes[i / 4], i % 4));
}

TEST(the_first_magic)
{
	for (int big_endian = 0; big_endian < 2; big_endian++) {
		struct blob file =
			fake_build(STORY(SAMPLES, .big_endian = big_endian, .attr_size = 64).fake);

		/* It was written as text, so it does not tell the byte order. */
		blob_patch(&file, 0, big_endian ? 0x5045524646494c45 : 0x454c494646524550, 8);
		REQUIRE(memcmp(file.data, "PERFFILE", 8) == 0);
		write_file("old.data", file.data, file.size);
		check_story(script_story("old.data"), 0, SAMPLES, big_endian ? "big" : "little");
	}
}

TEST(unknown_records_and_sections_are_skipped)
{
	static const u32 types[] = {50, 63, 100, 4000, 60000};

	for (unsigned variant = 0; variant < 8; variant++) {
		struct story story =
			STORY(0, .big_endian = variant & 1, .word_size = variant & 2 ? 4 : 8,
			      .form = variant & 4 ? FAKE_PIPE : FAKE_FILE);
		struct story later = story_create(story.fake->layout, SAMPLES);
		struct blob *records = &story.fake->streams[0], body = fake_blob(story.fake);

		blob_string(&body, "fifteen letters");
		records->size = 0;
		for (size_t i = 0; i < COUNT_OF(types); i++)
			FAKE_RECORD(story.fake, .type = types[i], .body = body);
		blob_append(records, &later.fake->streams[0]);
		blob_append(fake_feature(story.fake, 60), &body);
		blob_append(fake_feature(story.fake, 200), &body);
		fake_feature(story.fake, 61);
		story.samples = SAMPLES;
		check_saved(story, formatted("variant-%u.data", variant));
	}
}

TEST(a_lone_event_needs_neither_ids_nor_times)
{
	struct fake *fake = FAKE(.big_endian = true, .attr_size = 64);

	FAKE_EVENT(fake, .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID, .no_ids = true,
		   .no_sample_id_all = true);
	FAKE_COMM(fake, .pid = 7, .name = "before");
	FAKE_SAMPLE(fake, .pid = 7, .ip = 0x20);
	FAKE_COMM(fake, .pid = 7, .name = "after");
	FAKE_SAMPLE(fake, .pid = 7, .ip = 0x10);
	fake_save(fake, "perf.data");
	assert_squeezed(OUTPUT(ANYPERF("script", "-F", "comm,ip")), "before 20\nafter 10\n");
}

TEST(a_recording_may_have_no_samples)
{
	check_saved(STORY(0, .form = FAKE_FILE), "file.data");
	check_saved(STORY(0, .form = FAKE_PIPE), "pipe.data");
}
