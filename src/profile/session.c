#include "profile/session.h"

#include "base/pool.h"
#include "profile/field_filter.h"
#include "profile/time_offsets.h"

static struct error *open_source(struct session *session, size_t index)
{
	struct source *source = &session->sources[index];

	TRY((session->options.reads_twice ? recording_open_to_read_again : recording_open)(
		session->options.paths[index], &source->recording));
	session->recordings[index] = source->recording;

	const char *host = source->recording->host.name;

	source->index = index;
	source->file = names_intern(session->names, bytes_of(source->recording->path));
	source->host = names_intern(session->names, bytes_of(host && *host ? host : "[unknown]"));
	TRY_ALLOC(source->file && source->host);
	TRY(binaries_create(session->store, source->recording, &source->binaries));
	return machine_create(source->binaries, session->names, &source->machine);
}

static struct error *make_truncated_root(struct session *session)
{
	const struct name *name = names_intern(session->names, bytes_of("[truncated]"));

	TRY_ALLOC(name);
	session->nowhere = (struct binary){name, name, MODE_USER};
	session->truncated = (struct function){name, &session->nowhere};
	return NULL;
}

static struct error *open_all(struct session *session)
{
	const struct session_options *options = &session->options;

	session->names = names_create();
	session->sources = calloc(options->path_count, sizeof(struct source));
	session->recordings = calloc(options->path_count, sizeof(struct recording *));
	TRY_ALLOC(session->names && session->sources && session->recordings);
	session->source_count = options->path_count;
	TRY(make_truncated_root(session));
	TRY(binary_store_create(&options->search, session->names, &session->store));
	for (size_t i = 0; i < session->source_count; i++)
		TRY(open_source(session, i));
	TRY(time_offsets_apply(session));
	if (options->condition_count)
		TRY(field_filter_create(options->conditions, options->condition_count, session,
					&session->field_filter));
	return filter_create(&options->filter, session->names, session->recordings,
			     session->source_count, &session->filter);
}

struct error *session_open(const struct session_options *options, struct session **result)
{
	struct session *session = calloc(1, sizeof(*session));

	TRY_ALLOC(session);
	session->options = *options;
	session->options.jobs =
		options->jobs ? MIN(options->jobs, POOL_MAX_JOBS) : pool_default_jobs();

	struct error *error = open_all(session);

	if (error)
		session_close(session);
	else
		*result = session;
	return error;
}

void session_close(struct session *session)
{
	if (!session)
		return;
	binary_counts_free(&session->unnamed);
	field_filter_destroy(session->field_filter);
	filter_destroy(session->filter);
	binary_store_destroy(session->store);
	for (size_t i = 0; i < session->source_count; i++) {
		machine_destroy(session->sources[i].machine);
		recording_close(session->sources[i].recording);
	}
	free(session->recordings);
	free(session->sources);
	names_destroy(session->names);
	free(session);
}

bool session_knows_all_events(const struct session *session)
{
	for (size_t i = 0; i < session->source_count; i++)
		if (recording_may_add_events(session->recordings[i]))
			return false;
	return true;
}

struct error *session_check_strict(const struct session *session)
{
	return session->options.strict ? unnamed_require_files(&session->unnamed) : NULL;
}

void session_add_notes(const struct session *session, struct notes *notes)
{
	if (!session->has_explained_names)
		unnamed_add_notes(&session->unnamed, notes);
	for (size_t i = 0; i < session->source_count; i++)
		recording_add_notes(session->recordings[i], notes);
	endings_add_note(&session->endings, notes);
	binary_store_add_notes(session->store, notes);
}
