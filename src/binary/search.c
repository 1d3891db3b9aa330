#include "binary/search.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "binary/binaries.h"
#include "binary/elf_symbols.h"
#include "binary/trust.h"

/* Each try_ function returns true when the search is over. */

/* Keeps the refusal that tells most. Returns whether `verdict` accepts. */
static bool weigh(struct search *search, enum verdict verdict, const char *path)
{
	struct refusal *refusal = &search->state->refusal;
	int error_number = errno;

	if (verdict > refusal->verdict) {
		size_t size = path ? strlen(path) + 1 : 0;
		char *copy = path ? store_alloc(search->store, size) : NULL;

		*refusal = (struct refusal){verdict, copy ? memcpy(copy, path, size) : NULL,
					    error_number};
	}
	return verdict == ACCEPTED;
}

static bool could_not_open(struct search *search, const char *path)
{
	store_note_memory(search->store, errno != ENOMEM);
	if (errno != ENOENT && errno != ENOTDIR)
		weigh(search, UNREADABLE, path);
	return false;
}

static const char *join(struct search *search, const char *root, const char *path)
{
	search->path.length = 0;
	text_printf(&search->path, "%s%s%s", root, *root && *path != '/' ? "/" : "", path);
	return text_string(&search->path);
}

static bool use(struct search *search, struct source source)
{
	search->state->source = source;
	search->state->refusal = (struct refusal){NOT_COVERED};
	return true;
}

static struct symbols *own_symbols(struct search *search)
{
	struct binary_state *state = search->state;

	if (state->own_symbols)
		symbols_free(state->own_symbols);
	else
		state->own_symbols = store_alloc(search->store, sizeof(*state->own_symbols));
	return state->own_symbols;
}

/* Symbols inside the recording. */

static u64 simpleperf_shift(const struct binary_state *state, const struct simpleperf_file *file)
{
	if (state->identity.kind == BINARY_JIT)
		return 0;
	if (file->type == SIMPLEPERF_ELF)
		return file->code_address -
		       (file->has_code_offset ? file->code_offset : state->first_file_offset);
	if (file->type == SIMPLEPERF_MODULE && file->has_code_offset &&
	    (file->code_address || file->code_offset))
		return file->code_address - file->code_offset - state->identity.start;
	return 0;
}

static bool try_simpleperf(struct search *search)
{
	const struct simpleperf_index *index = &search->binaries->simpleperf;
	struct symbols *symbols = index->entries.count ? own_symbols(search) : NULL;
	struct bytes path = name_bytes(search->binary->path);
	struct simpleperf_file file;

	return symbols &&
	       store_note_memory(search->store,
				 simpleperf_read_symbols(index, path, &file, symbols)) &&
	       symbols->count &&
	       use(search,
		   (struct source){symbols, .shift = simpleperf_shift(search->state, &file)});
}

static bool try_ksymbol(struct search *search)
{
	const struct identity *identity = &search->state->identity;
	struct symbols *symbols = own_symbols(search);
	bool ok = symbols &&
		  symbols_add(symbols, identity->start, identity->length, identity->path->raw,
			      RANK_SIZED) &&
		  symbols_finish(symbols);

	return store_note_memory(search->store, ok) && use(search, (struct source){symbols});
}

/* ELF files. */

/* KASLR moves a kernel as a whole, so one symbol gives the distance. */
static enum verdict place_vmlinux(const struct search *search, struct image *image, u64 *shift)
{
	if (!search->kernel.reference_address)
		return search->store->options.vmlinux ? ACCEPTED : KERNEL_NOT_PLACED;
	pthread_mutex_lock(&image->lock);

	u64 linked = elf_symbol_value(image->symbol_file ? image->symbol_file : image->file,
				      search->kernel.reference);

	pthread_mutex_unlock(&image->lock);
	*shift = linked - search->kernel.reference_address;
	return linked ? ACCEPTED : OTHER_LAYOUT;
}

static enum verdict place_image(const struct search *search, struct image *image,
				struct source *source)
{
	const struct identity *identity = &search->state->identity;

	if (identity->kind == BINARY_KERNEL)
		return place_vmlinux(search, image, &source->shift);
	if (identity->kind == BINARY_MODULE) {
		source->shift = -identity->start;
		return image->file->header.e_type == ET_REL ? ACCEPTED : OTHER_LAYOUT;
	}
	source->layout = image->file;
	return image->file->lacks_code ? ONLY_DEBUG_DATA : ACCEPTED;
}

static bool use_image(struct search *search, struct image *image, const char *path)
{
	struct source source = {&image->symbols};

	image_load(&search->store->files, image);
	if (!weigh(search, place_image(search, image, &source), path))
		return false;
	use(search, source);
	search->state->image = image;
	if (!image->symbol_file)
		search->state->refusal.verdict = STRIPPED;
	return true;
}

static bool try_elf_file(struct search *search, const char *path, enum origin origin)
{
	struct candidate candidate;

	if (!files_open_image(&search->store->files, path, &candidate))
		return origin != FOUND_BY_BUILD_ID && could_not_open(search, path);

	enum verdict verdict = trust_elf_file(search, &candidate, origin);

	if (origin == FOUND_BY_BUILD_ID && verdict != ACCEPTED)
		return false;
	if (weigh(search, verdict, path))
		return use_image(search, candidate.image, path);
	/* Then the recorded build id is not this binary's, and must not be searched for. */
	return verdict == REPLACED_WHILE_RECORDING;
}

static bool try_by_build_id(struct search *search, const char *member)
{
	for (unsigned i = 0; files_place_by_build_id(&search->store->files, i, &search->build_id,
						     member, &search->path);
	     i++)
		if (try_elf_file(search, text_string(&search->path), FOUND_BY_BUILD_ID))
			return true;
	return false;
}

static bool try_recorded_path(struct search *search)
{
	static const char deleted[] = " (deleted)";
	const char *symfs = search->store->options.symfs, *path = search->binary->path->raw;

	if (!symfs && *path != '/')
		return false;
	if (try_elf_file(search, join(search, symfs ? symfs : "", path),
			 symfs ? GIVEN_BY_USER : ON_THIS_MACHINE))
		return true;
	if (!bytes_end_with(bytes_of(path), deleted) || search->path.failed)
		return false;

	/* What is there now is another file, which may have the same content. */
	search->path.length -= strlen(deleted);
	return try_elf_file(search, text_string(&search->path),
			    symfs ? GIVEN_BY_USER : FOUND_BY_BUILD_ID);
}

static bool try_running_vdso(struct search *search)
{
	struct image *vdso = files_vdso(&search->store->files);

	return vdso && weigh(search, trust_running_vdso(search, vdso->file), NULL) &&
	       use_image(search, vdso, NULL);
}

/* The kernel and its modules. */

static bool use_kallsyms(struct search *search, const struct kallsyms *kallsyms, u64 shift,
			 bool of_recorded_boot)
{
	struct source modules = {&kallsyms->modules, .names_modules = true};

	if (search->state->identity.kind == BINARY_MODULE)
		return use(search, modules);
	/* Of a module without a mapping, there is no load address to compare. */
	if (of_recorded_boot)
		search->state->unmapped_modules = modules;
	return use(search, (struct source){&kallsyms->core, .shift = shift});
}

static bool try_kallsyms(struct search *search, const struct kallsyms *kallsyms, const char *path,
			 enum origin origin)
{
	u64 shift;

	if (!kallsyms)
		return could_not_open(search, path);
	if (!weigh(search, trust_kallsyms(search, kallsyms, origin, &shift), path))
		return false;
	if (search->state->identity.kind == BINARY_MODULE &&
	    !weigh(search, trust_module_in_kallsyms(search, kallsyms, origin, shift), path))
		return false;
	return use_kallsyms(search, kallsyms, shift, origin == GIVEN_BY_USER && !shift);
}

static bool try_kallsyms_at(struct search *search, const char *path, enum origin origin)
{
	return try_kallsyms(search, files_kallsyms(&search->store->files, path), path, origin);
}

static bool try_embedded_kallsyms(struct search *search)
{
	struct binaries *binaries = search->binaries;
	struct kallsyms *kallsyms = &binaries->embedded_kallsyms;
	struct bytes text = search->recording->embedded_kallsyms;

	if (!text.size)
		return false;
	pthread_mutex_lock(&binaries->lazy_lock);
	if (!binaries->has_parsed_kallsyms)
		store_note_memory(search->store, kallsyms_parse(text, kallsyms));
	binaries->has_parsed_kallsyms = true;
	pthread_mutex_unlock(&binaries->lazy_lock);
	return kallsyms->core.count && use_kallsyms(search, kallsyms, 0, true);
}

static bool try_cached_kallsyms(struct search *search)
{
	for (unsigned i = 0; files_place_by_build_id(
		     &search->store->files, i, &search->kernel_build_id, "kallsyms", &search->path);
	     i++)
		if (bytes_end_with(bytes_of(text_string(&search->path)), "/kallsyms") &&
		    try_kallsyms_at(search, text_string(&search->path), FOUND_BY_BUILD_ID))
			return true;
	return false;
}

static bool try_any_kallsyms(struct search *search)
{
	struct binary_store *store = search->store;

	if (store->options.kallsyms &&
	    try_kallsyms(search, &store->given_kallsyms, store->options.kallsyms, GIVEN_BY_USER))
		return true;
	if (try_embedded_kallsyms(search) || try_simpleperf(search))
		return true;
	if (weigh(search, trust_running_kernel(search), NULL) &&
	    try_kallsyms_at(search, RUNNING_KALLSYMS, ON_THIS_MACHINE))
		return true;
	return try_cached_kallsyms(search);
}

static bool try_installed_vmlinux(struct search *search)
{
	static const char *const around_release[][2] = {
		{"/boot/vmlinux-", ""},
		{"/usr/lib/debug/boot/vmlinux-", ""},
		{"/lib/modules/", "/build/vmlinux"},
		{"/usr/lib/debug/lib/modules/", "/vmlinux"},
	};
	const char *symfs = search->store->options.symfs;
	const char *release = search->recording->host.release;

	for (size_t i = 0; release && search->build_id.size && i < COUNT_OF(around_release); i++) {
		join(search, symfs ? symfs : "", around_release[i][0]);
		text_printf(&search->path, "%s%s", release, around_release[i][1]);
		if (try_elf_file(search, text_string(&search->path), FOUND_BY_BUILD_ID))
			return true;
	}
	return false;
}

static bool try_kernel(struct search *search)
{
	const char *vmlinux = search->store->options.vmlinux;

	return (vmlinux && try_elf_file(search, vmlinux, GIVEN_BY_USER)) ||
	       try_any_kallsyms(search) || try_by_build_id(search, "elf") ||
	       try_installed_vmlinux(search);
}

/* Generated code. */

static bool try_jit_map(struct search *search, const char *path, enum origin origin)
{
	struct stat status;
	int fd = file_open_regular(path, origin == GIVEN_BY_USER ? 0 : O_NOFOLLOW, &status);

	if (fd < 0 && errno == EINVAL && S_ISLNK(status.st_mode))
		return weigh(search, JIT_OTHER_OWNER, path);
	if (fd < 0)
		return could_not_open(search, path);

	bool trusted =
		origin == GIVEN_BY_USER || weigh(search, trust_jit_map(search, &status), path);
	struct symbols *symbols = trusted ? own_symbols(search) : NULL;
	bool read = symbols && (jit_map_read(fd, symbols) || could_not_open(search, path));

	close(fd);
	return read && use(search, (struct source){symbols});
}

static bool try_jit(struct search *search)
{
	const char *symfs = search->store->options.symfs, *path = search->binary->path->raw;

	if (try_simpleperf(search))
		return true;
	if (!bytes_start_with(bytes_of(path), JIT_MAP_PREFIX))
		return false;
	return (symfs && try_jit_map(search, join(search, symfs, path), GIVEN_BY_USER)) ||
	       try_jit_map(search, path, ON_THIS_MACHINE);
}

static bool try_all(struct search *search)
{
	enum verdict *reason = &search->state->refusal.verdict;

	*reason = NOT_FOUND;
	if (search->binary->mode == MODE_GUEST_KERNEL)
		return weigh(search, IN_GUEST, NULL);
	switch ((enum binary_kind)search->state->identity.kind) {
	case BINARY_FILE:
		return try_simpleperf(search) || try_recorded_path(search) ||
		       try_by_build_id(search, "elf");
	case BINARY_VDSO:
		return try_simpleperf(search) || try_recorded_path(search) ||
		       try_running_vdso(search) || try_by_build_id(search, "vdso");
	case BINARY_JIT:
		*reason = NO_JIT_MAP;
		return try_jit(search);
	case BINARY_KERNEL:
		return try_kernel(search);
	case BINARY_MODULE:
		return try_any_kallsyms(search) || try_recorded_path(search) ||
		       try_by_build_id(search, "elf");
	case BINARY_KSYMBOL:
		return try_ksymbol(search);
	case BINARY_ANONYMOUS:
		return weigh(search, NO_FILE, NULL);
	case BINARY_UNMAPPED:
		return weigh(search, NO_MAPPING, NULL);
	}
	return false;
}

void binaries_prefetch(struct binaries *binaries)
{
	const struct recording *recording = binaries->recording;
	struct binary_store *store = binaries->store;
	bool in_kernel = false;

	/* A list of events that another thread may extend cannot be looked at. */
	if (recording->embedded_kallsyms.size || recording_may_add_events(recording))
		return;
	VECTOR_EACH(&recording->events, event)
		in_kernel |= !attr_has(&(*event)->attr, ATTR_EXCLUDE_KERNEL);
	if (in_kernel && !store->options.kallsyms && !store->options.vmlinux &&
	    recording->host.release &&
	    strcmp(recording->host.release, store->machine.names.release) == 0)
		files_kallsyms(&store->files, RUNNING_KALLSYMS);
}

void search_symbols(struct binary *binary)
{
	struct search search = binaries_begin_search(binary);

	try_all(&search);
	store_note_memory(search.store, !search.path.failed);
	text_free(&search.path);
}

struct image *search_debug_image(struct binary *binary, struct source *source)
{
	const struct binary_state *state = binary->state;
	enum binary_kind kind = state->identity.kind;

	*source = state->source;
	if (state->image || binary->mode != MODE_KERNEL ||
	    (kind != BINARY_KERNEL && kind != BINARY_MODULE))
		return state->image;

	/* The names came from kallsyms. This search must leave them, and their refusal, alone. */
	struct binary_state found = {.binaries = state->binaries, .identity = state->identity};
	struct search search = binaries_begin_search(binary);

	search.state = &found;
	if (!try_by_build_id(&search, "elf"))
		(void)(kind == BINARY_KERNEL ? try_installed_vmlinux(&search)
					     : try_recorded_path(&search));
	store_note_memory(search.store, !search.path.failed);
	text_free(&search.path);
	*source = found.source;
	return found.image;
}
