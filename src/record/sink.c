#include "record/sink.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "format/describe/features.h"
#include "record/native.h"

/* Small enough to stay in the processor's cache until it is written. */
#define BATCH_SIZE KIB(256)
#define WORTH_A_WRITE KIB(32)

static struct error *failure(const struct sink *sink)
{
	if (errno == EPIPE)
		return error_new(ERROR_PIPE_CLOSED, "the reader of %s has left", sink->label);
	return error_from_errno("cannot write %s", sink->label);
}

static struct error *open_file(struct sink *sink, const char *path, bool keeps_old)
{
	TRY(new_file_create(&sink->file, path, PRIVATE_FILE));
	sink->writer.output.fd = fcntl(sink->file.fd, F_DUPFD_CLOEXEC, 0);
	if (sink->writer.output.fd < 0)
		return failure(sink);
	if (keeps_old && asprintf(&sink->old_path, "%s.old", sink->file.target) < 0) {
		sink->old_path = NULL;
		return error_no_memory();
	}
	return NULL;
}

struct error *sink_open(struct sink *sink, const char *path, int level)
{
	bool is_stdout = strcmp(path, "-") == 0;
	struct stat status;
	bool exists = !is_stdout && stat(path, &status) == 0;

	*sink = (struct sink){
		.is_pipe = is_stdout || (exists && !S_ISREG(status.st_mode)),
		.label = is_stdout ? "the output" : path,
		.writer = {{.fd = -1}, HOST_BIG_ENDIAN, sizeof(long)},
		.file.fd = -1,
		.replaced = -1,
	};
	if (level)
		TRY(compressor_create(level, &sink->compressor));
	if (!sink->is_pipe)
		return open_file(sink, path, exists && status.st_size);

	int fd = is_stdout ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
			   : open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);

	sink->writer.output.fd = fd;
	if (fd < 0)
		return failure(sink);
	if (isatty(fd))
		return error_new(ERROR_USAGE, "%s is a terminal; send it to a file or a pipe",
				 sink->label);
	fcntl(fd, F_SETPIPE_SZ, (int)MIB(1));
	return NULL;
}

static struct error *write_bytes(struct sink *sink, struct bytes bytes)
{
	sink->size += bytes.size;
	return file_write(sink->writer.output.fd, bytes.data, bytes.size) ? NULL : failure(sink);
}

static struct error *write_text(struct sink *sink, struct text *text)
{
	struct bytes bytes = text_bytes(text);

	TRY_ALLOC(!text->failed);
	text->length = 0;
	return write_bytes(sink, bytes);
}

static struct error *put_pipe_event(struct text *out, const struct written_event *event)
{
	size_t start = begin_record(out, PERF_ATTR, 0);

	text_add(out, event->attr.data, event->attr.size);
	for (size_t i = 0; i < event->id_count; i++)
		put_u64(out, event->ids[i]);
	if (!end_record(out, start))
		return error_new(ERROR_FAILED, "%s has more counters than a pipe can describe",
				 event->name);
	if (event->id_count) {
		start = begin_record(out, PERF_EVENT_UPDATE, 0);
		put_u64(out, UPDATE_NAME);
		put_u64(out, event->ids[0]);
		put_padded(out, event->name);
		end_record(out, start);
	}
	return NULL;
}

static void put_aligned(struct text *out, struct bytes bytes)
{
	if (bytes.size)
		text_add(out, bytes.data, bytes.size);
	text_repeat(out, 0, -bytes.size % 8);
}

static void put_pipe_feature(struct text *out, unsigned feature, struct bytes section)
{
	if (feature == FEATURE_BUILD_ID) {
		put_aligned(out, section); /* its entries are records */
		return;
	}

	bool is_attached = feature == FEATURE_TRACING_DATA;
	size_t start = begin_record(out, is_attached ? PERF_TRACING_DATA : PERF_FEATURE, 0);

	if (is_attached) {
		put_u32(out, round_up(section.size, 8));
		put_u32(out, 0);
		end_record(out, start);
		put_aligned(out, section);
	} else {
		put_u64(out, feature);
		put_aligned(out, section);
		end_record(out, start);
	}
}

static struct error *begin_pipe(struct sink *sink, struct written_events events,
				const struct bytes *features)
{
	struct text *out = &sink->writer.output.text;

	put_u64(out, PERF_MAGIC);
	put_u64(out, PIPE_HEADER_SIZE);
	for (size_t i = 0; i < events.count; i++)
		TRY(put_pipe_event(out, &events.items[i]));
	for (unsigned feature = 0; feature < FEATURE_LIMIT; feature++)
		if (features[feature].data)
			put_pipe_feature(out, feature, features[feature]);
	return write_text(sink, out);
}

struct error *sink_begin(struct sink *sink, struct written_events events,
			 const struct bytes features[FEATURE_LIMIT])
{
	if (sink->is_pipe)
		return begin_pipe(sink, events, features);
	TRY(perf_writer_begin(&sink->writer, events));
	perf_writer_put_early_features(&sink->writer, features);
	TRY(perf_writer_begin_data(&sink->writer));
	sink->size = sink->writer.data.offset;
	return NULL;
}

struct error *sink_publish(struct sink *sink)
{
	/* Freeing a large file takes long, and the rings are filling: hold it until the end. */
	if (sink->old_path)
		sink->replaced = open(sink->old_path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	if (sink->old_path && rename(sink->file.target, sink->old_path) && errno != ENOENT)
		return error_from_errno("cannot keep the earlier recording as %s", sink->old_path);
	return sink->is_pipe ? NULL : new_file_finish(&sink->file, NULL);
}

static struct error *write_records(struct sink *sink, struct bytes records)
{
	struct text *out = &sink->writer.output.text;

	sink->record_bytes += records.size;
	if (!sink->compressor)
		return write_bytes(sink, records);
	for (size_t at = 0; at < records.size; at += COMPRESSED_PIECE) {
		struct bytes piece = {records.data + at, MIN(records.size - at, COMPRESSED_PIECE)};
		size_t start = begin_record(out, PERF_COMPRESSED, 0);

		TRY(compressor_add(sink->compressor, piece, out));
		end_record(out, start);
	}
	sink->stored_bytes += out->length;
	return write_text(sink, out);
}

static struct error *flush(struct sink *sink)
{
	struct bytes records = text_bytes(&sink->records);

	TRY_ALLOC(!sink->records.failed);
	sink->records.length = 0;
	return write_records(sink, records);
}

struct error *sink_drain(struct sink *sink)
{
	return sink->records.length >= BATCH_SIZE ? flush(sink) : NULL;
}

struct error *sink_add(struct sink *sink, struct bytes records)
{
	if (records.size < WORTH_A_WRITE) {
		text_add(&sink->records, records.data, records.size);
		return sink_drain(sink);
	}
	TRY(flush(sink));
	return write_records(sink, records);
}

struct error *sink_end_round(struct sink *sink)
{
	struct text *out = &sink->records;

	/* perf looks for the mark outside compressed records. */
	if (sink->compressor) {
		TRY(flush(sink));
		out = &sink->writer.output.text;
	}
	end_record(out, begin_record(out, PERF_FINISHED_ROUND, 0));
	return write_text(sink, out);
}

/* Takes back what was appended if there is an `error`, which it passes on. */
static struct error *settle(struct sink *sink, struct error *error)
{
	int fd = sink->writer.output.fd;

	if (error)
		(void)!ftruncate(fd, (off_t)sink->size);
	else
		sink->size = (u64)lseek(fd, 0, SEEK_CUR);
	return error;
}

struct error *sink_finish(struct sink *sink, const struct bytes features[FEATURE_LIMIT])
{
	return settle(sink, perf_writer_finish(&sink->writer, features, NULL));
}

struct error *sink_pack(struct sink *sink, const struct packer *packer)
{
	if (packer_write(packer, sink->writer.output.fd, sink->size))
		return settle(sink, NULL);
	return settle(sink, error_from_errno("%s is whole, but cannot be packed", sink->label));
}

struct error *sink_close(struct sink *sink)
{
	int fd = sink->writer.output.fd;
	/* Some file systems admit only now that they are full. */
	struct error *error = fd >= 0 && close(fd) ? failure(sink) : NULL;

	if (sink->file.target)
		error_free(new_file_finish(&sink->file, error_new(ERROR_FAILED, "not started")));
	if (sink->replaced >= 0)
		close(sink->replaced);
	compressor_free(sink->compressor);
	perf_writer_free(&sink->writer);
	text_free(&sink->records);
	free(sink->old_path);
	return error;
}
