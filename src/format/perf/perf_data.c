#include "format/perf/perf_data.h"

#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <unistd.h>

#include "base/file.h"
#include "format/describe/features.h"
#include "format/perf/private.h"

/* A description that is longer than this is no description. */
#define PROLOGUE_LIMIT MIB(256)

bool perf_data_recognise(struct bytes start)
{
	return bytes_start_with(start, "PERFILE2") || bytes_start_with(start, "2ELIFREP") ||
	       bytes_start_with(start, "PERFFILE");
}

static int is_part(const struct dirent *entry)
{
	const char *name = entry->d_name;

	if (strncmp(name, "data.", strlen("data.")) != 0)
		return false;
	name += strlen("data.");
	return *name && !name[strspn(name, "0123456789")];
}

static struct error *open_part(struct perf_reader *reader, const char *folder, const char *name)
{
	struct arena *arena = &reader->base.recording->arena;
	const char *path = arena_printf(arena, "%s/%s", folder, name);
	const char *prefix = arena_printf(arena, "%s: ", name);
	struct stat status;

	TRY_ALLOC(path && prefix && VECTOR_RESERVE(&reader->parts, 1) &&
		  VECTOR_PUSH(&reader->part_prefixes, prefix));

	int fd = file_open_regular(path, 0, &status);

	if (fd < 0)
		return error_from_errno("cannot open %s", name);
	reader->parts.items[reader->parts.count++] =
		(struct input){.fd = fd, .seekable = true, .size = (u64)status.st_size};
	reader->base.bytes_total += (u64)status.st_size;
	reader->base.recording->parts_size += (u64)status.st_size;
	return NULL;
}

/* The recorder numbers its parts from 0. Nothing tells how many there were. */
static void check_numbers(struct perf_reader *reader, struct dirent **entries, int count)
{
	for (int i = 0; i < count; i++) {
		if (strtoull(entries[i]->d_name + strlen("data."), NULL, 10) > (u64)i) {
			reader_damage(&reader->base, "data.%d is missing, and its samples with it",
				      i);
			return;
		}
	}
}

/* The user may have named the folder, or the file `data` in it. */
static struct error *open_parts(struct perf_reader *reader)
{
	struct recording *recording = reader->base.recording;
	char *folder = arena_string(&recording->arena, bytes_of(recording->path));
	struct error *error = NULL;
	struct dirent **entries = NULL;
	struct stat status;

	TRY_ALLOC(folder);
	if (stat(folder, &status) < 0 || !S_ISDIR(status.st_mode))
		folder = dirname(folder);

	int count = strcmp(recording->path, "-") == 0
			    ? 0
			    : scandir(folder, &entries, is_part, versionsort);

	if (count < 0)
		return error_from_errno("cannot list the folder");
	check_numbers(reader, entries, count);
	for (int i = 0; i < count; i++) {
		if (!error)
			error = open_part(reader, folder, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	if (!count && recording->features[FEATURE_DIR_FORMAT].data)
		reader_damage(&reader->base, "its samples are in files data.0, data.1 and so on, "
					     "which are not beside it; give the whole folder");
	recording->form = FORM_DIRECTORY;
	if (!error && count && !recording->data_size && recording->features_lost)
		TRY_ALLOC(reader->base.early_end = arena_printf(
				  &recording->arena,
				  "the recorder did not finish: its %d files end after %" PRIu64
				  " bytes in all",
				  count + 1, reader->base.bytes_total));
	return error;
}

static void close_reader(struct reader *base)
{
	struct perf_reader *reader = (struct perf_reader *)base;

	feed_close(&reader->file);
	feed_close(&reader->inflated);
	VECTOR_EACH(&reader->parts, part)
		input_close(part);
	VECTOR_FREE(&reader->parts);
	VECTOR_FREE(&reader->part_prefixes);
	VECTOR_FREE(&reader->new_ids);
	text_free(&reader->split_record);
	table_free(&reader->type_names);
	layout_free(reader->layout);
	link_free(reader);
}

static const struct reader_ops perf_ops = {
	.scan = scan_records,
	.list = list_records,
	.decode = decode_ref,
	.link = link_record,
	.open = perf_data_open,
	.close = close_reader,
};

struct error *perf_data_open(struct recording *recording, struct input *input)
{
	struct perf_reader *reader = calloc(1, sizeof(*reader));

	if (!reader) {
		input_close(input);
		return error_no_memory();
	}
	reader->base.ops = &perf_ops;
	reader->base.recording = recording;
	reader->base.input = *input;
	reader->in_prologue = true;
	recording->reader = &reader->base;

	TRY(header_read(reader));
	if (recording->form == FORM_DIRECTORY || recording->features[FEATURE_DIR_FORMAT].data)
		TRY(open_parts(reader));

	bool described =
		recording->description_only && recording->features[FEATURE_EVENT_DESC].size;

	while (!described && reader->in_prologue && reader->base.bytes_scanned < PROLOGUE_LIMIT)
		TRY(scan_records(&reader->base));
	TRY(metadata_end_prologue(reader));
	if (recording->events.count)
		return NULL;
	return error_new(ERROR_DAMAGED, "%s before any event is described",
			 reader->base.early_end ? reader->base.early_end
						: "at offset 16: the records begin or end");
}
