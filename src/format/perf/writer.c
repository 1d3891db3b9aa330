#include "format/perf/writer.h"

#include <unistd.h>

#include "format/perf/record_header.h"

enum { STRING_ALIGNMENT = 64 };

static void put_word(struct perf_writer *writer, u64 value)
{
	put_sized(&writer->output.text, value, 8, writer->big_endian);
}

static void put_section(struct perf_writer *writer, struct file_section section)
{
	put_word(writer, section.offset);
	put_word(writer, section.size);
}

/* Writes what is buffered, and then moves as lseek() does. `offset` may be NULL. */
static struct error *seek(struct perf_writer *writer, int whence, u64 *offset)
{
	TRY(output_flush(&writer->output));

	off_t result = lseek(writer->output.fd, 0, whence);

	if (result < 0)
		return error_from_errno("cannot seek in the output");
	if (offset)
		*offset = (u64)result;
	return NULL;
}

/* The bitmap is an array of the recording machine's longs. */
static void put_feature_bitmap(struct perf_writer *writer, const struct bytes *features)
{
	unsigned bits = writer->word_size == 4 ? 32 : 64;

	for (unsigned first = 0; first < FEATURE_LIMIT; first += bits) {
		u64 word = 0;

		for (unsigned bit = 0; features && bit < bits; bit++)
			word |= features[first + bit].data ? BIT(bit) : 0;
		put_sized(&writer->output.text, word, bits / 8, writer->big_endian);
	}
}

static struct error *write_header(struct perf_writer *writer, const struct bytes *features)
{
	TRY(seek(writer, SEEK_SET, NULL));
	put_word(writer, PERF_MAGIC);
	put_word(writer, FILE_HEADER_SIZE);
	put_word(writer, writer->attr_entry_size);
	put_section(writer, writer->attrs);
	put_section(writer, writer->data);
	put_section(writer, (struct file_section){0}); /* event types, which nothing reads now */
	put_feature_bitmap(writer, features);
	return seek(writer, SEEK_END, NULL);
}

/* Places all ids at `offset`, and the attributes after them. Returns where those end. */
static u64 place_events(struct perf_writer *writer, struct written_events events, u64 offset)
{
	for (size_t i = 0; i < events.count; i++)
		offset += 8 * (u64)events.items[i].id_count;
	writer->attr_entry_size = events.items[0].attr.size + SECTION_SIZE;
	writer->attrs = (struct file_section){offset, writer->attr_entry_size * events.count};
	return offset + writer->attrs.size;
}

static void put_ids(struct text *text, const struct written_event *event, bool big_endian)
{
	for (size_t i = 0; i < event->id_count; i++)
		put_sized(text, event->ids[i], 8, big_endian);
}

static void put_events(struct perf_writer *writer, struct written_events events, u64 offset)
{
	for (size_t i = 0; i < events.count; i++)
		put_ids(&writer->output.text, &events.items[i], writer->big_endian);
	for (size_t i = 0; i < events.count; i++) {
		const struct written_event *event = &events.items[i];
		struct file_section ids = {offset, 8 * (u64)event->id_count};

		text_add(&writer->output.text, event->attr.data, event->attr.size);
		put_section(writer, ids);
		offset += ids.size;
	}
}

struct error *perf_writer_begin(struct perf_writer *writer, struct written_events events)
{
	struct text *text = &writer->output.text;

	text_repeat(text, 0, FILE_HEADER_SIZE);
	if (writer->foreign_memory)
		text_put(text, FOREIGN_MEMORY_TAG);
	place_events(writer, events, text->length);
	put_events(writer, events, text->length);
	return output_flush(&writer->output);
}

void perf_writer_put_early_features(struct perf_writer *writer,
				    const struct bytes features[FEATURE_LIMIT])
{
	struct text *text = &writer->output.text;

	text_put(text, EARLY_FEATURES_TAG);
	for (unsigned i = 0; i < FEATURE_LIMIT; i++) {
		if (!features[i].data)
			continue;
		put_section(writer, (struct file_section){i, features[i].size});
		text_add(text, features[i].data, features[i].size);
		text_repeat(text, 0, -features[i].size % 8);
	}
}

struct error *perf_writer_begin_data(struct perf_writer *writer)
{
	TRY(seek(writer, SEEK_CUR, &writer->data.offset));
	return write_header(writer, NULL);
}

struct error *perf_writer_finish(struct perf_writer *writer,
				 const struct bytes features[FEATURE_LIMIT],
				 const struct written_events *events)
{
	u64 table_end = 0;

	TRY(seek(writer, SEEK_CUR, &table_end));
	writer->data.size = table_end - writer->data.offset;
	for (unsigned i = 0; i < FEATURE_LIMIT; i++)
		table_end += features[i].data ? SECTION_SIZE : 0;

	/* The table must follow the data, and a feature section ends the file. */
	u64 offset = events ? place_events(writer, *events, table_end) : table_end;

	for (unsigned i = 0; i < FEATURE_LIMIT; i++) {
		if (features[i].data)
			put_section(writer, (struct file_section){offset, features[i].size});
		offset += features[i].size;
	}
	if (events)
		put_events(writer, *events, table_end);
	for (unsigned i = 0; i < FEATURE_LIMIT; i++) {
		if (features[i].size)
			text_add(&writer->output.text, features[i].data, features[i].size);
		TRY(output_drain(&writer->output));
	}
	return write_header(writer, features);
}

void perf_writer_free(struct perf_writer *writer)
{
	text_free(&writer->output.text);
}

void perf_put_string(struct text *section, const char *string, bool big_endian)
{
	size_t length = strlen(string), size = (size_t)round_up(length + 1, STRING_ALIGNMENT);

	put_sized(section, size, 4, big_endian);
	text_put(section, string);
	text_repeat(section, 0, size - length);
}

void perf_describe_events(struct text *section, struct written_events events, bool big_endian)
{
	put_sized(section, events.count, 4, big_endian);
	put_sized(section, events.items[0].attr.size, 4, big_endian);
	for (size_t i = 0; i < events.count; i++) {
		const struct written_event *event = &events.items[i];

		text_add(section, event->attr.data, event->attr.size);
		put_sized(section, event->id_count, 4, big_endian);
		perf_put_string(section, event->name, big_endian);
		put_ids(section, event, big_endian);
	}
}

void perf_put_build_id(struct text *section, struct written_build_id entry, bool big_endian)
{
	enum { ID_SIZE = 20 };
	size_t start = record_begin(section, PERF_BUILD_ID, entry.mode | MISC_BUILD_ID_HAS_SIZE,
				    big_endian);

	put_sized(section, (u32)entry.pid, 4, big_endian);
	text_add(section, entry.id.data, entry.id.size);
	text_repeat(section, 0, ID_SIZE - entry.id.size);
	put_sized(section, entry.id.size, 4, false); /* one byte, and three that are reserved */
	text_put(section, entry.path);
	text_repeat(section, 0, 8 - (section->length - start) % 8);
	record_end(section, start, big_endian);
}
