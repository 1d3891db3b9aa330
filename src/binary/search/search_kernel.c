/* The search for the symbols of the kernel and its modules. */
#include "binary/search/places.h"
#include "binary/search/search.h"

static bool use_kallsyms(struct search *search, const struct kallsyms *kallsyms, u64 shift,
			 bool of_recorded_boot, bool verified)
{
	struct symbol_source modules = {&kallsyms->modules, .names_modules = true};

	search->state->kallsyms = kallsyms;
	if (search->state->identity.kind == BINARY_MODULE)
		return search_use(search, modules, verified);
	/* Of a module without a mapping, there is no load address to compare. */
	if (of_recorded_boot)
		search->state->unmapped_modules = modules;
	return search_use(search, (struct symbol_source){&kallsyms->core, .shift = shift},
			  verified);
}

static bool try_kallsyms(struct search *search, const struct kallsyms *kallsyms, const char *path,
			 enum origin origin)
{
	u64 shift;

	if (!kallsyms)
		return search_could_not_open(search, path);

	enum verdict verdict = trust_kallsyms(search, kallsyms, origin, &shift);

	if (verdict == ACCEPTED && search->state->identity.kind == BINARY_MODULE)
		verdict = trust_module_in_kallsyms(search, kallsyms, origin, shift);
	return search_weigh(search, verdict, path) &&
	       use_kallsyms(search, kallsyms, shift, origin == GIVEN_BY_USER && !shift,
			    origin != GIVEN_BY_USER);
}

static bool try_kallsyms_at(struct search *search, const char *path, enum origin origin)
{
	return try_kallsyms(search, files_kallsyms(&search->store->files, path), path, origin);
}

/* A later packing may have added a list with more modules. */
static bool try_packed_kallsyms(struct search *search)
{
	VECTOR_EACH(archive_files(search->recording->archive), file) {
		if (file->entry.kind != PACKED_KALLSYMS)
			continue;

		const char *place = search_describe_packed(search, file);

		if (try_kallsyms(search, files_packed_kallsyms(&search->store->files, file), place,
				 GIVEN_BY_USER)) {
			search->state->verified = file->entry.verified;
			return true;
		}
	}
	return false;
}

static bool try_embedded_kallsyms(struct search *search)
{
	struct binaries *binaries = search->binaries;
	struct kallsyms *kallsyms = &binaries->embedded_kallsyms;
	struct bytes text = search->recording->embedded_kallsyms;

	if (!text.size)
		return false;
	if (once_begin(&binaries->kallsyms_parsed, &binaries->lazy_lock)) {
		store_note_memory(search->store, kallsyms_parse(text, kallsyms));
		once_end(&binaries->kallsyms_parsed, &binaries->lazy_lock);
	}
	return kallsyms->core.count && use_kallsyms(search, kallsyms, 0, true, true);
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

static bool try_shelved_kallsyms(struct search *search, struct shelf *shelf)
{
	struct files *files = &search->store->files;

	for (const struct shelved *file =
		     shelf_find(shelf, SHELVED_KALLSYMS, &search->kernel_build_id);
	     file; file = file->next)
		if (try_kallsyms(search, files_shelved_kallsyms(files, file), file->path,
				 FOUND_BY_BUILD_ID))
			return true;
	return false;
}

static bool try_any_kallsyms(struct search *search)
{
	struct binary_store *store = search->store;

	if (try_packed_kallsyms(search))
		return true;
	if (store->options.kallsyms &&
	    try_kallsyms(search, &store->given_kallsyms, store->options.kallsyms, GIVEN_BY_USER))
		return true;
	if (try_embedded_kallsyms(search) || search_simpleperf(search))
		return true;
	if (trust_running_kernel(search) != ACCEPTED)
		search_weigh(search, OTHER_KERNEL, RUNNING_KALLSYMS);
	else if (try_kallsyms_at(search, RUNNING_KALLSYMS, ON_THIS_MACHINE))
		return true;
	return try_shelved_kallsyms(search, &store->files.shelf) || try_cached_kallsyms(search) ||
	       try_shelved_kallsyms(search, &store->files.beside);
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
		search_join(search, symfs ? symfs : "", around_release[i][0]);
		text_printf(&search->path, "%s%s", release, around_release[i][1]);
		if (search_elf_file(search, text_string(&search->path), FOUND_BY_BUILD_ID))
			return true;
	}
	return false;
}

bool search_kernel_image(struct search *search, bool looks_beside)
{
	bool is_module = search->state->identity.kind == BINARY_MODULE;

	/* Unlike a program, the kernel can be named from a debug file alone. */
	return search_packed_elf(search) || search_shelf(search, true) ||
	       (is_module && search_recorded_path(search)) || search_by_build_id(search, "elf") ||
	       (!is_module && try_installed_vmlinux(search)) || search_shelf(search, false) ||
	       (looks_beside && search_beside(search)) || search_servers(search, SERVED_DEBUG_FILE);
}

bool search_given_vmlinux(struct search *search)
{
	const char *vmlinux = search->store->options.vmlinux;

	return vmlinux && search_elf_file(search, vmlinux, GIVEN_BY_USER);
}

bool search_kernel(struct search *search)
{
	return search_given_vmlinux(search) || search_module(search);
}

bool search_module(struct search *search)
{
	return try_any_kallsyms(search) || search_kernel_image(search, true);
}

void binaries_prefetch(struct binaries *binaries)
{
	const struct recording *recording = binaries->recording;
	struct binary_store *store = binaries->store;
	bool in_kernel = false;

	/* A list of events that another thread may extend cannot be looked at. */
	if (recording->embedded_kallsyms.size || recording_may_add_events(recording))
		return;

	const struct packed_file *packed = archive_find(
		recording->archive, &(struct packed_entry){PACKED_KALLSYMS, KERNEL_NAME}, NULL);

	if (packed && files_packed_kallsyms(&store->files, packed))
		return;
	VECTOR_EACH(&recording->events, event)
		in_kernel |= !attr_has(&(*event)->attr, ATTR_EXCLUDE_KERNEL);
	if (in_kernel && !store->options.kallsyms && !store->options.vmlinux &&
	    recording->host.release &&
	    strcmp(recording->host.release, store->machine.names.release) == 0)
		files_kallsyms(&store->files, RUNNING_KALLSYMS);
}
