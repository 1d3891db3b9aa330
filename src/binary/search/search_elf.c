/* The search for programs, libraries and the vdso. */
#include <errno.h>

#include "binary/elf/elf_symbols.h"
#include "binary/search/places.h"
#include "binary/search/search.h"

/* KASLR moves a kernel as a whole, so one symbol gives the distance. */
static enum verdict place_vmlinux(const struct search *search, struct image *image, u64 *shift)
{
	if (!search->kernel.reference_address)
		return search->store->options.vmlinux || image->is_packed ? ACCEPTED
									  : KERNEL_NOT_PLACED;
	pthread_mutex_lock(&image->lock);

	u64 linked = elf_symbol_value(image_symbol_file(image), search->kernel.reference);

	pthread_mutex_unlock(&image->lock);
	*shift = linked - search->kernel.reference_address;
	return linked ? ACCEPTED : OTHER_LAYOUT;
}

static enum verdict place_image(const struct search *search, struct image *image,
				struct symbol_source *source)
{
	const struct identity *identity = &search->state->identity;

	if (identity->kind == BINARY_KERNEL)
		return place_vmlinux(search, image, &source->shift);
	if (identity->kind == BINARY_MODULE) {
		source->shift = -identity->start;
		return image->file->header.e_type == ET_REL ? ACCEPTED : OTHER_LAYOUT;
	}
	source->layout = image->file;
	return ACCEPTED;
}

/* A packer has looked there, and on the recording machine it only repeats what is installed. */
bool search_may_gain_beside(const struct search *search)
{
	return !search->recording->archive && !trust_may_be_this_machine(search);
}

static bool use_image(struct search *search, struct image *image, const char *path, bool verified)
{
	struct symbol_source source = {&image->symbols};

	if (image->file->lacks_code && search->binary->mode != MODE_KERNEL)
		return search_weigh(search, ONLY_DEBUG_DATA, path);
	image_load(&search->store->files, image,
		   image->is_from_tarball || search_may_gain_beside(search));
	if (!search_weigh(search, place_image(search, image, &source), path))
		return false;
	errno = image->served_debug.error_number;
	if (image->served_debug.path)
		search_note_place(search, image->served_debug.verdict, image->served_debug.path);
	search_use(search, source, verified || search->build_id.size);
	search->state->image = image;
	if (!image->symbol_file)
		search->state->refusal.verdict = STRIPPED;
	return true;
}

static bool try_candidate(struct search *search, const struct candidate *candidate,
			  enum origin origin, bool verified)
{
	enum verdict verdict = trust_elf_file(search, candidate, origin);

	if (verdict == ACCEPTED)
		return use_image(search, candidate->image, candidate->path, verified);
	if (origin == FOUND_BY_BUILD_ID)
		search_note_place(search, verdict, candidate->path);
	else
		search_weigh(search, verdict, candidate->path);
	/* Then the recorded build id is not this binary's, and must not be searched for. */
	return verdict == REPLACED_WHILE_RECORDING;
}

bool search_elf_file(struct search *search, const char *path, enum origin origin)
{
	struct candidate candidate;

	if (files_open_image(&search->store->files, path, &candidate))
		return try_candidate(search, &candidate, origin, origin == ON_THIS_MACHINE);
	if (origin != FOUND_BY_BUILD_ID)
		return search_could_not_open(search, path);
	search_note_place(search, verdict_of_errno(), path);
	return false;
}

static bool has_same_id(const void *entry, const void *like)
{
	return build_id_equal(&((const struct packed_entry *)entry)->id,
			      &((const struct packed_entry *)like)->id);
}

static bool is_same_file(const void *left, const void *right)
{
	const struct packed_entry *entry = left, *like = right;

	return memcmp(&entry->file, &like->file, sizeof(like->file)) == 0 &&
	       (!like->id.size || has_same_id(entry, like));
}

bool search_packed_elf(struct search *search)
{
	const struct archive *archive = search->recording->archive;
	struct files *files = &search->store->files;
	const struct packed_entry like = search_packed_entry(search, PACKED_ELF);
	const struct packed_file *own = archive_find(archive, &like, is_same_file);

	/* Whoever packed this id for the path's other file, but not for this one, had a reason. */
	if (!own && like.id.size && like.file.inode && archive_find(archive, &like, has_same_id))
		return !search_weigh(search, REPLACED_WHILE_RECORDING, like.path);

	/* Recordings that hold the same file share one copy of its symbols. */
	const struct packed_file *shared = files_packed_by_id(files, PACKED_ELF, &like.id);
	const struct packed_file *file = shared ? shared : own;
	struct candidate candidate;

	if (!file)
		return false;
	if (!files_open_packed(files, file, &candidate))
		return search_could_not_open(search, search_describe_packed(search, file));
	candidate.path = search_describe_packed(search, file);
	return try_candidate(search, &candidate, GIVEN_BY_USER, file->entry.verified);
}

bool search_by_build_id(struct search *search, const char *member)
{
	for (unsigned i = 0; files_place_by_build_id(&search->store->files, i, &search->build_id,
						     member, &search->path);
	     i++)
		if (search_elf_file(search, text_string(&search->path), FOUND_BY_BUILD_ID))
			return true;
	return false;
}

/* A debug file keeps the headers of the code sections, but the content of none. */
static bool has_code(struct image *image)
{
	bool has_header = false, has_content = false;

	pthread_mutex_lock(&image->lock);
	for (struct elf_section section = {0};
	     !has_content && elf_next_section(image->file, &section);) {
		if (section.header.sh_flags & SHF_EXECINSTR) {
			has_header = true;
			has_content = section.header.sh_type != SHT_NOBITS;
		}
	}
	pthread_mutex_unlock(&image->lock);
	return has_content || !has_header;
}

static bool try_shelved(struct search *search, const struct shelved *file, bool needs_code)
{
	struct candidate candidate;

	for (; file; file = file->next) {
		if (!files_open_shelved(&search->store->files, file, &candidate))
			search_could_not_open(search, file->path);
		else if (needs_code && !has_code(candidate.image))
			search_weigh(search, ONLY_DEBUG_DATA, file->path);
		else if (try_candidate(search, &candidate, FOUND_BY_BUILD_ID, true))
			return true;
	}
	return false;
}

static bool try_shelf(struct search *search, struct shelf *shelf, bool needs_code)
{
	if (!search->build_id.size)
		return false;
	if (try_shelved(search, shelf_find(shelf, SHELVED_ELF, &search->build_id), needs_code))
		return true;
	if (search->state->identity.kind == BINARY_MODULE &&
	    try_shelved(search, shelf_find_module(shelf, search->binary->path->raw), needs_code))
		return true;
	if (needs_code)
		VECTOR_EACH(&shelf->roots, root)
			search_note_place(search, NOT_FOUND, root->path);
	return false;
}

bool search_shelf(struct search *search, bool needs_code)
{
	return try_shelf(search, &search->store->files.shelf, needs_code);
}

bool search_beside(struct search *search)
{
	struct shelf *shelf = &search->store->files.beside;

	return try_shelf(search, shelf, true) ||
	       (search->binary->mode == MODE_KERNEL && try_shelf(search, shelf, false));
}

bool search_servers(struct search *search, enum served_kind kind)
{
	if (servers_fetch(&search->store->files.servers, kind, &search->build_id, NULL,
			  &search->path))
		return search_elf_file(search, text_string(&search->path), FOUND_BY_BUILD_ID);
	if (search->path.length)
		search_note_place(search, verdict_of_errno(), text_string(&search->path));
	return false;
}

struct bytes without_deleted_mark(struct bytes path)
{
	static const char mark[] = " (deleted)";

	path.size -= bytes_end_with(path, mark) ? strlen(mark) : 0;
	return path;
}

bool search_recorded_path(struct search *search)
{
	const char *symfs = search->store->options.symfs, *path = search->binary->path->raw;

	if (!symfs && *path != '/')
		return false;
	if (search_elf_file(search, search_join(search, symfs ? symfs : "", path),
			    symfs ? GIVEN_BY_USER : ON_THIS_MACHINE))
		return true;

	size_t length = without_deleted_mark(text_bytes(&search->path)).size;

	if (length == search->path.length)
		return false;

	/* What is there now is another file, which may have the same content. */
	search->path.length = length;
	return search_elf_file(search, text_string(&search->path),
			       symfs ? GIVEN_BY_USER : FOUND_BY_BUILD_ID);
}

bool search_program(struct search *search)
{
	if (search_packed_elf(search) || search_simpleperf(search) || search_shelf(search, true) ||
	    search_recorded_path(search))
		return true;
	/* Only the container itself can bear out the build id. */
	if (search->state->refusal.verdict == OUTSIDE_CONTAINER)
		return search_living_processes(search);
	return search_by_build_id(search, "elf") || search_living_processes(search) ||
	       search_beside(search) || search_servers(search, SERVED_PROGRAM);
}

static bool try_running_vdso(struct search *search)
{
	static const char place[] = "the running vdso";
	struct image *vdso = files_vdso(&search->store->files);
	enum verdict verdict = vdso ? trust_running_vdso(search, vdso->file) : OTHER_VDSO;

	return verdict == ACCEPTED ? use_image(search, vdso, place, true)
				   : search_weigh(search, verdict, place);
}

bool search_vdso(struct search *search)
{
	return search_packed_elf(search) || search_simpleperf(search) ||
	       search_shelf(search, true) || search_recorded_path(search) ||
	       try_running_vdso(search) || search_by_build_id(search, "vdso") ||
	       search_beside(search) || search_servers(search, SERVED_PROGRAM);
}
