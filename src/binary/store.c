/* The store: what outlives a single recording, and the options that say where to look. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "binary/jit/jit_code.h"
#include "binary/state.h"

bool store_note_memory(struct binary_store *store, bool ok)
{
	return files_note_memory(&store->files, ok);
}

void *store_alloc(struct binary_store *store, size_t size)
{
	pthread_mutex_lock(&store->lock);

	void *memory = arena_alloc(&store->arena, size);

	pthread_mutex_unlock(&store->lock);
	store_note_memory(store, memory);
	return memory;
}

struct error *binary_store_check(struct binary_store *store)
{
	const struct files *files = &store->files;

	return files->out_of_memory || files->shelf.out_of_memory || files->beside.out_of_memory
		       ? error_no_memory()
		       : NULL;
}

void binary_store_add_notes(const struct binary_store *store, struct notes *notes)
{
	const struct notes *all[] = {&store->files.shelf.notes, &store->files.beside.notes,
				     &store->files.servers.notes};

	for (size_t i = 0; i < COUNT_OF(all); i++)
		notes_append(notes, all[i]);
}

static struct error *check_symfs(const char *path)
{
	struct stat status;

	if (stat(path, &status) < 0)
		return error_from_errno("--symfs %s", path);
	if (!S_ISDIR(status.st_mode))
		return error_new(ERROR_FAILED, "--symfs %s: not a folder", path);
	return NULL;
}

/* The user's own path may well be a pipe, as in --kallsyms <(ssh host cat /proc/kallsyms). */
static struct error *read_given_kallsyms(const struct search_options *options,
					 struct kallsyms *kallsyms)
{
	const char *path = options->kallsyms;
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct error *error = NULL;

	if (fd < 0 || !kallsyms_read(fd, options->keeps_evidence, kallsyms))
		error = error_from_errno("--kallsyms %s", path);
	else if (!kallsyms->word_size)
		error = error_new(ERROR_FAILED, "--kallsyms %s: not a list of kernel symbols",
				  path);
	if (fd >= 0)
		close(fd);
	return error;
}

static struct error *check_vmlinux(struct files *files, const char *path)
{
	struct candidate candidate;

	if (files_open_image(files, path, &candidate))
		return NULL;
	if (errno == ENOEXEC || errno == EINVAL)
		return error_new(ERROR_FAILED, "--vmlinux %s: not an uncompressed ELF file", path);
	return error_from_errno("--vmlinux %s", path);
}

static struct error *check_options(struct binary_store *store)
{
	const struct search_options *options = &store->options;

	for (size_t i = 0; i < options->symbols_count; i++) {
		struct error *error = shelf_add(&store->files.shelf, options->symbols[i]);

		if (error)
			return error_prefix(error, "--symbols %s", options->symbols[i]);
	}
	if (options->symfs)
		TRY(check_symfs(options->symfs));
	if (options->kallsyms)
		TRY(read_given_kallsyms(options, &store->given_kallsyms));
	return options->vmlinux ? check_vmlinux(&store->files, options->vmlinux) : NULL;
}

struct error *binary_store_create(const struct search_options *options, struct names *names,
				  struct binary_store **result)
{
	struct binary_store *store = calloc(1, sizeof(*store));

	TRY_ALLOC(store);
	store->options = *options;
	store->names = names;
	pthread_mutex_init(&store->lock, NULL);
	this_machine_describe(&store->machine);
	files_init(&store->files, options->symfs);
	store->files.keeps_texts = options->keeps_evidence;

	struct error *error = check_options(store);

	if (error)
		binary_store_destroy(store);
	else
		*result = store;
	return error;
}

static void release_binary(struct binary_state *state)
{
	if (state->own_symbols)
		symbols_free(state->own_symbols);
	binary_frames_free(state->frames);
	jit_code_free(state->jit_code);
	VECTOR_FREE(&state->places);
	text_free(&state->jit_copy);
	pthread_mutex_destroy(&state->lock);
}

static void release_binaries(struct binaries *binaries)
{
	simpleperf_index_free(&binaries->simpleperf);
	table_free(&binaries->by_identity);
	table_free(&binaries->build_ids);
	VECTOR_FREE(&binaries->pids);
	VECTOR_FREE(&binaries->roots);
	kallsyms_free(&binaries->embedded_kallsyms);
	text_free(&binaries->packed_kallsyms);
	pthread_mutex_destroy(&binaries->lazy_lock);
}

void binary_store_destroy(struct binary_store *store)
{
	if (!store)
		return;
	VECTOR_EACH(&store->all_binaries, binary)
		release_binary((*binary)->state);
	VECTOR_EACH(&store->recordings, binaries)
		release_binaries(*binaries);
	free(store->all_binaries.items);
	free(store->recordings.items);
	table_free(&store->functions);
	kallsyms_free(&store->given_kallsyms);
	files_free(&store->files);
	arena_free(&store->arena);
	pthread_mutex_destroy(&store->lock);
	free(store);
}
