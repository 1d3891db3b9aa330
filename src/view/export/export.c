#include "view/export/export.h"

#include "view/export/format.h"

#define FORMAT_NAMES "folded, svg, pprof, firefox, perfetto or sqlite"

static const struct export_format *const formats[] = {
	&folded_format,	 &svg_format,	   &pprof_format,
	&firefox_format, &perfetto_format, &sqlite_format,
};

static bool has_ending(const char *path, const struct export_format *format)
{
	for (const char *const *ending = format->endings; *ending; ending++)
		if (bytes_end_with(bytes_of(path), *ending))
			return true;
	return false;
}

struct error *export_find_format(const char *name, const char *path,
				 const struct export_format **result)
{
	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		*result = formats[i];
		if (name ? strcmp(name, formats[i]->name) == 0 : has_ending(path, formats[i]))
			return NULL;
	}
	if (name)
		return error_new(ERROR_USAGE, "--format needs " FORMAT_NAMES ", not '%s'", name);
	return error_new(ERROR_USAGE,
			 "the output's name tells no format; give --format " FORMAT_NAMES);
}

bool export_is_text(const struct export_format *format)
{
	return format->is_text;
}

static struct error *fill_file(struct export_job *job, struct session *session,
			       const struct export_options *options, struct notes *notes)
{
	const struct export_format *format = options->format;
	struct profile_options needs = format->needs;
	struct profile *profile;

	needs.stacks = needs.by_comm = true;
	needs.max_stack = options->max_stack;
	TRY(profile_build(session, &needs, &profile));
	job->profile = profile;

	struct error *error = session_check_strict(session);

	if (!error)
		error = events_choose(&job->events, profile, session->names, options->event,
				      format->holds_many_events, notes);
	if (!error)
		error = format->write(job);
	if (!error)
		error = output_flush(&job->output);
	text_free(&job->output.text);
	events_free(&job->events);
	profile_destroy(profile);
	return error;
}

struct error *export_write(struct session *session, const struct export_options *options,
			   struct notes *notes)
{
	struct export_job job = {session};

	/* The fields of tracepoints hold kernel addresses. */
	TRY(new_file_create(&job.file, options->path,
			    options->format->needs.payloads ? PRIVATE_FILE : ORDINARY_FILE));
	job.output.fd = job.file.fd;
	return new_file_finish(&job.file, fill_file(&job, session, options, notes));
}
