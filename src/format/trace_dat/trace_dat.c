#include "format/trace_dat/trace_dat.h"

#include "format/trace_dat/private.h"

/* The events in this much are known from the start; rarer ones join as they are met. */
#define OPENING_SCAN MIB(2)

static void close_reader(struct reader *base)
{
	struct dat_reader *reader = (struct dat_reader *)base;

	block_release(reader->head, true);
	block_release(reader->open_extent.block, true);
	VECTOR_EACH(&reader->loaded, data)
		free(*data);
	VECTOR_FREE(&reader->loaded);
	VECTOR_EACH(&reader->rings, ring)
		text_free(&ring->held_call);
	VECTOR_FREE(&reader->rings);
	VECTOR_FREE(&reader->behind);
	VECTOR_FREE(&reader->busy_cpus);
	VECTOR_FREE(&reader->packed);
	VECTOR_FREE(&reader->pages);
	table_free(&reader->named_tasks);
	trace_clock_free(&reader->clock);
	decompressor_destroy(reader->decompressor);
}

static const struct reader_ops dat_ops = {
	.scan = scan_rings,
	.list = list_entries,
	.decode = decode_entry,
	.open = trace_dat_open,
	.close = close_reader,
};

static struct error *read_description(struct dat_reader *reader)
{
	struct recording *recording = reader->base.recording;
	const struct input *input = &reader->base.input;
	struct tracing_header *header = &reader->header;

	/* Nothing tells how long version 6's header is. What is never touched costs nothing. */
	TRY(block_map(input->fd, 0, (size_t)MIN(input->size, DESCRIPTION_LIMIT), &reader->head));

	struct cursor head =
		cursor_over((struct bytes){reader->head->data, reader->head->size}, false);

	TRY(tracing_read_start(header, &head));
	if (strcmp(header->version, "6") == 0)
		TRY(version6_read(reader, &head));
	else if (strcmp(header->version, "7") == 0)
		TRY(version7_read(reader, &head));
	else
		return error_new(ERROR_FAILED,
				 "trace.dat version '%.16s'; only 6 and 7 can be read",
				 header->version);
	recording->header_version = (unsigned)(*header->version - '0');
	recording->big_endian = header->big_endian;
	recording->word_size = header->long_size;
	return NULL;
}

struct error *trace_dat_open(struct recording *recording, struct input *input)
{
	struct dat_reader *reader = calloc(1, sizeof(*reader));

	if (!reader) {
		input_close(input);
		return error_no_memory();
	}

	struct reader *base = &reader->base;

	base->ops = &dat_ops;
	base->recording = reader->header.recording = recording;
	base->input = *input;
	recording->reader = base;
	recording->is_trace_dat = true;

	TRY(input_make_seekable(&base->input));
	if (base->input.damage)
		reader_damage(base, "%s", base->input.damage->message);
	TRY(read_description(reader));
	TRY(rings_prepare(reader));
	TRY(tasks_take_saved_names(reader));
	recording->data_offset = reader->rings.count ? reader->rings.items[0].at : 0;
	recording->data_size = base->bytes_total;
	do
		TRY(scan_rings(base));
	while (base->horizon != ORDER_END && base->bytes_scanned < OPENING_SCAN);
	return NULL;
}
