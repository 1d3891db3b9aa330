#include "format/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "format/describe/features.h"
#include "format/packed/archive.h"
#include "format/perf/perf_data.h"
#include "format/trace_dat/trace_dat.h"
#include "format/tracing/header.h"

enum purpose { TO_READ, TO_READ_AGAIN, TO_DESCRIBE };

const char *recording_label(const struct recording *recording)
{
	return strcmp(recording->path, "-") == 0 ? "standard input" : recording->path;
}

static struct error *open_input(struct recording *recording, struct input *input)
{
	int fd = strcmp(recording->path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
						   : open(recording->path, O_RDONLY | O_CLOEXEC);
	struct stat status;

	if (fd < 0)
		return error_from_errno("cannot open");
	if (isatty(fd)) {
		close(fd);
		return error_new(ERROR_FAILED, "it is a terminal, not a recording");
	}
	if (fstat(fd, &status) == 0 && S_ISDIR(status.st_mode)) {
		int folder = fd;

		recording->form = FORM_DIRECTORY;
		fd = openat(folder, "data", O_RDONLY | O_CLOEXEC | O_NONBLOCK);

		struct error *error =
			fd < 0 ? error_from_errno("a folder, and its file 'data' cannot be opened")
			       : NULL;

		close(folder);
		TRY(error);
	}
	return input_open(input, fd);
}

static struct error *unknown_format(const struct input *input)
{
	if (input->damage)
		return error_new(ERROR_FAILED, "at offset 0: %s", input->damage->message);
	if (!input->start_size)
		return error_new(ERROR_FAILED, "at offset 0: the file is empty");
	return error_new(ERROR_FAILED,
			 "at offset 0: not a recording (no perf.data or trace.dat magic)");
}

static struct error *open_format(struct recording *recording, enum purpose purpose)
{
	struct input input = {.fd = -1};
	struct error *error = open_input(recording, &input);

	recording->status = input.status;
	recording->compression = input.compression;

	struct bytes start = {input.start, input.start_size};
	bool is_perf_data = perf_data_recognise(start);
	bool is_known = is_perf_data || tracing_recognise(start);

	if (!error && is_known && purpose == TO_READ_AGAIN)
		error = input_make_seekable(&input);
	if (!error && is_known)
		return is_perf_data ? perf_data_open(recording, &input)
				    : trace_dat_open(recording, &input);
	if (!error && purpose != TO_DESCRIBE)
		error = unknown_format(&input);
	input_close(&input);
	return error;
}

static struct error *open_path(const char *path, enum purpose purpose, struct recording **result)
{
	struct recording *recording = calloc(1, sizeof(*recording));

	TRY_ALLOC(recording);
	recording->path = arena_string(&recording->arena, bytes_of(path));
	recording->description_only = purpose == TO_DESCRIBE;
	if (!recording->path) {
		recording_close(recording);
		return error_no_memory();
	}

	struct error *error = open_format(recording, purpose);

	if (!error && recording->sections_end)
		error = archive_open(recording->reader->input.fd, recording->sections_end,
				     recording->reader->input.size, recording_label(recording),
				     &recording->archive);
	if (!error && purpose == TO_DESCRIBE && !recording->reader) {
		recording_close(recording);
		recording = NULL;
	}
	if (!error) {
		*result = recording;
		return NULL;
	}
	error = error_prefix(error, "%s", recording_label(recording));
	/* Damage that leaves nothing to read is a failure like any other. */
	if (error->kind == ERROR_DAMAGED && purpose != TO_DESCRIBE)
		error->kind = ERROR_FAILED;
	recording_close(recording);
	return error;
}

struct error *recording_open(const char *path, struct recording **result)
{
	return open_path(path, TO_READ, result);
}

struct error *recording_open_to_read_again(const char *path, struct recording **result)
{
	return open_path(path, TO_READ_AGAIN, result);
}

struct error *recording_open_description(const char *path, struct recording **result)
{
	return open_path(path, TO_DESCRIBE, result);
}

struct error *recording_open_again(const struct recording *recording, struct recording **result)
{
	struct recording *copy = malloc(sizeof(*copy));

	TRY_ALLOC(copy);
	*copy = (struct recording){recording->path, recording->status, recording->form};

	struct input input;
	struct error *error = input_duplicate(&recording->reader->input, &input);

	if (!error)
		error = recording->reader->ops->open(copy, &input);
	if (error)
		recording_close(copy);
	else
		*result = copy;
	return error;
}

void recording_close(struct recording *recording)
{
	if (!recording)
		return;
	archive_close(recording->archive);
	reader_destroy(recording->reader);
	VECTOR_EACH(&recording->events, event)
		VECTOR_FREE(&(*event)->ids);
	VECTOR_FREE(&recording->events);
	VECTOR_FREE(&recording->build_ids);
	VECTOR_FREE(&recording->host.command_line);
	trace_formats_destroy(recording->trace_formats);
	arena_free(&recording->arena);
	free(recording);
}

bool recording_known_time_span(const struct recording *recording, u64 *first, u64 *last)
{
	bool counted = !recording->last_sample_time && recording->reader->horizon == ORDER_END &&
		       recording->totals.samples;

	*first = counted ? recording->totals.first_time : recording->first_sample_time;
	*last = counted ? recording->totals.last_time : recording->last_sample_time;
	return *last && *first <= *last;
}

u64 recording_start_on_the_wall(const struct recording *recording, u64 first_sample_time)
{
	const struct clock_reference *clock = &recording->clock;
	const char *seconds = meta_info_value(recording, "timestamp");

	if (clock->wall_time && first_sample_time)
		return clock->wall_time + first_sample_time - clock->sample_time;
	if (clock->wall_time)
		return clock->wall_time;
	return seconds ? strtoull(seconds, NULL, 10) * NS_PER_SECOND : 0;
}

const char *recording_machine(const struct recording *recording)
{
	if (!recording->host.machine && recording->arch)
		return recording->arch->name;
	return recording->host.machine;
}

const char *recording_form_name(const struct recording *recording)
{
	static const char *const names[] = {
		[FORM_FILE] = "file", [FORM_PIPE] = "pipe", [FORM_DIRECTORY] = "directory"};

	return names[recording->form];
}

bool recording_is_copy(const struct recording *recording, u64 span)
{
	u64 born = recording->reader->input.birth_time;
	u64 end = nanoseconds_of(recording->status.st_mtim);

	return born > end - MIN(end, span) + FILE_TIME_GRAIN && born <= end;
}

bool recording_may_add_events(const struct recording *recording)
{
	return (recording->form == FORM_PIPE || recording->is_trace_dat) &&
	       recording->reader->horizon != ORDER_END;
}
