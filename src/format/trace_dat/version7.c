/* Version 7: sections in any order, found through a chain of sections of options. */
#include "format/trace_dat/private.h"

enum { RING_PLACE_SIZE = 20 };

/* What the options have told. */
struct parts {
	u64 offsets[TRACING_PART_COUNT]; /* 0: not known */
	bool lists_rings;
};

static struct error *choose_compression(struct dat_reader *reader, const char *name)
{
	if (strcmp(name, "zstd") == 0)
		reader->compression = &compression_zstd;
	else if (strcmp(name, "zlib") == 0)
		reader->compression = &compression_deflate;
	else if (strcmp(name, "none") != 0)
		return error_new(ERROR_FAILED, "compressed with '%.32s', which is not supported",
				 name);
	return NULL;
}

static struct error *read_instance(struct dat_reader *reader, struct cursor option)
{
	u64 section_offset = cursor_u64(&option);
	const char *name = cursor_string(&option);

	cursor_string(&option); /* its clock */

	u32 page_size = cursor_u32(&option);
	size_t count = cursor_count(&option, cursor_u32(&option), RING_PLACE_SIZE);
	struct section section = {.compressed = reader->compression};
	struct instance *instance;

	if (option.overrun)
		return error_new(ERROR_DAMAGED, "the list of the CPUs' data is damaged");
	if (!count)
		return NULL;
	if (section_offset < reader->base.input.size)
		TRY(dat_read_section(reader, section_offset, &section));
	TRY(instance_add(reader, name, page_size, section.compressed, &instance));
	for (; count; count--) {
		u32 cpu = cursor_u32(&option);
		u64 offset = cursor_u64(&option), size = cursor_u64(&option);

		TRY(ring_add(reader, instance, (s32)cpu, offset, size));
	}
	return NULL;
}

static bool is_part(u16 id)
{
	return id >= OPTION_FIRST_PART && id < OPTION_FIRST_PART + TRACING_PART_COUNT;
}

/* Reads the section at `*offset`, and moves that on to the next one, or to 0. */
static struct error *read_options(struct dat_reader *reader, struct parts *parts, u64 *offset)
{
	struct cursor options;

	TRY(dat_load_section(reader, *offset, OPTION_DONE, &options));
	for (;;) {
		u16 id = cursor_u16(&options);
		struct cursor option = cursor_over(cursor_bytes(&options, cursor_u32(&options)),
						   options.big_endian);
		u64 next = id == OPTION_DONE ? cursor_u64(&option) : 0;

		if (options.overrun || option.overrun || (next && next <= *offset))
			return error_new(ERROR_DAMAGED, "at offset %" PRIu64 ": damaged options",
					 *offset);
		if (id == OPTION_DONE) {
			*offset = next;
			return NULL;
		}
		if (id == OPTION_LATENCY_TEXT)
			return refuse_latency_format();
		parts->lists_rings |= id == OPTION_BUFFER;
		if (id == OPTION_BUFFER)
			TRY(reader_tolerate(&reader->base, read_instance(reader, option)));
		else if (is_part(id))
			parts->offsets[id - OPTION_FIRST_PART] = cursor_u64(&option);
		else
			TRY(option_apply(reader, id, option));
	}
}

/* The options that list the rings come last, so a cut file has lost them. The sections remain. */
static struct error *walk_sections(struct dat_reader *reader, struct parts *parts, u64 offset)
{
	unsigned instances = 0;
	struct section section;

	while (add_saturating(offset, SECTION_HEADER_SIZE) <= reader->base.input.size) {
		TRY(dat_read_section(reader, offset, &section));
		if (is_part(section.id) && !parts->offsets[section.id - OPTION_FIRST_PART])
			parts->offsets[section.id - OPTION_FIRST_PART] = offset;
		if (section.id == OPTION_BUFFER && !parts->lists_rings) {
			/* The size is filled in after the data is written. */
			if (!section.size)
				section.size = UINT64_MAX;
			TRY(salvage_rings(reader, &section, instances++));
		}
		offset = add_saturating(section.start, section.size);
	}
	return NULL;
}

static struct error *find_sections(struct dat_reader *reader, struct parts *parts,
				   u64 first_section, u64 options)
{
	struct error *error = NULL;

	while (options && !error)
		error = read_options(reader, parts, &options);
	if (!error && parts->lists_rings)
		return NULL;
	if (error && error->kind == ERROR_DAMAGED && options >= reader->base.input.size) {
		error_free(error);
		error = NULL;
		dat_note_cut(reader, "before the list of the CPUs' data");
	}
	TRY(reader_tolerate(&reader->base, error));
	TRY(walk_sections(reader, parts, first_section));
	if (reader->rings.count && !reader->base.remarks.damaged)
		dat_note_cut(reader, "without a list of the CPUs' data");
	return NULL;
}

static struct error *read_part(struct dat_reader *reader, enum tracing_part part, u64 offset)
{
	struct cursor content;

	if (reader->base.recording->description_only && part > TRACING_EVENT_FORMATS)
		return NULL;
	TRY(dat_load_section(reader, offset, (u16)(OPTION_FIRST_PART + part), &content));
	return tracing_read_part(&reader->header, part, &content);
}

struct error *version7_read(struct dat_reader *reader, struct cursor *head)
{
	const char *compression = cursor_string(head);

	cursor_string(head); /* its version */

	u64 options = cursor_u64(head);
	struct parts parts = {0};

	if (head->overrun)
		return error_new(ERROR_DAMAGED, "the tracing header is cut short");
	TRY(choose_compression(reader, compression));
	TRY(find_sections(reader, &parts, (u64)(head->at - reader->head->data), options));
	for (unsigned part = 0; part < TRACING_PART_COUNT; part++)
		if (parts.offsets[part])
			TRY(reader_tolerate(
				&reader->base,
				read_part(reader, (enum tracing_part)part, parts.offsets[part])));
	return NULL;
}
