#include "profile/filter.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/scan.h"
#include "base/table.h"
#include "profile/ranges.h"

#define FILE_PREFIX "file://"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct filter {
	struct table comms, dsos, symbols; /* sets of names */
	struct ranges pids, tids, cpus;
	VECTOR(struct ranges) times; /* for each recording */
};

static struct error *add_name(struct table *set, struct names *names, struct bytes text)
{
	const struct name *name = names_intern(names, text);

	TRY_ALLOC(name && table_set(set, (uintptr_t)name, (void *)name));
	return NULL;
}

static struct error *add_lines(struct table *set, struct names *names, const char *lines)
{
	struct bytes line;

	if (bytes_start_with(bytes_of(lines), BYTE_ORDER_MARK))
		lines += strlen(BYTE_ORDER_MARK);
	while (scan_item(&lines, "\r\n", &line))
		TRY(add_name(set, names, line));
	return NULL;
}

static struct error *add_file(struct table *set, struct names *names, struct bytes item)
{
	char *path = strndup((const char *)item.data + strlen(FILE_PREFIX),
			     item.size - strlen(FILE_PREFIX));
	struct text content = {0};

	TRY_ALLOC(path);

	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct error *error = fd >= 0 && file_read_all(fd, &content)
				      ? add_lines(set, names, text_string(&content))
				      : error_from_errno("cannot read %s", path);

	if (fd >= 0)
		close(fd);
	text_free(&content);
	free(path);
	return error;
}

static struct error *parse_names(struct table *set, struct names *names, const char *list)
{
	struct bytes item;

	for (const char *at = list; scan_item(&at, ",", &item);)
		TRY(bytes_start_with(item, FILE_PREFIX) ? add_file(set, names, item)
							: add_name(set, names, item));
	if (!set->count)
		return error_new(ERROR_USAGE, "'%s' names nothing", list);
	/* A C++ name may hold commas of its own. */
	return add_name(set, names, bytes_of(list));
}

static struct error *in_option(const char *option, struct error *error)
{
	return error ? error_prefix(error, "%s", option) : NULL;
}

static struct error *require_field(const struct recording *recording, u64 field, const char *what)
{
	VECTOR_EACH(&recording->events, event)
		if ((*event)->attr.sample_type & field)
			return NULL;
	return error_new(ERROR_FAILED, "the samples of %s do not tell their %s",
			 recording_label(recording), what);
}

static struct error *fit_to_recording(struct filter *filter, const struct filter_options *options,
				      const struct recording *recording)
{
	TRY_ALLOC(VECTOR_PUSH(&filter->times, (struct ranges){0}));
	if (options->cpus)
		TRY(in_option("--cpu", require_field(recording, SAMPLE_CPU,
						     "processor (record with --sample-cpu)")));
	if (!options->time)
		return NULL;
	TRY(in_option("--time", require_field(recording, SAMPLE_TIME, "time")));
	return in_option("--time", ranges_parse_times(&VECTOR_LAST(&filter->times), options->time,
						      recording));
}

static struct error *parse_options(struct filter *filter, const struct filter_options *options,
				   struct names *names)
{
	if (options->comms)
		TRY(in_option("--comms", parse_names(&filter->comms, names, options->comms)));
	if (options->dsos)
		TRY(in_option("--dsos", parse_names(&filter->dsos, names, options->dsos)));
	if (options->symbols)
		TRY(in_option("--symbols", parse_names(&filter->symbols, names, options->symbols)));
	if (options->pids)
		TRY(in_option("--pid", ranges_parse_numbers(&filter->pids, options->pids)));
	if (options->tids)
		TRY(in_option("--tid", ranges_parse_numbers(&filter->tids, options->tids)));
	if (options->cpus)
		TRY(in_option("--cpu", ranges_parse_numbers(&filter->cpus, options->cpus)));
	return NULL;
}

bool filter_options_select(const struct filter_options *options)
{
	return memcmp(options, &(struct filter_options){0}, sizeof(*options)) != 0;
}

struct error *filter_create(const struct filter_options *options, struct names *names,
			    struct recording *const *recordings, size_t recording_count,
			    struct filter **result)
{
	*result = NULL;
	if (!filter_options_select(options))
		return NULL;

	struct filter *filter = calloc(1, sizeof(*filter));

	TRY_ALLOC(filter);

	struct error *error = parse_options(filter, options, names);

	for (size_t i = 0; !error && i < recording_count; i++)
		error = fit_to_recording(filter, options, recordings[i]);
	if (error)
		filter_destroy(filter);
	else
		*result = filter;
	return error;
}

void filter_destroy(struct filter *filter)
{
	if (!filter)
		return;
	table_free(&filter->comms);
	table_free(&filter->dsos);
	table_free(&filter->symbols);
	VECTOR_FREE(&filter->pids);
	VECTOR_FREE(&filter->tids);
	VECTOR_FREE(&filter->cpus);
	VECTOR_EACH(&filter->times, times)
		VECTOR_FREE(times);
	VECTOR_FREE(&filter->times);
	free(filter);
}

static bool set_allows(const struct table *set, const struct name *name)
{
	return !set->count || table_get(set, (uintptr_t)name);
}

bool filter_in_scope(const struct filter *filter, size_t recording, const struct record *record)
{
	return ranges_allow(&filter->cpus, (u32)record->cpu) &&
	       ranges_allow(&filter->times.items[recording], record->time);
}

bool filter_passes_thread(const struct filter *filter, s32 pid, s32 tid, const struct name *comm)
{
	return ranges_allow(&filter->pids, (u32)pid) && ranges_allow(&filter->tids, (u32)tid) &&
	       set_allows(&filter->comms, comm);
}

bool filter_passes_function(const struct filter *filter, const struct function *function)
{
	return set_allows(&filter->symbols, function->name) &&
	       (set_allows(&filter->dsos, function->binary->short_name) ||
		set_allows(&filter->dsos, function->binary->path));
}

bool filter_needs_names(const struct filter *filter)
{
	return filter->symbols.count;
}
