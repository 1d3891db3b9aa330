#include "format/tracing/header.h"

#include "base/scan.h"
#include "format/reader.h"

enum { TIME_STAMP_SIZE = 8 };

bool tracing_recognise(struct bytes start)
{
	return bytes_start_with(start, TRACING_MAGIC);
}

struct error *tracing_read_start(struct tracing_header *header, struct cursor *cursor)
{
	if (!tracing_recognise(cursor_bytes(cursor, strlen(TRACING_MAGIC))))
		return error_new(ERROR_DAMAGED, "the tracing header lacks its magic");
	header->version = cursor_string(cursor);

	u8 order = cursor_u8(cursor);

	header->big_endian = cursor->big_endian = order;
	header->long_size = cursor_u8(cursor);
	header->page_size = cursor_u32(cursor);
	header->page_data_offset = TIME_STAMP_SIZE + header->long_size;
	if (cursor->overrun)
		return error_new(ERROR_DAMAGED, "the tracing header is cut short");
	if (order > 1 || (header->long_size != 4 && header->long_size != 8))
		return error_new(ERROR_DAMAGED,
				 "the tracing header cannot have byte order %u and word size %u",
				 order, header->long_size);
	return NULL;
}

static struct bytes after(struct bytes text, const char *word)
{
	const u8 *found = text.size ? memmem(text.data, text.size, word, strlen(word)) : NULL;

	if (!found)
		return (struct bytes){0};
	found += strlen(word);
	return (struct bytes){found, text.size - (size_t)(found - text.data)};
}

/* From a line such as "field: char data; offset:16; size:4080;". 0 if it is not there. */
static u64 page_field(struct bytes layout, const char *field, const char *property)
{
	struct bytes rest = after(after(layout, field), property);
	char digits[16] = "";
	const char *at = digits;
	u64 value;

	if (rest.size)
		memcpy(digits, rest.data, MIN(rest.size, sizeof(digits) - 1));
	return scan_unsigned(&at, &value) ? value : 0;
}

static struct error *read_page_layout(struct tracing_header *header, struct cursor *cursor)
{
	bool labelled = strcmp(cursor_string(cursor), "header_page") == 0;
	struct bytes layout = cursor_bytes(cursor, cursor_u64(cursor));
	u64 commit_size = page_field(layout, " commit;", "size:");

	labelled &= strcmp(cursor_string(cursor), "header_event") == 0;
	cursor_skip(cursor, cursor_u64(cursor));
	if (!labelled)
		cursor_fail(cursor);
	if (commit_size == 4 || commit_size == 8)
		header->long_size = (u8)commit_size;
	/* Some 32-bit kernels align the events to 8 bytes. */
	header->page_data_offset = page_field(layout, " data;", "offset:") == 16
					   ? 16
					   : TIME_STAMP_SIZE + header->long_size;
	return NULL;
}

static struct error *need_formats(struct tracing_header *header)
{
	struct recording *recording = header->recording;

	if (!recording->trace_formats)
		recording->trace_formats =
			trace_formats_create(header->big_endian, header->long_size);
	TRY_ALLOC(recording->trace_formats);
	return NULL;
}

static struct error *read_system(struct tracing_header *header, const char *system,
				 struct cursor *cursor)
{
	struct recording *recording = header->recording;

	TRY(need_formats(header));
	for (u32 left = cursor_u32(cursor); left; left--) {
		struct bytes text = cursor_bytes(cursor, cursor_u64(cursor));

		if (cursor->overrun)
			break;
		/* The file of an event that went away while it was copied is empty. */
		if (text.size)
			TRY(reader_tolerate(recording->reader,
					    trace_formats_add(recording->trace_formats,
							      bytes_of(system), text)));
	}
	return NULL;
}

static struct error *read_ftrace_formats(struct tracing_header *header, struct cursor *cursor)
{
	return read_system(header, "ftrace", cursor);
}

static struct error *read_event_formats(struct tracing_header *header, struct cursor *cursor)
{
	for (u32 left = cursor_u32(cursor); left && !cursor->overrun; left--)
		TRY(read_system(header, cursor_string(cursor), cursor));
	return NULL;
}

static struct error *read_kallsyms(struct tracing_header *header, struct cursor *cursor)
{
	struct bytes text = cursor_bytes(cursor, cursor_u32(cursor));

	if (text.size && !header->recording->embedded_kallsyms.size)
		header->recording->embedded_kallsyms = text;
	return NULL;
}

static struct error *read_printk_formats(struct tracing_header *header, struct cursor *cursor)
{
	struct bytes text = cursor_bytes(cursor, cursor_u32(cursor));

	if (header->recording->description_only)
		return NULL;
	TRY(need_formats(header));
	return trace_formats_add_strings(header->recording->trace_formats, text);
}

static struct error *read_command_names(struct tracing_header *header, struct cursor *cursor)
{
	header->command_names = cursor_bytes(cursor, cursor_u64(cursor));
	return NULL;
}

struct error *tracing_read_part(struct tracing_header *header, enum tracing_part part,
				struct cursor *cursor)
{
	static const struct {
		const char *name;
		struct error *(*read)(struct tracing_header *header, struct cursor *cursor);
	} parts[TRACING_PART_COUNT] = {
		[TRACING_PAGE_LAYOUT] = {"page layout", read_page_layout},
		[TRACING_FTRACE_FORMATS] = {"ftrace formats", read_ftrace_formats},
		[TRACING_EVENT_FORMATS] = {"event formats", read_event_formats},
		[TRACING_KALLSYMS] = {"kernel symbols", read_kallsyms},
		[TRACING_PRINTK_FORMATS] = {"printk formats", read_printk_formats},
		[TRACING_COMMAND_NAMES] = {"command names", read_command_names},
	};

	TRY(parts[part].read(header, cursor));
	if (cursor->overrun)
		return error_new(ERROR_DAMAGED, "the tracing header is cut or damaged in its %s",
				 parts[part].name);
	return NULL;
}

struct error *tracing_read_parts(struct tracing_header *header, unsigned count,
				 struct cursor *cursor)
{
	for (unsigned part = 0; part < count; part++)
		TRY(tracing_read_part(header, (enum tracing_part)part, cursor));
	return NULL;
}

struct error *tracing_apply_section(struct recording *recording, struct bytes section)
{
	struct tracing_header header = {.recording = recording};
	struct cursor cursor = cursor_over(section, false);

	TRY(tracing_read_start(&header, &cursor));
	/* Command names are optional here, and the records have better ones. */
	return tracing_read_parts(&header, TRACING_COMMAND_NAMES, &cursor);
}
