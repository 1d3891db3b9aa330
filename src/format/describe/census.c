#include "format/describe/census.h"

#include "format/stream.h"

struct file_key {
	struct bytes path;
	const struct build_id *build_id;
};

static bool is_file(const void *item, const void *wanted)
{
	const struct census_file *file = item;
	const struct file_key *key = wanted;

	return bytes_equal(bytes_of(file->path), key->path) &&
	       file->build_id.size == key->build_id->size &&
	       memcmp(file->build_id.bytes, key->build_id->bytes, key->build_id->size) == 0;
}

/* perf names the kernel after the vmlinux that it found, if it found one. */
static bool is_kernel(const char *path, enum cpu_mode mode)
{
	return strcmp(path, KERNEL_NAME) == 0 ||
	       (mode == MODE_KERNEL && strstr(path, "vmlinu") && !strstr(path, ".ko"));
}

static struct error *add_file(struct census *census, struct bytes path, enum cpu_mode mode,
			      const struct build_id *build_id)
{
	/* The kernel's mapping has the name of a symbol attached. */
	if (bytes_start_with(path, KERNEL_NAME))
		path.size = strlen(KERNEL_NAME);

	struct file_key key = {path, build_id};
	u64 hash = hash_combine(hash_bytes(path.data, path.size),
				hash_bytes(build_id->bytes, build_id->size));

	if (!build_id->size || table_find(&census->files_by_name, hash, is_file, &key))
		return NULL;

	struct census_file *file = ARENA_NEW(&census->arena, struct census_file);

	TRY_ALLOC(file && (file->path = arena_string(&census->arena, path)));
	file->build_id = *build_id;
	file->kernel = is_kernel(file->path, mode);
	TRY_ALLOC(table_add(&census->files_by_name, hash, file) &&
		  VECTOR_PUSH(&census->files, *file));
	return NULL;
}

int census_file_compare(const void *a, const void *b)
{
	const struct census_file *left = a, *right = b;
	int order = strcmp(left->path, right->path);

	return order ? order : memcmp(&left->build_id, &right->build_id, sizeof(left->build_id));
}

/* Makes room for the events that a pipe has added. */
static struct error *follow_events(struct census *census)
{
	while (census->events.count < census->recording->events.count)
		TRY_ALLOC(VECTOR_PUSH(&census->events, (struct event_census){0}));
	return NULL;
}

static struct error *take_change(void *context, UNUSED size_t recording,
				 const struct record *record, u64 epoch)
{
	struct census *census = context;
	const struct census_observer *observer = census->observer;

	if (record->kind == RECORD_MMAP)
		TRY(add_file(census, record->mmap.path, record->mode, &record->mmap.build_id));
	if (record->kind == RECORD_BUILD_ID)
		TRY(add_file(census, record->build_id.path, record->mode,
			     &record->build_id.build_id));
	return observer ? observer->change(observer->context, record, epoch) : NULL;
}

static struct error *take_record(struct census *census, const struct record *record, u64 epoch)
{
	const struct census_observer *observer = census->observer;
	struct event_census *totals = &census->events.items[record->event->index];

	if (record->kind == RECORD_LOST_SAMPLES)
		totals->lost_samples = add_saturating(totals->lost_samples, record->lost);
	if (record->kind != RECORD_SAMPLE)
		return NULL;
	totals->samples++;
	totals->period = add_saturating(totals->period, record->sample.period);
	return observer ? observer->sample(observer->context, record, epoch) : NULL;
}

static struct error *take_batches(struct census *census, struct stream *stream, struct batch *batch,
				  struct refs *room)
{
	for (bool filled;;) {
		TRY(stream_next(stream, batch, &filled));
		TRY(follow_events(census));
		if (!filled)
			return NULL;

		const struct refs *refs = batch_refs(batch, room);

		TRY_ALLOC(refs);
		VECTOR_EACH(refs, ref) {
			struct record record;

			if (ref_decode(ref, &record) && record.event)
				TRY(take_record(census, &record, batch->epoch));
		}
	}
}

static struct error *take_records(struct census *census)
{
	const struct stream_options options = {
		.recordings = &census->recording,
		.recording_count = 1,
		.kinds = BIT(RECORD_SAMPLE) | BIT(RECORD_LOST_SAMPLES),
		.apply = take_change,
		.context = census,
	};
	struct stream *stream;
	struct batch batch = {0};
	struct refs room = {0};

	TRY(stream_create(&options, &stream));

	struct error *error = take_batches(census, stream, &batch, &room);

	VECTOR_FREE(&room);
	batch_free(stream, &batch);
	stream_destroy(stream);
	return error;
}

struct error *census_take(struct census *census, struct recording *recording,
			  const struct census_observer *observer)
{
	*census = (struct census){.recording = recording, .observer = observer};
	TRY(take_records(census));
	VECTOR_EACH(&recording->build_ids, entry)
		TRY(add_file(census, bytes_of(entry->path), entry->mode, &entry->build_id));
	VECTOR_SORT(&census->files, census_file_compare);
	return NULL;
}

void census_free(struct census *census)
{
	VECTOR_FREE(&census->events);
	VECTOR_FREE(&census->files);
	table_free(&census->files_by_name);
	arena_free(&census->arena);
}
