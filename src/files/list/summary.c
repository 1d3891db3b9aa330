#include "files/list/summary.h"

#include <unistd.h>

#include "base/file.h"
#include "format/describe/raw_events.h"

struct error *summaries_add(struct summaries *summaries, const char *path)
{
	TRY_ALLOC(VECTOR_PUSH(summaries, (struct summary){0}));

	struct summary *summary = &VECTOR_LAST(summaries);

	TRY_ALLOC(summary->path = arena_string(&summary->arena, bytes_of(path)));
	return NULL;
}

void summaries_free(struct summaries *summaries)
{
	VECTOR_EACH(summaries, summary)
		summary_free(summary);
	VECTOR_FREE(summaries);
}

void summary_free(struct summary *summary)
{
	VECTOR_FREE(&summary->events);
	VECTOR_FREE(&summary->command_line);
	arena_free(&summary->arena);
}

static const char *keep(struct summary *summary, const char *text)
{
	const char *copy = text ? arena_string(&summary->arena, bytes_of(text)) : NULL;

	summary->out_of_memory |= text && !copy;
	return copy;
}

/* Messages begin with the path, which the listing shows anyway. */
static const char *keep_cause(struct summary *summary, const char *message)
{
	size_t length = strlen(summary->path);
	bool prefixed = strncmp(message, summary->path, length) == 0 && message[length] == ':';

	return keep(summary, prefixed ? message + length + strlen(": ") : message);
}

void summary_take_error(struct summary *summary, struct error *error)
{
	if (error->kind == ERROR_NO_MEMORY) {
		summary->out_of_memory = true;
	} else if (error->kind == ERROR_DAMAGED) {
		summary->is_recording = true;
		summary->damage = keep_cause(summary, error->message);
	} else {
		summary->failure = keep(summary, error->message);
		summary->forbidden = access(summary->path, R_OK) < 0;
	}
	error_free(error);
}

void summary_take_events(struct summary *summary, const struct recording *recording)
{
	struct text names = {0};

	summary->events.count = 0;
	VECTOR_EACH(&recording->events, event) {
		struct summary_event kept = {keep(summary, (*event)->name)};

		names.length = 0;
		if (event_decoded_names(&names, recording, *event, "|"))
			kept.decoded = keep(summary, text_string(&names));
		summary->out_of_memory |= names.failed || !VECTOR_PUSH(&summary->events, kept);
	}
	text_free(&names);
	summary->more_events = recording->is_trace_dat && recording_may_add_events(recording);
}

static void take_damage(struct summary *summary, const struct recording *recording)
{
	struct notes notes = {0};

	recording_add_notes(recording, &notes);
	if (notes.damaged) {
		notes.lines.length = strcspn(text_string(&notes.lines), "\n");
		summary->damage = keep_cause(summary, text_string(&notes.lines));
	}
	summary->out_of_memory |= notes.lines.failed;
	text_free(&notes.lines);
}

static void take_description(struct summary *summary, const struct recording *recording)
{
	const struct host *host = &recording->host;
	u64 first, last;

	summary->is_recording = true;
	summary->packed = recording->archive;
	summary->format = recording->is_trace_dat ? "trace.dat" : "perf.data";
	summary->form = recording_form_name(recording);
	summary->compression = recording->compression;
	summary->host = keep(summary, host->name);
	summary->machine = keep(summary, recording_machine(recording));
	summary->release = keep(summary, host->release);
	summary->cpu = keep(summary, host->cpu_description);
	summary->arch = recording->arch;
	summary->timed = recording_known_time_span(recording, &first, &last);
	summary->duration = summary->timed ? last - first : 0;
	summary->started = recording_start_on_the_wall(recording, summary->timed ? first : 0);
	summary->modified = nanoseconds_of(recording->status.st_mtim);
	summary->size = (u64)recording->status.st_size + recording->parts_size;
	VECTOR_EACH(&host->command_line, word)
		summary->out_of_memory |=
			!VECTOR_PUSH(&summary->command_line, keep(summary, *word));
	summary_take_events(summary, recording);
	take_damage(summary, recording);
}

void summary_read(struct summary *summary)
{
	struct recording *recording;
	struct stat status;

	if (stat(summary->path, &status) < 0) {
		if (errno != ENOENT && errno != ELOOP && errno != ENOTDIR)
			summary_take_error(summary, error_from_errno("%s", summary->path));
		return;
	}
	/* Files of size 0 include those of the kernel that block, or lose what is read. */
	if (!S_ISDIR(status.st_mode) && !(S_ISREG(status.st_mode) && status.st_size))
		return;
	summary->modified = nanoseconds_of(status.st_mtim);
	summary->size = (u64)status.st_size;

	struct error *error = recording_open_description(summary->path, &recording);

	if (error) {
		summary_take_error(summary, error);
	} else if (recording) {
		take_description(summary, recording);
		recording_close(recording);
	}
}
