#include "story.h"

#include <string.h>

/* Two processes and two events take turns. The child is forked, and then runs another program. */
enum { PARENT = 0x10203, CHILD = 0x10405, THREAD = 0x10607, TEXT = 0x400000, ROUND = 16 };

static struct fake_sample sample_at(size_t index)
{
	bool child = index % 3 == 1;

	return (struct fake_sample){
		.pid = child ? CHILD : PARENT,
		.tid = index % 3 == 2 ? THREAD : (child ? CHILD : PARENT),
		.time = 5000 * NS_PER_SECOND + 1000 * (u64)index,
		.cpu = (u32)(index % 4),
		.event = (unsigned)(index % 2),
		.ip = TEXT + index * 52 % KIB(64),
		.period = BIT(33) + index,
	};
}

static void begin(struct fake *fake)
{
	FAKE_EVENT(fake, .name = "cpu-clock");
	FAKE_EVENT(fake, .name = "page-faults", .type = PERF_TYPE_SOFTWARE,
		   .config = PERF_COUNT_SW_PAGE_FAULTS);
	FAKE_COMM(fake, .pid = PARENT, .time = 1, .name = "parent");
	FAKE_MMAP(fake, .pid = PARENT, .time = 2, .start = TEXT, .size = KIB(64),
		  .path = "/story/parent", .old = true);
	FAKE_FORK(fake, .pid = PARENT, .tid = THREAD, .time = 3, .parent_pid = PARENT);
	FAKE_FORK(fake, .pid = CHILD, .time = 4, .parent_pid = PARENT);
	FAKE_COMM(fake, .pid = CHILD, .time = 5, .name = "child", .exec = true);
	FAKE_MMAP(fake, .pid = CHILD, .time = 6, .start = TEXT, .size = KIB(64),
		  .path = "/story/child");
}

struct story story_create(struct fake_layout layout, size_t samples)
{
	struct story story = {fake_create(layout), samples, test_alloc(samples * sizeof(size_t))};
	struct fake *fake = story.fake;

	begin(fake);
	for (size_t i = 0; i < samples; i++) {
		struct fake_sample sample = sample_at(i);

		if (layout.form == FAKE_DIRECTORY)
			fake->stream = 1 + sample.cpu;
		else if (i && i % ROUND == 0)
			fake_round(fake);
		fake_sample(fake, sample);
		story.ends[i] = fake->streams[fake->stream].size;
	}
	return story;
}

const char *story_text(size_t samples)
{
	struct blob text = {0};

	for (size_t i = 0; i < samples; i++) {
		struct fake_sample sample = sample_at(i);
		const char *name = sample.pid == CHILD ? "child" : "parent";
		char *line = formatted(
			"%s %u/%u [%03u] 5000.%06zu: %" PRIu64 " %" PRIx64 " (/story/%s)\n", name,
			sample.pid, sample.tid, sample.cpu, i, sample.period, sample.ip, name);

		blob_bytes(&text, line, strlen(line));
	}
	blob_string(&text, "");
	return (const char *)text.data;
}

struct run script_story(const char *path)
{
	return ANYPERF("script", STORY_FIELDS, "-i", path);
}

void check_story(struct run run, int status, size_t samples, const char *what)
{
	if (run.status != status || count_lines(run.out) != samples)
		FAIL("%s: %zu samples and status %d instead of %zu and %d; standard error:\n%s",
		     what, count_lines(run.out), run.status, samples, status, run.err);
	assert_text(squeezed(run.out), story_text(samples));
}
