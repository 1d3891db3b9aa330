/* The new file as a whole, and its events. */
#include "base/file.h"
#include "format/describe/features.h"
#include "format/perf/private.h"
#include "format/perf/rewrite_parts.h"
#include "format/perf/writer.h"

/* What perf 6.1 knows of an attribute. */
enum {
	PORTABLE_ATTR_SIZE = 128,
	PORTABLE_FIELDS = (SAMPLE_WEIGHT_STRUCT << 1) - 1,
	PORTABLE_READ_FORMAT = (READ_LOST << 1) - 1,
	PORTABLE_BRANCH_TYPES = BRANCH_COUNTERS - 1,
};
#define PORTABLE_FLAGS (BIT(ATTR_DEFER_CALLCHAIN) - 1)

/* From this size on, a system call costs less than a copy into the buffer. */
#define LONG_RUN KIB(32)

struct rewriter {
	const struct rewriting *rewriting;
	struct perf_writer writer;
	struct text attrs;
	VECTOR(struct written_event) events;
	size_t id_count;
	struct bytes run; /* records in a row that stay as they are, and are yet to be written */
	struct text sections[FEATURE_LIMIT];
};

u64 rewritten_fields(const struct rewriting *rewriting, const struct attr *attr)
{
	u64 fields = attr->sample_type;

	if (rewriting->portable)
		fields &= PORTABLE_FIELDS;
	if (!rewriting->unwound)
		return fields;
	if (fields & SAMPLE_STACK_USER)
		fields |= SAMPLE_CALLCHAIN;
	/* The registers at an interrupt of user code are the user's too. */
	return fields & ~(u64)(SAMPLE_STACK_USER | SAMPLE_REGS_USER | SAMPLE_REGS_INTR);
}

struct attr rewrite_attr(const struct rewriting *rewriting, const struct event *event)
{
	struct attr attr = event->attr;

	attr.sample_type = rewritten_fields(rewriting, &event->attr);
	if (rewriting->portable) {
		if (attr_has(&attr, ATTR_DEFER_CALLCHAIN))
			attr.flags &= ~BIT(ATTR_EXCLUDE_CALLCHAIN_USER);
		if (counts_per_thread(&attr))
			attr.flags &= ~BIT(ATTR_INHERIT);
		attr.flags &= PORTABLE_FLAGS;
		attr.read_format &= PORTABLE_READ_FORMAT;
		attr.branch_sample_type &= PORTABLE_BRANCH_TYPES;
		attr.aux_action = 0;
		/* perf refuses a whole file for a tracepoint without a format. */
		if (attr.type == EVENT_TRACEPOINT && !event->format)
			attr.type = EVENT_RAW;
	}
	if (rewriting->unwound) {
		attr.sample_regs_user = attr.sample_regs_intr = attr.sample_stack_user = 0;
		/* See event_has_unwound_chains(). */
		if (event->attr.sample_type & SAMPLE_STACK_USER)
			attr.flags |= BIT(ATTR_EXCLUDE_CALLCHAIN_USER);
	}
	return attr;
}

bool rewrite_needs_stream(const struct recording *recording)
{
	VECTOR_EACH(&recording->events, event)
		if (attr_has(&(*event)->attr, ATTR_DEFER_CALLCHAIN) ||
		    counts_per_thread(&(*event)->attr))
			return true;
	return false;
}

void rewrite_prepare_stream(struct recording *recording)
{
	((struct perf_reader *)recording->reader)->sums_counters = true;
}

static u32 attr_size(const struct rewriting *rewriting)
{
	u32 size = ATTR_FIRST_SIZE;

	if (rewriting->portable)
		return PORTABLE_ATTR_SIZE;
	VECTOR_EACH(&rewriting->recording->events, event)
		size = MAX(size, MIN((*event)->attr.size, (u32)ATTR_KNOWN_SIZE));
	return size;
}

/* The result is valid until the next call, or until more records are read. */
static struct error *list_events(struct rewriter *rewriter, struct written_events *result)
{
	const struct rewriting *rewriting = rewriter->rewriting;
	size_t size = attr_size(rewriting);

	rewriter->events.count = rewriter->id_count = 0;
	TRY_ALLOC(text_reserve(&rewriter->attrs, size * rewriting->recording->events.count));
	VECTOR_EACH(&rewriting->recording->events, each) {
		const struct event *event = *each;
		u8 *bytes = (u8 *)rewriter->attrs.data + size * event->index;
		struct written_event written = {
			{bytes, size}, event->ids.items, event->ids.count, event->name};
		struct attr attr = rewrite_attr(rewriting, event);

		attr.size = (u32)size;
		attr_encode(&attr, bytes, rewriting->big_endian);
		rewriter->id_count += event->ids.count;
		TRY_ALLOC(VECTOR_PUSH(&rewriter->events, written));
	}
	*result = (struct written_events){rewriter->events.items, rewriter->events.count};
	return NULL;
}

static struct error *end_run(void *context)
{
	struct rewriter *rewriter = context;
	struct output *output = &rewriter->writer.output;
	struct bytes run = rewriter->run;

	rewriter->run.size = 0;
	if (run.size >= LONG_RUN)
		return output_write(output, &(struct text){(char *)run.data, run.size});
	if (run.size)
		text_add(&output->text, run.data, run.size);
	return output_drain(output);
}

static struct error *copy_record(void *context, const struct record *record)
{
	struct rewriter *rewriter = context;
	struct bytes *run = &rewriter->run, bytes = whole_record(record);
	bool same = record_stays_the_same(rewriter->rewriting, record);

	if (!same || !run->size || run->data + run->size != bytes.data) {
		TRY(end_run(rewriter));
		run->data = bytes.data;
	}
	if (same)
		run->size += bytes.size;
	else
		rewrite_record(rewriter->rewriting, record, NULL, &rewriter->writer.output.text);
	return NULL;
}

static struct error *finish(struct rewriter *rewriter)
{
	size_t known = rewriter->events.count + rewriter->id_count;
	struct bytes features[FEATURE_LIMIT] = {0};
	struct written_events events = {0};

	TRY(list_events(rewriter, &events));
	for (unsigned feature = 0; feature < FEATURE_LIMIT; feature++) {
		struct text *section = &rewriter->sections[feature];

		if (feature == FEATURE_EVENT_DESC)
			perf_describe_events(section, events, rewriter->writer.big_endian);
		else if (!rewrite_feature(rewriter->rewriting, feature, section))
			continue;
		features[feature] =
			(struct bytes){(const u8 *)text_string(section), section->length};
		TRY_ALLOC(!section->failed);
	}
	/* A pipe may have told of more events among its samples. */
	return perf_writer_finish(&rewriter->writer, features,
				  events.count + rewriter->id_count > known ? &events : NULL);
}

static struct error *write_all(struct rewriter *rewriter, record_source *source, void *context)
{
	struct written_events events = {0};

	TRY(list_events(rewriter, &events));
	TRY(perf_writer_begin(&rewriter->writer, events));
	TRY(perf_writer_begin_data(&rewriter->writer));
	TRY(source ? source(context, &rewriter->writer.output)
		   : recording_lend_records(rewriter->rewriting->recording, ALL_RECORD_KINDS,
					    copy_record, end_run, rewriter));
	return finish(rewriter);
}

struct error *rewrite_file(const struct rewriting *rewriting, int fd, record_source *source,
			   void *context)
{
	const struct recording *recording = rewriting->recording;
	struct rewriter rewriter = {
		rewriting,
		{{.fd = fd},
		 rewriting->big_endian,
		 recording->word_size,
		 rewriting->big_endian != recording_machine_is_big_endian(recording)}};

	if (recording->is_trace_dat)
		return error_new(ERROR_FAILED, "%s: a trace.dat cannot be written as a perf.data",
				 recording_label(recording));

	struct error *error = write_all(&rewriter, source, context);

	for (unsigned feature = 0; feature < FEATURE_LIMIT; feature++)
		text_free(&rewriter.sections[feature]);
	text_free(&rewriter.attrs);
	VECTOR_FREE(&rewriter.events);
	perf_writer_free(&rewriter.writer);
	return error;
}

struct error *perf_data_rewrite(struct recording *recording, bool big_endian, int fd)
{
	return rewrite_file(&(struct rewriting){recording, big_endian}, fd, NULL, NULL);
}

struct error *rewrite_keep_date(const struct recording *recording, int fd)
{
	struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}, recording->status.st_mtim};
	u64 born = file_birth_time(fd);

	if (!S_ISREG(recording->status.st_mode))
		return NULL;
	/* What is made of a copy must look like one too. */
	if (born && recording_is_copy(recording,
				      recording->totals.last_time - recording->totals.first_time))
		times[1] = (struct timespec){(time_t)(born / NS_PER_SECOND),
					     (long)(born % NS_PER_SECOND)};
	return futimens(fd, times) < 0 ? error_from_errno("cannot set the output's date") : NULL;
}
