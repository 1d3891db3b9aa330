#include "binary/search/debug_files.h"

#include <errno.h>
#include <libdeflate.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/put.h"
#include "binary/elf/compressed.h"
#include "binary/elf/debug_sections.h"
#include "binary/search/places.h"

#define DEBUG_ROOT "/usr/lib/debug"

/* Of two files, the one with the greater sum is preferred. */
enum content { HAS_SYMTAB = 1, HAS_DWARF = 2, HAS_ALL = 3 };

struct debug_search {
	struct files *files;
	struct image *image;
	unsigned found; /* the content of the best file so far */
	const u32 *crc; /* of the file that a link names */
	struct text path;
};

static unsigned content_of(const struct elf_file *file)
{
	return (elf_section_of_type(file, SHT_SYMTAB).handle ? HAS_SYMTAB : 0) |
	       (elf_has_debug_section(file, ".debug_info") ? HAS_DWARF : 0);
}

static bool belongs(const struct debug_search *search, const struct elf_file *file)
{
	const struct elf_file *program = search->image->file;

	if (file->big_endian != program->big_endian)
		return false;
	if (program->build_id.size && file->build_id.size)
		return build_id_equal(&program->build_id, &file->build_id);
	return search->crc &&
	       *search->crc == libdeflate_crc32(0, file->content.data, file->content.size);
}

/* The handle is the image's own, since copies of a file share one debug file but not one lock. */
static struct elf_file *open_elf(struct files *files, const char *path)
{
	struct stat status;
	int fd = file_open_regular(path, 0, &status);

	if (fd < 0)
		return NULL;

	struct elf_file *file = elf_file_open(fd);

	files_note_errno(files, file);
	close(fd);
	return file;
}

static struct build_id key_of(const struct debug_search *search)
{
	u8 crc[4];

	if (search->image->file->build_id.size || !search->crc)
		return search->image->file->build_id;
	store_sized(crc, *search->crc, sizeof(crc), true);
	return build_id_from((struct bytes){crc, sizeof(crc)});
}

/* Takes `file`, which may be NULL. True if it is the best so far. */
static bool consider(struct debug_search *search, struct elf_file *file)
{
	struct image *image = search->image;
	unsigned content = file ? content_of(file) : 0;

	if (content <= search->found || !belongs(search, file)) {
		elf_file_close(file);
		return false;
	}
	elf_file_close(image->debug);
	free(image->debug_path);
	image->debug_path = NULL;
	image->debug = file;
	image->debug_key = key_of(search);
	search->found = content;
	return true;
}

/* The length of "/proc/PID/root" at the start of `path`, or 0. */
static size_t container_root(const char *path)
{
	int length = 0;

	return sscanf(path, "/proc/%*[0-9]/root%n", &length) == 0 ? (size_t)length : 0;
}

static void keep_path(struct debug_search *search, char *path)
{
	files_note_errno(search->files, path);
	search->image->debug_path = path;
}

static void try_path(struct debug_search *search)
{
	const char *path = text_string(&search->path);

	/* Its own links start where it really is, and entries in .build-id are often symbolic. */
	if (search->found != HAS_ALL && consider(search, open_elf(search->files, path)))
		keep_path(search, container_root(path) ? strdup(path) : realpath(path, NULL));
}

static bool lacks_something(const struct debug_search *search)
{
	return (content_of(search->image->file) | search->found) != HAS_ALL;
}

static void try_content(struct debug_search *search, struct bytes content)
{
	struct elf_file *file = elf_file_in_memory((void *)content.data, content.size);

	files_note_errno(search->files, file);
	if (consider(search, file))
		keep_path(search, strdup(text_string(&search->path)));
}

static void try_shelf(struct debug_search *search, struct shelf *shelf)
{
	struct image *image = search->image;

	for (const struct shelved *file = shelf_find(shelf, SHELVED_ELF, &image->file->build_id);
	     file && lacks_something(search); file = file->next) {
		if (strcmp(file->path, image->path) == 0)
			continue;
		search->path.length = 0;
		text_put(&search->path, file->path);
		if (!file->is_member)
			try_path(search);
		else
			try_content(search, file->content);
	}
}

static void try_container(struct debug_search *search)
{
	const struct image *image = search->image;
	const struct build_id *id = &image->file->build_id;

	if (!id->size || !container_root(image->path))
		return;
	search->path.length = 0;
	text_add(&search->path, image->path, container_root(image->path));
	put_path_by_build_id(&search->path, DEBUG_ROOT, id);
	text_put(&search->path, ".debug");
	try_path(search);
}

static void try_servers(struct debug_search *search)
{
	struct image *image = search->image;
	unsigned before = search->found;
	bool fetched = servers_fetch(&search->files->servers, SERVED_DEBUG_FILE,
				     &image->file->build_id, NULL, &search->path);
	struct refusal outcome = {verdict_of_errno(), .error_number = errno};

	if (fetched) {
		try_path(search);
		outcome.verdict = search->found > before ? ACCEPTED : NOT_FOUND;
	}
	if (search->path.length)
		outcome.path = strdup(text_string(&search->path));
	image->served_debug = outcome;
}

static void try_packed(struct debug_search *search)
{
	struct build_id key = key_of(search);
	const struct packed_file *file = files_packed_by_id(search->files, PACKED_DEBUG, &key);
	struct bytes content;

	if (!file || !files_note_errno(search->files, packed_file_content(file, &content)))
		return;
	search->path.length = 0;
	packed_file_describe(file, &search->path);
	try_content(search, content);
}

static void search_by_build_id(struct debug_search *search)
{
	/* A program that was stripped after it was recorded is still whole in perf's cache. */
	static const char *const members[] = {"debug", "elf"};
	const struct build_id *id = &search->image->file->build_id;

	try_packed(search);
	if (lacks_something(search))
		try_shelf(search, &search->files->shelf);
	for (size_t member = 0; member < COUNT_OF(members); member++)
		for (unsigned i = 0;
		     files_place_by_build_id(search->files, i, id, members[member], &search->path);
		     i++)
			try_path(search);
}

static void try_in_folder(struct debug_search *search, const char *root, const char *tree,
			  const char *of, const char *subfolder, const char *name)
{
	search->path.length = 0;
	text_printf(&search->path, "%s%s%.*s%s%s", root, tree, (int)(basename(of) - of), of,
		    subfolder, name);
	try_path(search);
}

static void search_by_link(struct debug_search *search)
{
	const struct image *image = search->image;
	struct elf_section section = elf_section_named(image->file, ".gnu_debuglink");
	struct cursor link = elf_section_content(image->file, &section);
	const char *name = cursor_string(&link), *symfs = search->files->symfs, *path = image->path;

	cursor_skip(&link, 3 - strlen(name) % 4);

	u32 crc = cursor_u32(&link);

	if (link.overrun || strchr(name, '/'))
		return;
	search->crc = &crc;
	try_packed(search);

	/* A packed file's path is the recorded one. */
	const char *root = image->is_packed && symfs ? symfs : "";

	try_in_folder(search, root, "", path, "", name);
	try_in_folder(search, root, "", path, ".debug/", name);
	if (symfs && bytes_start_with(bytes_of(path), symfs))
		path += strlen(symfs);

	const char *tree = *path == '/' ? DEBUG_ROOT : DEBUG_ROOT "/";

	if (symfs)
		try_in_folder(search, symfs, tree, path, "", name);
	try_in_folder(search, "", tree, path, "", name);
	search->crc = NULL;
}

/* MiniDebugInfo: a compressed ELF file with the functions that .dynsym lacks. */
static struct elf_file *open_embedded(struct files *files, struct image *image)
{
	struct elf_section section = elf_section_named(image->file, ".gnu_debugdata");
	struct cursor packed = elf_section_content(image->file, &section);

	image->embedded = elf_file_inflate(cursor_bytes(&packed, cursor_left(&packed)));
	files_note_errno(files, image->embedded);
	return image->embedded && content_of(image->embedded) & HAS_SYMTAB ? image->embedded : NULL;
}

void image_find_debug_files(struct files *files, struct image *image, bool looks_beside)
{
	struct debug_search search = {files, image};
	unsigned own = content_of(image->file);

	search_by_build_id(&search);
	if (lacks_something(&search))
		try_container(&search);
	if (lacks_something(&search))
		search_by_link(&search);
	if (lacks_something(&search) && looks_beside)
		try_shelf(&search, &files->beside);
	if (lacks_something(&search))
		try_servers(&search);
	files_note_memory(files, !search.path.failed);
	text_free(&search.path);

	if (search.found & HAS_SYMTAB)
		image->symbol_file = image->debug;
	else
		image->symbol_file = own & HAS_SYMTAB ? image->file : open_embedded(files, image);
}

void image_close_debug_files(struct image *image)
{
	elf_file_close(image->debug);
	free(image->debug_path);
	free((char *)image->served_debug.path);
	elf_file_close(image->embedded);
}
