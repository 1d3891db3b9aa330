#include "profile/time_offsets.h"

#include "base/file.h"
#include "base/scan.h"

static bool parse_seconds(const char *at, s64 *nanoseconds)
{
	bool negative = !scan_char(&at, '+') && scan_char(&at, '-');
	u64 size;

	if (!scan_billionths(&at, &size) || *at || size > INT64_MAX / 2)
		return false;
	*nanoseconds = negative ? -(s64)size : (s64)size;
	return true;
}

/* By its path as given, by its last part, or as the same file under another path. */
static bool is_meant(const struct recording *recording, const char *file)
{
	const char *slash = strrchr(recording->path, '/');
	struct stat given, named;

	if (strcmp(recording->path, file) == 0 || (slash && strcmp(slash + 1, file) == 0))
		return true;
	return stat(recording->path, &given) == 0 && stat(file, &named) == 0 &&
	       file_is_same(&given, &named);
}

static struct error *apply_offset(struct session *session, const char *text)
{
	const char *equals = strrchr(text, '=');
	size_t meant = 0;
	s64 offset;

	if (!equals || !parse_seconds(equals + 1, &offset))
		return error_new(ERROR_USAGE, "--time-offset: '%s' is not FILE=SECONDS", text);

	char *file = strndup(text, (size_t)(equals - text));

	TRY_ALLOC(file);
	for (size_t i = 0; i < session->source_count; i++) {
		if (is_meant(session->recordings[i], file)) {
			session->recordings[i]->time_offset = offset;
			meant++;
		}
	}
	free(file);
	if (meant == 1)
		return NULL;
	return error_new(ERROR_USAGE, "--time-offset: '%s' names %s of the inputs", text,
			 meant ? "several" : "none");
}

struct error *time_offsets_apply(struct session *session)
{
	for (size_t i = 0; i < session->options.time_offset_count; i++)
		TRY(apply_offset(session, session->options.time_offsets[i]));
	return NULL;
}
