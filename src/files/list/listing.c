#include "files/list/listing.h"

#include "base/pool.h"
#include "files/list/walk.h"

struct lister {
	const struct listing_options *options;
	struct summaries *summaries;
	struct notes *notes;
	struct listing_filter filter;
	unsigned jobs;
	size_t read_count;
};

/* What is not known comes last. */
static int compare_names(const char *a, const char *b)
{
	return a && b ? strverscmp(a, b) : COMPARE(!a, !b);
}

#define ORDER(name, comparison)                                         \
	static int name(const void *left, const void *right)            \
	{                                                               \
		const struct summary *a = left, *b = right;             \
		int order = comparison;                                 \
                                                                        \
		return order ? order : compare_names(a->path, b->path); \
	}

ORDER(by_file, 0)
ORDER(by_date, COMPARE(summary_date(b), summary_date(a)))
ORDER(by_host, compare_names(a->host, b->host))
ORDER(by_arch, compare_names(a->machine, b->machine))
ORDER(by_kernel, compare_names(a->release, b->release))
ORDER(by_duration, COMPARE(b->duration + b->timed, a->duration + a->timed))
ORDER(by_size, COMPARE(b->size, a->size))

static const struct order {
	const char *key;
	int (*compare)(const void *, const void *);
} orders[] = {
	{"file", by_file}, {"name", by_file},	  {"when", by_date},
	{"time", by_date}, {"host", by_host},	  {"arch", by_arch},
	{"size", by_size}, {"kernel", by_kernel}, {"duration", by_duration},
};

static struct error *find_order(const char *key, const struct order **order)
{
	for (*order = orders; *order < orders + COUNT_OF(orders); ++*order)
		if (!key || strcmp(key, (*order)->key) == 0)
			return NULL;
	return error_new(ERROR_USAGE,
			 "--sort needs file, when, host, arch, kernel, duration or size, not '%s'",
			 key);
}

static void read_one(void *context, size_t index)
{
	struct lister *lister = context;

	summary_read(&lister->summaries->items[lister->read_count + index]);
}

static void read_new(struct lister *lister)
{
	pool_run(lister->jobs, lister->summaries->count - lister->read_count, read_one, lister);
	lister->read_count = lister->summaries->count;
}

static struct error *add_path(struct lister *lister, const char *path)
{
	return walk_path(path, lister->options->recursive, lister->summaries, lister->notes);
}

/* Only its content tells whether a word names a recording, so all are first taken for paths. */
static struct error *gather(struct lister *lister)
{
	const struct listing_options *options = lister->options;

	for (size_t i = 0; i < options->word_count; i++)
		if (!is_folder(options->words[i]))
			TRY(add_path(lister, options->words[i]));
	read_new(lister);
	VECTOR_EACH(lister->summaries, summary) {
		if (summary->is_recording || (summary->failure && summary->size))
			continue;
		summary->failure = NULL;
		TRY_ALLOC(VECTOR_PUSH(&lister->filter.patterns, summary->path));
	}
	for (size_t i = 0; i < options->word_count; i++)
		if (is_folder(options->words[i]))
			TRY(add_path(lister, options->words[i]));
	if (lister->filter.patterns.count == options->word_count)
		TRY(add_path(lister, "."));
	read_new(lister);
	return NULL;
}

static void select_one(void *context, size_t index)
{
	struct lister *lister = context;
	struct summary *summary = &lister->summaries->items[index];

	summary->selected = summary->is_recording && !summary->out_of_memory &&
			    listing_filter_accepts(&lister->filter, summary);
}

static struct error *note_outcome(const struct lister *lister)
{
	size_t recordings = 0, selected = 0;

	VECTOR_EACH(lister->summaries, summary) {
		TRY_ALLOC(!summary->out_of_memory);
		if (summary->failure)
			notes_add(lister->notes, "%s", summary->failure);
		lister->summaries->incomplete |= summary->failure && !summary->forbidden;
		recordings += summary->is_recording;
		selected += summary->selected;
	}
	if (selected)
		return NULL;
	if (recordings)
		notes_add(lister->notes, "no match among %zu recording%s", recordings,
			  plural(recordings));
	else
		notes_add(lister->notes, "no recording was found%s",
			  lister->options->recursive ? "" : "; -r looks in subfolders too");
	VECTOR_EACH(&lister->filter.patterns, pattern)
		notes_add(lister->notes, "'%s' names no folder or recording, so it is a pattern",
			  *pattern);
	return NULL;
}

static void drop_unselected(struct summaries *summaries)
{
	size_t kept = 0;

	VECTOR_EACH(summaries, summary) {
		if (summary->selected)
			summaries->items[kept++] = *summary;
		else
			summary_free(summary);
	}
	summaries->count = kept;
}

struct error *listing_make(const struct listing_options *options, struct summaries *listing,
			   struct notes *notes)
{
	struct lister lister = {options, listing, notes, options->filter,
				options->jobs ? options->jobs : pool_default_jobs()};
	const struct order *order;

	TRY(find_order(options->sort, &order));
	TRY(listing_filter_check(&options->filter));

	struct error *error = gather(&lister);

	if (!error) {
		pool_run(lister.jobs, listing->count, select_one, &lister);
		error = note_outcome(&lister);
	}
	VECTOR_FREE(&lister.filter.patterns);
	TRY(error);
	drop_unselected(listing);
	VECTOR_SORT(listing, order->compare);
	return NULL;
}
