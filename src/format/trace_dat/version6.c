/* Version 6: the tracing header in one piece, options, and a table of the top instance's rings. */
#include "format/trace_dat/private.h"

#define RINGS_LABEL "flyrecord"

enum { LABEL_SIZE = sizeof(RINGS_LABEL), RING_PLACE_SIZE = 16 };

static bool take_label(struct cursor *cursor, const char *label)
{
	struct cursor rest = *cursor;

	if (!bytes_equal(cursor_padded_text(&rest, LABEL_SIZE), bytes_of(label)))
		return false;
	*cursor = rest;
	return true;
}

static struct error *read_rings(struct dat_reader *reader, const char *name, struct cursor *table)
{
	struct instance *instance;

	if (take_label(table, "latency  "))
		return refuse_latency_format();
	if (!take_label(table, RINGS_LABEL))
		cursor_fail(table);

	size_t count =
		cursor_count(table, reader->base.recording->host.cpus_online, RING_PLACE_SIZE);

	if (table->overrun)
		return error_new(ERROR_DAMAGED, "the list of the CPUs' data is cut or damaged");
	TRY(instance_add(reader, name, reader->header.page_size, false, &instance));
	for (size_t cpu = 0; cpu < count; cpu++) {
		u64 offset = cursor_u64(table), size = cursor_u64(table);

		TRY(ring_add(reader, instance, (s32)cpu, offset, size));
	}
	return NULL;
}

static struct error *read_instance(struct dat_reader *reader, struct cursor option)
{
	u64 offset = cursor_u64(&option), cpus = reader->base.recording->host.cpus_online;
	const char *name = cursor_string(&option);
	struct cursor table;

	TRY(dat_load(reader, offset, LABEL_SIZE + cpus * RING_PLACE_SIZE, &table));
	return read_rings(reader, name, &table);
}

static bool next_option(struct cursor *options, u16 *id, struct cursor *option)
{
	*id = cursor_u16(options);
	if (*id != OPTION_DONE)
		*option = cursor_over(cursor_bytes(options, cursor_u32(options)),
				      options->big_endian);
	return *id != OPTION_DONE && !options->overrun;
}

struct error *version6_read(struct dat_reader *reader, struct cursor *head)
{
	struct host *host = &reader->base.recording->host;
	struct cursor option;
	u16 id;

	TRY(tracing_read_parts(&reader->header, TRACING_PART_COUNT, head));
	host->cpus_online = host->cpus_available = cursor_u32(head);
	if (!take_label(head, "options  "))
		return read_rings(reader, "", head);

	struct cursor options = *head;

	while (next_option(head, &id, &option))
		TRY(option_apply(reader, id, option));
	TRY(read_rings(reader, "", head));
	/* Only now is the count of CPUs certain. */
	while (next_option(&options, &id, &option))
		if (id == OPTION_BUFFER)
			TRY(reader_tolerate(&reader->base, read_instance(reader, option)));
	return NULL;
}
