#include "files/list/filter.h"

#include <fnmatch.h>
#include <time.h>

#include "base/scan.h"
#include "format/build_id.h"
#include "format/describe/census.h"

static bool parse_age(const char *text, time_t *moment)
{
	static const struct {
		const char *unit;
		u32 seconds;
	} units[] = {{"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}, {"w", 7 * 86400}};
	u64 now = (u64)time(NULL), count;

	if (!scan_unsigned(&text, &count))
		return false;
	for (size_t i = 0; i < COUNT_OF(units); i++) {
		if (strcmp(text, units[i].unit) == 0) {
			*moment = (time_t)(now - MIN(now, MIN(count, now) * units[i].seconds));
			return true;
		}
	}
	return false;
}

static bool parse_date(const char *text, time_t *moment)
{
	static const char *const forms[] = {"%F", "%F %R", "%F %T", "%FT%R", "%FT%T"};

	for (size_t i = 0; i < COUNT_OF(forms); i++) {
		struct tm parts = {.tm_isdst = -1};
		const char *end = strptime(text, forms[i], &parts);
		int day = parts.tm_mday;

		if (end && !*end) {
			*moment = mktime(&parts);
			return parts.tm_mday == day;
		}
	}
	return false;
}

struct error *listing_parse_since(const char *text, u64 *since)
{
	time_t moment;

	if (!parse_age(text, &moment) && !parse_date(text, &moment))
		return error_new(ERROR_USAGE,
				 "--since needs a date such as '2024-03-01 14:30', or an age such "
				 "as 30m, 12h, 3d or 2w, not '%s'",
				 text);
	*since = moment < 0 ? 0 : MIN((u64)moment, UINT64_MAX / NS_PER_SECOND) * NS_PER_SECOND;
	return NULL;
}

struct error *listing_filter_check(const struct listing_filter *filter)
{
	const char *id = filter->build_id;

	if (id && (!*id || id[strspn(id, "0123456789abcdefABCDEF")]))
		return error_new(ERROR_USAGE, "--build-id needs hexadecimal digits, not '%s'", id);
	return NULL;
}

static bool matches_whole(const char *pattern, const char *text)
{
	return text && fnmatch(pattern, text, FNM_CASEFOLD) == 0;
}

static bool matches(const char *pattern, const char *text)
{
	if (strpbrk(pattern, "*?["))
		return matches_whole(pattern, text);
	return text && strcasestr(text, pattern);
}

static bool has_event(const struct summary *summary, const char *pattern)
{
	VECTOR_EACH(&summary->events, event)
		if (matches(pattern, event->name) || matches(pattern, event->decoded))
			return true;
	return false;
}

static bool has_command(struct summary *summary, const char *pattern)
{
	struct text line = {0};
	bool found = false;

	VECTOR_EACH(&summary->command_line, word) {
		text_put(&line, line.length ? " " : "");
		text_put(&line, *word);
		found |= matches(pattern, *word);
	}
	found |= line.length && matches(pattern, text_string(&line));
	summary->out_of_memory |= line.failed;
	text_free(&line);
	return found;
}

/* A folder's name would match all that is in it, so it counts only for a pattern with a slash. */
static bool has_name(const struct summary *summary, const char *pattern)
{
	const char *name = basename(summary->path);

	return matches(pattern, *name && !strchr(pattern, '/') ? name : summary->path);
}

static bool has_wanted_words(const struct listing_filter *filter, struct summary *summary)
{
	if (filter->event && !has_event(summary, filter->event))
		return false;
	VECTOR_EACH(&filter->patterns, pattern)
		if (has_name(summary, *pattern) || has_event(summary, *pattern) ||
		    has_command(summary, *pattern))
			return true;
	return !filter->patterns.count;
}

/* Whole names only: "arm" is not "arm64". */
static bool has_arch(const struct summary *summary, const char *pattern)
{
	return matches_whole(pattern, summary->machine) ||
	       (summary->arch && matches_whole(pattern, summary->arch->name));
}

/* What is still looked for in the records. */
struct search {
	const char *comm, *build_id;
	bool events;
	struct text scratch;
};

static bool is_over(const struct search *search)
{
	return !search->comm && !search->build_id && !search->events;
}

static void see_build_id(struct search *search, const struct build_id *id)
{
	if (!search->build_id)
		return;
	search->scratch.length = 0;
	text_hex_bytes(&search->scratch, build_id_bytes(id));
	if (strncasecmp(text_string(&search->scratch), search->build_id,
			strlen(search->build_id)) == 0)
		search->build_id = NULL;
}

static struct error *see_record(void *context, const struct record *record, UNUSED u64 epoch)
{
	struct search *search = context;

	if (record->kind == RECORD_MMAP)
		see_build_id(search, &record->mmap.build_id);
	if (record->kind == RECORD_BUILD_ID)
		see_build_id(search, &record->build_id.build_id);
	if (record->kind == RECORD_COMM && search->comm && record->comm.name.size) {
		search->scratch.length = 0;
		text_add(&search->scratch, record->comm.name.data, record->comm.name.size);
		if (matches(search->comm, text_string(&search->scratch)))
			search->comm = NULL;
	}
	/* Only an error stops a census. */
	return is_over(search) ? error_new(ERROR_PIPE_CLOSED, "all is found") : NULL;
}

static struct error *search_recording(struct search *search, struct summary *summary,
				      struct recording *recording)
{
	struct census_observer observer = {see_record, see_record, search};
	struct census census;

	VECTOR_EACH(&recording->build_ids, entry)
		see_build_id(search, &entry->build_id);
	if (is_over(search))
		return NULL;

	struct error *error = census_take(&census, recording, &observer);

	census_free(&census);
	if (search->events)
		summary_take_events(summary, recording);
	return error;
}

static bool search_file(struct search *search, struct summary *summary)
{
	struct recording *recording = NULL;
	struct error *error = recording_open(summary->path, &recording);

	if (!error)
		error = search_recording(search, summary, recording);
	if (error && (error->kind == ERROR_NO_MEMORY || (!is_over(search) && !summary->damage)))
		summary_take_error(summary, error);
	else
		error_free(error);
	recording_close(recording);
	summary->out_of_memory |= search->scratch.failed;
	text_free(&search->scratch);
	return !search->comm && !search->build_id;
}

bool listing_filter_accepts(const struct listing_filter *filter, struct summary *summary)
{
	if ((filter->host && !matches(filter->host, summary->host)) ||
	    (filter->arch && !has_arch(summary, filter->arch)) ||
	    summary_date(summary) < filter->since)
		return false;

	struct search search = {filter->comm, filter->build_id, !has_wanted_words(filter, summary)};

	if (search.events && !summary->more_events)
		return false;
	return is_over(&search) ||
	       (search_file(&search, summary) && has_wanted_words(filter, summary));
}
