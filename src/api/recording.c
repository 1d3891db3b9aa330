#include "api/private.h"
#include "base/file.h"

const char *anyperf_error_message(const struct anyperf_error *error)
{
	return ((const struct error *)error)->message;
}

void anyperf_error_free(struct anyperf_error *error)
{
	error_free((struct error *)error);
}

static bool keep(struct anyperf_recording *recording, const char *string, const char **copy)
{
	return !string || (*copy = arena_string(&recording->strings, bytes_of(string)));
}

/* A caller may have been built with an older header than the library, or with a newer one. */
static struct error *take_options(const struct anyperf_options *given,
				  struct anyperf_options *options)
{
	if (given->size < sizeof(given->size))
		return error_new(ERROR_USAGE, "the options' size is not set");
	for (size_t i = sizeof(*options); i < given->size; i++)
		if (((const u8 *)given)[i])
			return error_new(ERROR_USAGE, "an option is set that libanyperf %s lacks",
					 anyperf_version());
	memcpy(options, given, MIN(given->size, sizeof(*options)));
	return NULL;
}

static struct error *open_recording(struct anyperf_recording *recording, const char *path,
				    const struct anyperf_options *given)
{
	struct search_options *search = &recording->options.search;
	struct anyperf_options options = {0};

	if (given)
		TRY(take_options(given, &options));
	TRY_ALLOC(keep(recording, path, &recording->path) &&
		  keep(recording, options.symfs, &search->symfs) &&
		  keep(recording, options.kallsyms, &search->kallsyms) &&
		  keep(recording, options.vmlinux, &search->vmlinux) &&
		  keep(recording, options.symbols, &recording->symbols));
	search->symbols = &recording->symbols;
	search->symbols_count = recording->symbols != NULL;
	recording->options.paths = &recording->path;
	recording->options.path_count = 1;
	recording->options.without_inlines = options.without_inlines;
	recording->with_lines = options.with_lines;
	return session_open(&recording->options, &recording->first);
}

struct anyperf_error *anyperf_open(const char *path, const struct anyperf_options *options,
				   struct anyperf_recording **result)
{
	struct anyperf_recording *recording = calloc(1, sizeof(*recording));
	struct error *error =
		recording ? open_recording(recording, path, options) : error_no_memory();

	if (error)
		anyperf_close(recording);
	*result = error ? NULL : recording;
	return public_error(error);
}

void anyperf_close(struct anyperf_recording *recording)
{
	if (!recording)
		return;
	session_close(recording->first);
	text_free(&recording->notes.lines);
	arena_free(&recording->strings);
	free(recording);
}

static const struct recording *description_of(const struct anyperf_recording *recording)
{
	return recording->first->recordings[0];
}

const char *anyperf_fact(const struct anyperf_recording *recording, enum anyperf_fact fact)
{
	const struct host *host = &description_of(recording)->host;
	const char *const facts[] = {
		[ANYPERF_HOST] = host->name,
		[ANYPERF_ARCHITECTURE] = host->machine,
		[ANYPERF_KERNEL] = host->release,
		[ANYPERF_CPU] = host->cpu_description,
		[ANYPERF_RECORDER_VERSION] = host->recorder_version,
	};

	return (size_t)fact < COUNT_OF(facts) ? facts[fact] : NULL;
}

const char *anyperf_command_word(const struct anyperf_recording *recording, size_t index)
{
	const struct host *host = &description_of(recording)->host;

	return index < host->command_line.count ? host->command_line.items[index] : NULL;
}

const char *anyperf_event_name(const struct anyperf_recording *recording, size_t index)
{
	const struct recording *described = description_of(recording);

	return index < described->events.count ? described->events.items[index]->name : NULL;
}

bool anyperf_is_big_endian(const struct anyperf_recording *recording)
{
	return recording_machine_is_big_endian(description_of(recording));
}

const char *anyperf_notes(const struct anyperf_recording *recording)
{
	return recording->notes.lines.length ? recording->notes.lines.data : "";
}

bool anyperf_is_damaged(const struct anyperf_recording *recording)
{
	return recording->notes.damaged;
}

static struct error *open_again(const struct anyperf_recording *recording, struct session **result)
{
	const struct recording *first = description_of(recording);

	if (!S_ISREG(first->status.st_mode) || strcmp(first->path, "-") == 0)
		return error_new(ERROR_USAGE, "%s: it can be read only once",
				 recording_label(first));
	TRY(session_open(&recording->options, result));
	if (file_is_same(&first->status, &(*result)->recordings[0]->status))
		return NULL;
	session_close(*result);
	return error_new(ERROR_FAILED, "%s: it is no longer the file that was opened", first->path);
}

struct error *reading_begin(struct anyperf_recording *recording, unsigned jobs,
			    struct session **result)
{
	*result = recording->first;
	if (recording->was_read)
		TRY(open_again(recording, result));
	recording->was_read = true;
	if (jobs)
		(*result)->options.jobs = jobs;
	return NULL;
}

void reading_take_notes(struct anyperf_recording *recording, const struct session *session)
{
	text_free(&recording->notes.lines);
	recording->notes = (struct notes){0};
	session_add_notes(session, &recording->notes);
	text_string(&recording->notes.lines);
	if (recording->notes.lines.failed)
		recording->notes.lines.length = 0;
}

void reading_end(const struct anyperf_recording *recording, struct session *session)
{
	if (session != recording->first)
		session_close(session);
}
