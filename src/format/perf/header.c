/* The header of a perf.data and, in file mode, the sections that it points to. */
#include "format/describe/features.h"
#include "format/perf/private.h"

enum {
	MAGIC_SIZE = 8,
	FEATURELESS_HEADER_SIZE = 72, /* before Linux 2.6.33 */
	LARGEST_ATTR = 4096,
	EVENT_TYPE_SIZE = 72,
	LARGEST_GAP = 64 << 20,
};

struct section {
	u64 offset, size;
};

struct header {
	u64 attr_size;
	struct section attrs, data, event_types;
	u64 features[FEATURE_LIMIT / 64];
};

static struct section cursor_section(struct cursor *cursor)
{
	u64 offset = cursor_u64(cursor);

	return (struct section){offset, cursor_u64(cursor)};
}

static bool in_file(const struct perf_reader *reader, struct section section)
{
	return add_saturating(section.offset, section.size) <= reader->base.input.size;
}

static void note_section(struct recording *recording, struct section section)
{
	recording->sections_end = MAX(recording->sections_end, section.offset + section.size);
}

/* Reads a section that is in the file into the recording's arena. */
static struct error *load(struct perf_reader *reader, struct section section, struct bytes *result)
{
	u8 *data = section.size < SIZE_MAX
			   ? arena_alloc(&reader->base.recording->arena, (size_t)section.size)
			   : NULL;

	TRY_ALLOC(data);
	if (section.size)
		note_section(reader->base.recording, section);
	*result = (struct bytes){data, (size_t)section.size};
	return input_read_at(&reader->base.input, data, result->size, section.offset);
}

/*
 * The bitmap is an array of the writer's longs, whose size is not stated. It matters only in
 * big-endian files, where the half that holds the many features below 32 gives it away.
 */
static void read_feature_bitmap(struct recording *recording, struct cursor *cursor,
				struct header *header)
{
	for (size_t i = 0; i < COUNT_OF(header->features); i++)
		header->features[i] = cursor_u64(cursor);
	if (!recording->big_endian || !header->features[0])
		return;
	recording->word_size = header->features[0] >> 32 > (u32)header->features[0] ? 4 : 8;
	for (size_t i = 0; recording->word_size == 4 && i < COUNT_OF(header->features); i++)
		header->features[i] = header->features[i] << 32 | header->features[i] >> 32;
}

static struct error *read_file_header(struct perf_reader *reader, u64 size, struct header *header)
{
	struct recording *recording = reader->base.recording;
	struct section known = {0, MIN(size, FILE_HEADER_SIZE)};
	struct bytes bytes = {0};

	if (!in_file(reader, known))
		return error_new(ERROR_DAMAGED, "cut short at offset %" PRIu64 ", in its header",
				 reader->base.input.size);
	TRY(load(reader, known, &bytes));

	struct cursor cursor = cursor_over(bytes, recording->big_endian);

	cursor_skip(&cursor, PIPE_HEADER_SIZE);
	header->attr_size = cursor_u64(&cursor);
	header->attrs = cursor_section(&cursor);
	header->data = cursor_section(&cursor);
	header->event_types = cursor_section(&cursor);
	read_feature_bitmap(recording, &cursor, header);
	return NULL;
}

static struct error *read_memory_tag(struct perf_reader *reader)
{
	struct section place = {FILE_HEADER_SIZE, strlen(FOREIGN_MEMORY_TAG)};
	struct bytes tag = {0};

	if (in_file(reader, place))
		TRY(load(reader, place, &tag));
	reader->base.recording->foreign_memory = bytes_start_with(tag, FOREIGN_MEMORY_TAG);
	return NULL;
}

static struct error *read_attr(struct perf_reader *reader, struct cursor entry, u64 *ids_budget)
{
	struct bytes attr = cursor_bytes(&entry, cursor_left(&entry) - SECTION_SIZE), ids = {0};
	struct section section = cursor_section(&entry);

	if (in_file(reader, section) && section.size <= *ids_budget) {
		*ids_budget -= section.size;
		TRY(load(reader, section, &ids));
	} else if (section.size) {
		reader_damage(&reader->base,
			      "at offset %" PRIu64 ": an event's ids do not fit the file",
			      section.offset);
	}
	return events_add(reader, attr, (struct words){ids.data, ids.size / 8, entry.big_endian});
}

static struct error *read_attrs(struct perf_reader *reader, const struct header *header)
{
	u64 entry_size = header->attr_size, ids_budget = reader->base.input.size;
	bool big_endian = reader->base.recording->big_endian;
	struct bytes bytes = {0};

	if (entry_size < ATTR_FIRST_SIZE + SECTION_SIZE || entry_size > LARGEST_ATTR + SECTION_SIZE)
		return error_new(ERROR_DAMAGED,
				 "at offset 16: an event's description cannot have %" PRIu64
				 " bytes",
				 entry_size);
	if (header->attrs.size < entry_size)
		return error_new(ERROR_DAMAGED, "at offset 32: the header lists no event");
	if (!in_file(reader, header->attrs))
		return error_new(ERROR_DAMAGED,
				 "cut short at offset %" PRIu64
				 ": its events are described at offset %" PRIu64 ", in %" PRIu64
				 " bytes",
				 reader->base.input.size, header->attrs.offset, header->attrs.size);
	TRY(load(reader, header->attrs, &bytes));
	for (struct cursor all = cursor_over(bytes, big_endian); cursor_left(&all) >= entry_size;)
		TRY(read_attr(reader, cursor_over(cursor_bytes(&all, entry_size), big_endian),
			      &ids_budget));
	return NULL;
}

static struct error *read_event_types(struct perf_reader *reader, struct section section)
{
	struct recording *recording = reader->base.recording;
	struct bytes bytes = {0};

	if (!in_file(reader, section) || section.size / EVENT_TYPE_SIZE > recording->events.count)
		return NULL;
	TRY(load(reader, section, &bytes));
	for (struct cursor all = cursor_over(bytes, recording->big_endian);
	     cursor_left(&all) >= EVENT_TYPE_SIZE;)
		TRY(events_keep_type_name(
			reader, cursor_over(cursor_bytes(&all, EVENT_TYPE_SIZE), all.big_endian)));
	return NULL;
}

/* These can have megabytes. Formats matter to a description only where they name the events. */
static bool is_bulk(unsigned feature)
{
	return feature == FEATURE_TRACING_DATA || feature == FEATURE_BPF_PROG_INFO ||
	       feature == FEATURE_BPF_BTF ||
	       (feature >= FEATURE_SIMPLEPERF_FILE && feature != FEATURE_SIMPLEPERF_META_INFO);
}

/* The table of the feature sections follows the data. Sets how many of them are in the file. */
static struct error *read_features(struct perf_reader *reader, const struct header *header,
				   size_t *announced, size_t *found)
{
	struct recording *recording = reader->base.recording;
	struct section table = {add_saturating(header->data.offset, header->data.size), 0};
	u64 budget = reader->base.input.size;
	struct bytes bytes = {0};

	*announced = *found = 0;
	for (size_t i = 0; i < COUNT_OF(header->features); i++)
		*announced += (size_t)__builtin_popcountll(header->features[i]);
	table.size = *announced * SECTION_SIZE;
	if (!in_file(reader, table))
		return NULL;
	TRY(load(reader, table, &bytes));

	struct cursor cursor = cursor_over(bytes, recording->big_endian);
	struct section formats = {0};

	for (unsigned feature = 0; feature < FEATURE_LIMIT; feature++) {
		if (!(header->features[feature / 64] & BIT(feature % 64)))
			continue;

		struct section section = cursor_section(&cursor);
		bool placed = section.offset >= table.offset + table.size;

		/* In an unfinished file, the "table" is the first records. */
		if (!header->data.size && !*found && !(placed && in_file(reader, section)))
			return NULL;
		if (section.size && !(placed && in_file(reader, section) && section.size <= budget))
			continue;
		budget -= section.size;
		++*found;
		if (!recording->description_only || !is_bulk(feature))
			TRY(load(reader, section, &recording->features[feature]));
		else if (section.size)
			note_section(recording, section);
		if (recording->description_only && feature == FEATURE_TRACING_DATA)
			formats = section;
	}
	if (formats.size && !recording->features[FEATURE_EVENT_DESC].size)
		TRY(load(reader, formats, &recording->features[FEATURE_TRACING_DATA]));
	return NULL;
}

/* Takes the sections that are lost from the copies between the attributes and the records. */
static struct error *read_early_features(struct perf_reader *reader, const struct header *header)
{
	struct recording *recording = reader->base.recording;
	u64 start = header->attrs.offset + header->attrs.size;
	struct section gap = {start, header->data.offset - start};
	struct bytes bytes = {0};

	if (header->data.offset <= start || gap.size > LARGEST_GAP || !in_file(reader, gap))
		return NULL;
	TRY(load(reader, gap, &bytes));

	struct cursor cursor = cursor_over(bytes, recording->big_endian);

	if (!bytes_equal(cursor_bytes(&cursor, strlen(EARLY_FEATURES_TAG)),
			 bytes_of(EARLY_FEATURES_TAG)))
		return NULL;
	while (cursor_left(&cursor)) {
		u64 feature = cursor_u64(&cursor);
		struct bytes section = cursor_bytes(&cursor, cursor_u64(&cursor));

		if (!cursor.overrun && feature < FEATURE_LIMIT &&
		    !recording->features[feature].data)
			recording->features[feature] = section;
		cursor_skip(&cursor, -section.size % 8);
	}
	return NULL;
}

static struct error *read_sections(struct perf_reader *reader, u64 header_size)
{
	struct recording *recording = reader->base.recording;
	struct input *input = &reader->base.input;
	struct header header = {0};
	size_t announced, found;

	TRY(input_make_seekable(input));
	TRY(read_file_header(reader, header_size, &header));
	TRY(read_memory_tag(reader));
	TRY(read_attrs(reader, &header));
	TRY(read_event_types(reader, header.event_types));
	TRY(read_features(reader, &header, &announced, &found));
	if (header.data.offset < FEATURELESS_HEADER_SIZE)
		return error_new(ERROR_DAMAGED,
				 "at offset 40: the records cannot begin at %" PRIu64,
				 header.data.offset);
	recording->data_offset = header.data.offset;
	recording->data_size = header.data.size;

	bool unfinished = !header.data.size && !found;
	const char *how = NULL;

	if (unfinished || found < announced)
		TRY(read_early_features(reader, &header));
	if (unfinished)
		how = "the recorder did not finish: the file ends";
	else if (!in_file(reader, header.data))
		how = "cut short among its records: the file ends";
	else if (found < announced)
		how = "cut short or damaged after its records: the file ends";
	if (unfinished || !in_file(reader, header.data))
		recording->sections_end = 0;
	else
		note_section(recording, header.data);
	if (how) {
		recording->features_lost = found < announced || unfinished;
		reader->base.early_end =
			arena_printf(&recording->arena, "%s at offset %" PRIu64, how, input->size);
		TRY_ALLOC(reader->base.early_end);
	}
	feed_from_input(&reader->file, &reader->base.pool, input, header.data.offset,
			unfinished ? UINT64_MAX
				   : add_saturating(header.data.offset, header.data.size));
	return NULL;
}

struct error *header_read(struct perf_reader *reader)
{
	struct recording *recording = reader->base.recording;
	struct input *input = &reader->base.input;
	struct bytes start = {input->start, input->start_size};
	bool whole;

	if (start.size < PIPE_HEADER_SIZE)
		return error_new(ERROR_DAMAGED, "cut short at offset %zu, in its header",
				 start.size);
	/* The old magic reads the same in both byte orders, but a header's size does not. */
	recording->header_version = bytes_start_with(start, "PERFFILE") ? 0 : 1;
	recording->big_endian = recording->header_version
					? !bytes_start_with(start, "PERFILE2")
					: !load_u32(start.data + MAGIC_SIZE, false);

	u64 size = load_u64(start.data + MAGIC_SIZE, recording->big_endian);

	if (size == PIPE_HEADER_SIZE) {
		recording->form = FORM_PIPE;
		feed_from_input(&reader->file, &reader->base.pool, input, 0, UINT64_MAX);
		TRY(feed_take(&reader->file, PIPE_HEADER_SIZE, NULL, &whole));
	} else if (size >= FEATURELESS_HEADER_SIZE && size <= UINT16_MAX) {
		TRY(read_sections(reader, size));
	} else {
		return error_new(ERROR_DAMAGED,
				 "at offset 8: a header cannot have %" PRIu64 " bytes", size);
	}
	reader->base.bytes_total = reader->file.end;
	return NULL;
}
