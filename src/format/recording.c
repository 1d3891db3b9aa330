#include "format/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "event/name.h"
#include "format/describe/features.h"
#include "format/packed/archive.h"
#include "format/perf/perf_data.h"
#include "format/trace_dat/trace_dat.h"
#include "format/tracing/header.h"

enum purpose { TO_READ, TO_READ_AGAIN, TO_DESCRIBE };

void event_make_name(struct text *name, const struct event *event)
{
	if (event->format)
		text_printf(name, "%s:%s", event->format->system, event->format->name);
	else
		event_name_from_attr(name, &event->attr);
}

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

	struct error *error = recording->reader->ops->reopen(recording->reader, copy);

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

struct visitor {
	u32 kinds;
	record_visitor *visit;
	struct error *(*release)(void *context);
	void *context;
	struct refs refs;
};

static struct error *visit_extent(struct visitor *visitor, const struct extent *extent)
{
	visitor->refs.count = 0;
	TRY_ALLOC(!visitor->kinds ||
		  extent->reader->ops->list(extent, visitor->kinds, &visitor->refs));
	VECTOR_EACH(&visitor->refs, ref) {
		struct record record;

		if (ref_decode(ref, &record) && visitor->kinds & BIT(record.kind))
			TRY(visitor->visit(visitor->context, &record));
	}
	return visitor->release ? visitor->release(visitor->context) : NULL;
}

static struct error *visit_all(struct visitor *visitor, struct reader *reader)
{
	for (;;) {
		VECTOR_EACH(&reader->extents, extent) {
			TRY(visit_extent(visitor, extent));
			extent_release(extent);
		}
		reader->extents.count = 0;
		reader_drop_changes(reader);
		if (reader->horizon == ORDER_END)
			return NULL;
		TRY(reader_scan(reader));
	}
}

struct error *recording_lend_records(struct recording *recording, u32 kinds, record_visitor *visit,
				     struct error *(*release)(void *context), void *context)
{
	struct visitor visitor = {kinds, visit, release, context};

	recording->reader->needs_links = false;

	struct error *error = visit_all(&visitor, recording->reader);

	VECTOR_FREE(&visitor.refs);
	return error;
}

struct error *recording_each_record(struct recording *recording, u32 kinds, record_visitor *visit,
				    void *context)
{
	return recording_lend_records(recording, kinds, visit, NULL, context);
}

struct error *recording_time_span(const struct recording *recording, u64 *first, u64 *last)
{
	*first = recording->first_sample_time;
	*last = recording->last_sample_time;
	if (*last || !recording->reader->input.seekable)
		return NULL;

	struct recording *copy = NULL;
	struct error *error = recording_open_again(recording, &copy);

	if (copy)
		error = recording_each_record(copy, 0, NULL, NULL);
	if (copy && !error) {
		*first = copy->totals.first_time;
		*last = copy->totals.last_time;
	}
	recording_close(copy);
	return error_forgive(error);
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

static const char *plural(u64 count)
{
	return count == 1 ? "" : "s";
}

/* The kernel also drops samples for which there was room. */
static const char *remedy_for_loss(const struct recording *recording)
{
	if (recording->is_trace_dat)
		return "; a larger buffer (-b) avoids that";
	return recording->totals.lost_records ? "; a larger buffer (-m) or a lower rate avoids that"
					      : "";
}

void recording_add_notes(const struct recording *recording, struct notes *notes)
{
	const struct reader *reader = recording->reader;
	const struct recording_totals *totals = &recording->totals;
	const char *label = recording_label(recording);
	u64 malformed = reader->malformed_records;

	notes_append(notes, &reader->remarks);
	if (malformed)
		notes_add(notes,
			  "%s: at offset %" PRIu64 ": skipped %" PRIu64
			  " record%s whose fields fit none of the events",
			  label, (u64)reader->first_malformed_offset, malformed, plural(malformed));
	if (reader->early_end && reader->horizon == ORDER_END)
		notes_add(notes, "%s: %s; read its %" PRIu64 " whole sample%s", label,
			  reader->early_end, totals->samples, plural(totals->samples));
	else if (reader->early_end)
		notes_add(notes, "%s: %s", label, reader->early_end);
	notes->damaged |= malformed || reader->early_end;

	archive_add_notes(recording->archive, notes);
	if (totals->aux_bytes)
		notes_add(notes, "%s: skipped %" PRIu64 " bytes of AUX data (hardware trace)",
			  label, totals->aux_bytes);
	if (totals->lost_samples)
		notes_add(notes, "%s: the recorder lost %" PRIu64 " sample%s (%.2f%%)%s", label,
			  totals->lost_samples, plural(totals->lost_samples),
			  100.0 * (double)totals->lost_samples /
				  ((double)totals->lost_samples + (double)totals->samples),
			  remedy_for_loss(recording));
}
