/* `buildid-list`. To tell which files were sampled, it follows mappings but loads no symbols. */
#include "format/describe/features.h"
#include "unwind/stack.h"
#include "view/describe/describe.h"
#include "view/describe/words.h"

struct hits {
	struct search_options search;
	struct names *names;
	struct binary_store *store;
	struct binaries *binaries;
	struct machine *machine;
	struct locator locator;
	struct stack stack;
	struct table paths; /* of the binaries that were hit, each a name filed under its address */
	VECTOR(struct census_file) files;
};

static struct error *hits_begin(struct hits *hits, const struct recording *recording)
{
	hits->locator.without_names = true;
	TRY_ALLOC(hits->names = names_create());
	TRY(binary_store_create(&hits->search, hits->names, &hits->store));
	TRY(binaries_create(hits->store, recording, &hits->binaries));
	return machine_create(hits->binaries, hits->names, &hits->machine);
}

static void hits_destroy(struct hits *hits)
{
	VECTOR_FREE(&hits->files);
	table_free(&hits->paths);
	stack_free(&hits->stack);
	binary_store_destroy(hits->store);
	machine_destroy(hits->machine);
	names_destroy(hits->names);
	free(hits);
}

static struct error *follow_change(void *context, const struct record *record, u64 epoch)
{
	const struct hits *hits = context;

	return machine_apply(hits->machine, record, epoch);
}

static struct error *mark(struct hits *hits, const struct frame *frame)
{
	const struct name *path = frame->function->binary->path;

	TRY_ALLOC(table_set(&hits->paths, (uintptr_t)path, (void *)path));
	return NULL;
}

static struct error *mark_sample(void *context, const struct record *record, u64 epoch)
{
	struct hits *hits = context;
	const struct thread *thread;

	TRY(locate_thread(&hits->locator, hits->machine, record->pid, record->tid,
			  (struct moment){record->order, epoch}, &thread));

	struct frame place = locate(&hits->locator, thread, record->mode, record->sample.ip);

	TRY(mark(hits, &place));
	if (!event_has_stacks(record->event))
		return NULL;
	TRY(stack_build(&hits->stack, &hits->locator,
			&(struct stack_request){record, thread, thread, NULL, SIZE_MAX}));
	VECTOR_EACH(&hits->stack.frames, frame)
		TRY(mark(hits, frame));
	return NULL;
}

/* Gathers the files that were hit and have an id, and then those that have none. */
static struct error *gather_files(struct hits *hits, const struct census *census,
				  struct table *covered)
{
	const struct name *unknown = binaries_unmapped(hits->binaries, MODE_USER)->path;
	const struct name *kernel = binaries_unmapped(hits->binaries, MODE_KERNEL)->path;
	const struct name *path;

	VECTOR_EACH(&census->files, file) {
		path = file->kernel ? kernel : names_intern(hits->names, bytes_of(file->path));
		TRY_ALLOC(path && table_set(covered, (uintptr_t)path, file));
		if (table_get(&hits->paths, (uintptr_t)path))
			TRY_ALLOC(VECTOR_PUSH(&hits->files, *file));
	}
	TABLE_EACH(&hits->paths, path)
		if (path != unknown && !table_get(covered, (uintptr_t)path))
			TRY_ALLOC(VECTOR_PUSH(&hits->files, (struct census_file){path->raw}));
	VECTOR_SORT(&hits->files, census_file_compare);
	return NULL;
}

static struct error *print_hits(struct recording *recording, struct census *census,
				struct text *text)
{
	struct hits *hits = calloc(1, sizeof(*hits));
	const struct census_observer observer = {follow_change, mark_sample, hits};
	struct table covered = {0};

	TRY_ALLOC(hits);

	struct error *error = hits_begin(hits, recording);

	if (!error)
		error = census_take(census, recording, &observer);
	if (!error)
		error = gather_files(hits, census, &covered);
	for (size_t i = 0; !error && i < hits->files.count; i++)
		text_file(text, &hits->files.items[i]);
	table_free(&covered);
	hits_destroy(hits);
	return error;
}

static struct error *print_all(struct recording *recording, struct census *census,
			       struct text *text)
{
	TRY(census_take(census, recording, NULL));
	VECTOR_EACH(&census->files, file)
		text_file(text, file);
	return NULL;
}

static struct error *print_kernel(struct recording *recording, struct census *census,
				  struct text *text)
{
	TRY(census_take(census, recording, NULL));
	VECTOR_EACH(&census->files, file) {
		if (!file->kernel)
			continue;
		text_build_id(text, &file->build_id);
		text_char(text, '\n');
		return NULL;
	}
	return error_new(ERROR_FAILED, "%s: the kernel's build id was not recorded",
			 recording_label(recording));
}

struct error *buildid_list_print(struct recording *recording,
				 const struct buildid_list_options *options, struct output *output)
{
	struct census census = {0};
	struct error *error;

	/* A header lists the sampled files unless told otherwise, so its stand-in does too. */
	if (options->kernel)
		error = print_kernel(recording, &census, &output->text);
	else if (options->with_hits || !recording->features[FEATURE_BUILD_ID].data)
		error = print_hits(recording, &census, &output->text);
	else
		error = print_all(recording, &census, &output->text);
	census_free(&census);
	return error;
}
