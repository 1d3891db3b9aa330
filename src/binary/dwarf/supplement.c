/* Finds the file that dwz names in .gnu_debugaltlink or, for DWARF 5, in .debug_sup. */
#include "binary/dwarf/companions.h"
#include "binary/elf/debug_sections.h"
#include "binary/search/places.h"

struct link {
	const char *path;
	struct build_id id;
};

static struct cursor section_of(struct files *files, struct image *image, const char *name)
{
	return cursor_over(image_debug_section(files, image, name), image->file->big_endian);
}

/* Both the referring file and the supplement have this section, with the same id. */
static struct link read_standard_link(struct files *files, struct image *image, bool of_supplement)
{
	struct cursor content = section_of(files, image, ".debug_sup");

	cursor_u16(&content); /* version */

	bool is_supplement = cursor_u8(&content);
	struct link link = {cursor_string(&content)};

	if (is_supplement == of_supplement)
		link.id = build_id_from(cursor_bytes(&content, cursor_varint(&content)));
	return link;
}

static struct link read_link(struct files *files, struct image *image)
{
	struct cursor content = section_of(files, image, ".gnu_debugaltlink");
	struct link link = {cursor_string(&content)};

	link.id = build_id_from(cursor_bytes(&content, cursor_left(&content)));
	return link.id.size ? link : read_standard_link(files, image, false);
}

/* Passes on `image` if it is the one. */
static struct image *if_linked(struct files *files, struct image *image, const struct link *link)
{
	if (!image)
		return NULL;

	struct build_id id = read_standard_link(files, image, true).id;

	return build_id_equal(id.size ? &id : &image->file->build_id, &link->id) ? image : NULL;
}

static struct image *try_path(struct files *files, struct text *path, const struct link *link)
{
	return if_linked(files, files_image_at(files, path), link);
}

static struct image *try_shelf(struct files *files, struct shelf *shelf, const struct link *link)
{
	struct image *found = NULL;
	struct candidate shelved;

	for (const struct shelved *file = shelf_find(shelf, SHELVED_ELF, &link->id); file && !found;
	     file = file->next)
		if (files_open_shelved(files, file, &shelved))
			found = if_linked(files, shelved.image, link);
	return found;
}

static struct image *find(struct files *files, const struct image *referrer,
			  const struct link *link)
{
	const char *beside = referrer->debug ? referrer->debug_path : referrer->path;
	struct image *found = if_linked(files, files_packed_companion(files, &link->id), link);
	struct text path = {0};

	found = found ?: try_shelf(files, &files->shelf, link);
	for (unsigned i = 0; !found && files_place_of_link(files, i, beside, link->path, &path);
	     i++)
		found = try_path(files, &path, link);
	for (unsigned i = 0; !found && files_place_by_build_id(files, i, &link->id, "debug", &path);
	     i++)
		found = try_path(files, &path, link);
	found = found ?: try_shelf(files, &files->beside, link);
	if (!found && servers_fetch(&files->servers, SERVED_DEBUG_FILE, &link->id, NULL, &path))
		found = try_path(files, &path, link);
	text_free(&path);
	if (found)
		files_note_companion(files, (struct companion){link->id, found});
	return found;
}

struct image *find_supplement(struct files *files, struct image *image)
{
	struct link link = read_link(files, image);

	return link.id.size ? find(files, image, &link) : NULL;
}

struct dwarf_file *open_supplement(struct dwarf_file *file)
{
	struct image *image = find_supplement(file->files, file->image);
	struct dwarf_file *supplement = image ? dwarf_file_create(file->files, image, false) : NULL;

	if (supplement)
		dwarf_file_list_units(supplement, NULL, NULL);
	return supplement;
}
