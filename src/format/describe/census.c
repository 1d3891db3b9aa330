#include "format/describe/census.h"

#define KERNEL_NAME "[kernel.kallsyms]"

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
		  VECTOR_PUSH(&census->files, file));
	return NULL;
}

static int compare_files(const void *a, const void *b)
{
	const struct census_file *left = *(struct census_file *const *)a;
	const struct census_file *right = *(struct census_file *const *)b;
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

static void count_sample(struct census *census, const struct event *event, u64 period)
{
	struct event_census *totals = &census->events.items[event->index];

	totals->samples++;
	totals->period = add_saturating(totals->period, period);
}

static struct error *count_reading(struct census *census, const struct record *record, u64 id,
				   u64 value)
{
	const struct event *event = event_index_find(&census->index, id);

	if (!event)
		return NULL;

	/* An inherited counter is read for each thread apart. */
	bool per_thread = attr_has(&event->attr, ATTR_INHERIT);
	u64 key = hash_combine(hash_number(id), per_thread ? (u32)record->tid : 0);
	u64 *previous = table_get(&census->readings, key);

	if (!previous) {
		previous = ARENA_NEW(&census->arena, u64);
		TRY_ALLOC(previous && table_set(&census->readings, key, previous));
	}
	if (value != *previous)
		count_sample(census, event, value > *previous ? value - *previous : value);
	*previous = value;
	return NULL;
}

static struct error *count_readings(struct census *census, const struct record *record)
{
	const struct words *words = &record->sample.counters;
	u64 format = record->event->attr.read_format;
	size_t times = (size_t) !!(format & READ_TIME_ENABLED) + !!(format & READ_TIME_RUNNING);
	size_t step = format & READ_LOST ? 3 : 2;

	TRY(event_index_update(&census->index, census->recording));
	if (!(format & READ_GROUP))
		return count_reading(census, record, words_at(words, 1 + times),
				     words_at(words, 0));
	for (size_t i = 1 + times; i + step <= words->count; i += step)
		TRY(count_reading(census, record, words_at(words, i + 1), words_at(words, i)));
	return NULL;
}

static struct error *count_for_event(struct census *census, const struct record *record)
{
	if (!record->event)
		return NULL;
	TRY(follow_events(census));
	if (record->kind == RECORD_LOST_SAMPLES) {
		u64 *lost = &census->events.items[record->event->index].lost_samples;

		*lost = add_saturating(*lost, record->lost);
	} else if (record->sample.fields & SAMPLE_READ &&
		   record->event->attr.read_format & READ_ID) {
		return count_readings(census, record);
	} else {
		count_sample(census, record->event, record->sample.period);
	}
	return NULL;
}

static struct error *visit(void *context, const struct record *record)
{
	switch (record->kind) {
	case RECORD_MMAP:
		return add_file(context, record->mmap.path, record->mode, &record->mmap.build_id);
	case RECORD_BUILD_ID:
		return add_file(context, record->build_id.path, record->mode,
				&record->build_id.build_id);
	default:
		return count_for_event(context, record);
	}
}

struct error *census_take(struct census *census, struct recording *recording, unsigned subjects)
{
	u64 kinds = 0;

	*census = (struct census){.recording = recording};
	if (subjects & CENSUS_EVENTS)
		kinds |= BIT(RECORD_SAMPLE) | BIT(RECORD_LOST_SAMPLES);
	if (subjects & CENSUS_FILES)
		kinds |= BIT(RECORD_MMAP) | BIT(RECORD_BUILD_ID);
	TRY(recording_each_record(recording, (u32)kinds, visit, census));
	VECTOR_EACH(&recording->build_ids, entry)
		TRY(add_file(census, bytes_of(entry->path), entry->mode, &entry->build_id));
	VECTOR_SORT(&census->files, compare_files);
	return follow_events(census);
}

void census_free(struct census *census)
{
	VECTOR_FREE(&census->events);
	VECTOR_FREE(&census->files);
	event_index_free(&census->index);
	table_free(&census->files_by_name);
	table_free(&census->readings);
	arena_free(&census->arena);
}
