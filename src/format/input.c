#include "format/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "format/packed/zip.h"

#define BUFFER_SIZE KIB(256)
/* No record is longer than 64 KiB. This leaves room for holes. */
#define FILLER_LIMIT_MIB 256
/* A program with a large initialized array is mostly zeros. A bomb can pose as one. */
#define MOST_EXCUSED MIB(1024)

struct input_stream {
	size_t unreplayed; /* of the bytes that were read to tell the format */
	struct decompressor *decompressor;
	struct bytes pending; /* compressed bytes in `buffer` */
	u64 filler;	      /* how many of the latest plain bytes only repeat a word */
	int copy;	      /* the file that has the input's `size` bytes so far, or -1 */
	u64 member_end;	      /* of the latest packed file that looked like a bomb */
	u64 excused;	      /* bytes of packed files that passed a limit */
	u8 buffer[BUFFER_SIZE];
};

static struct error *read_raw(int fd, u8 *buffer, size_t room, size_t *got)
{
	ssize_t count = TEMP_FAILURE_RETRY(read(fd, buffer, room));

	*got = count > 0 ? (size_t)count : 0;
	return count < 0 ? error_from_errno("cannot read") : NULL;
}

static bool is_in_packed_file(struct input *input)
{
	struct input_stream *stream = input->stream;

	if (stream->copy >= 0 && stream->member_end <= input->size)
		stream->member_end =
			zip_end_of_open_member(stream->copy, stream->member_end, input->size);
	return stream->member_end > input->size;
}

/*
 * The rate of expansion misses a bomb in gzip, which cannot exceed that of real stack copies by
 * much, and one behind a large real recording.
 */
static struct error *check_filler(struct input *input, const u8 *plain, size_t size)
{
	u64 *filler = &input->stream->filler;

	if (size > sizeof(u64))
		*filler = memcmp(plain, plain + sizeof(u64), size - sizeof(u64)) == 0
				  ? *filler + size
				  : 0;
	if (*filler <= MIB(FILLER_LIMIT_MIB))
		return NULL;
	return error_new(ERROR_FAILED, "the %s stream repeats the same bytes for more than %d MiB",
			 input->compression, FILLER_LIMIT_MIB);
}

static struct error *check_bomb(struct input *input, const u8 *plain, size_t size)
{
	input->expansion.given += size;

	struct error *error = expansion_check(input->expansion, input->compression)
				      ?: check_filler(input, plain, size);

	if (!error || input->stream->excused >= MOST_EXCUSED || !is_in_packed_file(input))
		return error;
	error_free(error);
	input->stream->excused += size;
	input->expansion.given -= size;
	return NULL;
}

static struct error *read_compressed(struct input *input, u8 *buffer, size_t room, size_t *got)
{
	struct input_stream *stream = input->stream;

	while (!input->damage) {
		size_t offered = stream->pending.size;
		struct error *error =
			decompressor_run(stream->decompressor, &stream->pending, buffer, room, got);

		input->expansion.taken += offered - stream->pending.size;
		if (error && error->kind != ERROR_DAMAGED)
			return error;
		input->damage = error;
		if (*got || input->damage)
			break;
		stream->pending.data = stream->buffer;
		TRY(read_raw(input->fd, stream->buffer, BUFFER_SIZE, &stream->pending.size));
		if (stream->pending.size)
			continue;
		if (decompressor_at_end(stream->decompressor))
			break;
		input->damage =
			error_new(ERROR_DAMAGED, "the %s stream is cut short", input->compression);
		TRY_ALLOC(input->damage != error_no_memory());
	}
	return check_bomb(input, buffer, *got);
}

struct error *input_read(struct input *input, u8 *buffer, size_t room, size_t *got)
{
	size_t *unreplayed = &input->stream->unreplayed;

	*got = MIN(*unreplayed, room);
	if (*got) {
		memcpy(buffer, input->start + input->start_size - *unreplayed, *got);
		*unreplayed -= *got;
		return NULL;
	}
	if (input->stream->decompressor)
		return read_compressed(input, buffer, room, got);
	return read_raw(input->fd, buffer, room, got);
}

static struct error *read_start(struct input *input)
{
	size_t got = 1;

	for (input->start_size = 0; got && input->start_size < INPUT_START_SIZE;
	     input->start_size += got)
		TRY(input_read(input, input->start + input->start_size,
			       INPUT_START_SIZE - input->start_size, &got));
	return NULL;
}

static struct error *start_decompressing(struct input *input, const struct compression *method)
{
	struct input_stream *stream = input->stream;

	input->compression = compression_name(method);
	memcpy(stream->buffer, input->start, input->start_size);
	stream->pending = (struct bytes){stream->buffer, input->start_size};
	TRY(decompressor_create(method, &stream->decompressor));
	return read_start(input);
}

static void end_stream(struct input *input)
{
	if (input->stream)
		decompressor_destroy(input->stream->decompressor);
	free(input->stream);
	input->stream = NULL;
}

struct error *input_open(struct input *input, int fd)
{
	*input = (struct input){.fd = fd, .birth_time = file_birth_time(fd)};
	if (fstat(fd, &input->status) < 0)
		return error_from_errno("cannot read");
	if (S_ISFIFO(input->status.st_mode))
		fcntl(fd, F_SETPIPE_SZ, (int)MIB(1));

	bool whole_file = S_ISREG(input->status.st_mode) && lseek(fd, 0, SEEK_CUR) == 0;

	input->stream = malloc(sizeof(*input->stream));
	TRY_ALLOC(input->stream);
	memset(input->stream, 0, offsetof(struct input_stream, buffer));
	input->stream->copy = -1;
	TRY(read_start(input));

	const struct compression *method =
		compression_by_magic((struct bytes){input->start, input->start_size});

	if (method)
		TRY(start_decompressing(input, method));
	input->stream->unreplayed = input->start_size;
	if (whole_file && !method) {
		end_stream(input);
		input->seekable = true;
		input->size = (u64)input->status.st_size;
	}
	return NULL;
}

void input_close(struct input *input)
{
	end_stream(input);
	error_free(input->damage);
	if (input->fd >= 0)
		close(input->fd);
}

static struct error *copy_stream(struct input *input, int fd, u8 *buffer)
{
	input->stream->copy = fd;
	for (size_t got = 1; got; input->size += got) {
		TRY(input_read(input, buffer, BUFFER_SIZE, &got));
		if (!file_write(fd, buffer, got))
			return error_from_errno("cannot write a temporary copy (see TMPDIR)");
	}
	return NULL;
}

struct error *input_make_seekable(struct input *input)
{
	if (input->seekable)
		return NULL;

	int fd = file_open_temporary();

	if (fd < 0)
		return error_from_errno("cannot make a temporary copy (see TMPDIR)");

	u8 *buffer = malloc(BUFFER_SIZE);
	struct error *error = buffer ? copy_stream(input, fd, buffer) : error_no_memory();

	free(buffer);
	end_stream(input);
	close(input->fd);
	input->fd = fd;
	input->seekable = true;
	return error;
}

static struct error *shrank(void)
{
	return error_new(ERROR_FAILED, "the file shrank while it was being read");
}

struct error *input_read_at(const struct input *input, void *buffer, size_t size, u64 offset)
{
	ssize_t got = file_read_at(input->fd, buffer, size, offset);

	if (got < 0)
		return error_from_errno("cannot read at offset %" PRIu64, offset);
	return (size_t)got < size ? shrank() : NULL;
}

struct error *input_duplicate(const struct input *input, struct input *copy)
{
	*copy = *input;
	copy->damage = NULL;
	copy->fd = fcntl(input->fd, F_DUPFD_CLOEXEC, 0);
	return copy->fd < 0 ? error_from_errno("cannot open") : NULL;
}

struct error *input_check_size(const struct input *input)
{
	struct stat now;

	return input->seekable && fstat(input->fd, &now) == 0 && (u64)now.st_size < input->size
		       ? shrank()
		       : NULL;
}
