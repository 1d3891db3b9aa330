/* Reading ahead and previewing take nothing from the batches. */
#include "format/stream.h"
#include "story.h"

enum { SAMPLES = 100000 };

static struct error *ignore_change(void *context UNUSED, size_t recording UNUSED,
				   const struct record *change UNUSED, u64 epoch UNUSED)
{
	return NULL;
}

struct seen {
	size_t samples;
	u64 sum_of_times;
};

static void see(struct seen *seen, const struct refs *refs)
{
	struct record record;

	assert_non_null(refs);
	VECTOR_EACH(refs, ref) {
		assert_true(ref_decode(ref, &record));
		assert_int_equal(record.kind, RECORD_SAMPLE);
		seen->samples++;
		seen->sum_of_times += record.time;
	}
}

static void check_preview(const char *path, bool ordered)
{
	struct recording *recording;
	struct stream *stream;
	struct batch batch = {0};
	struct refs refs = {0};
	struct seen previewed = {0}, batched = {0};
	u64 epoch;

	assert_null(recording_open(path, &recording));
	assert_null(stream_create(
		&(struct stream_options){&recording, 1, BIT(RECORD_SAMPLE), ordered, ignore_change},
		&stream));
	for (bool more = true; more;)
		assert_null(stream_read_ahead(stream, &more));
	for (bool more = true; more; see(&previewed, &refs))
		assert_null(stream_preview(stream, &refs, &epoch, &more));
	for (bool filled = true; filled; see(&batched, batch_refs(&batch, &refs)))
		assert_null(stream_next(stream, &batch, &filled));

	/* The whole file is read ahead, so that all of it is due. */
	assert_int_equal(previewed.samples, SAMPLES);
	assert_int_equal(batched.samples, SAMPLES);
	assert_int_equal(previewed.sum_of_times, batched.sum_of_times);
	VECTOR_FREE(&refs);
	batch_free(stream, &batch);
	stream_destroy(stream);
	recording_close(recording);
}

TEST(the_batches_bring_previewed_samples_again)
{
	fake_save(STORY(SAMPLES, .big_endian = true).fake, "plain.data");
	fake_save(STORY(SAMPLES, .zstd = true).fake, "zstd.data");
	for (int ordered = 0; ordered < 2; ordered++) {
		check_preview("plain.data", ordered);
		check_preview("zstd.data", ordered);
	}
}
