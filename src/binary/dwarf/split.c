/* Finds a split unit: in the package beside the program, or in the .dwo file of its own. */
#include "base/put.h"
#include "binary/dwarf/companions.h"
#include "binary/elf/debug_sections.h"
#include "binary/search/places.h"

/* A package's table of where each unit lies in each section. */
struct package_index {
	bool is_standard;
	size_t column_count;
	struct words ids;
	struct cursor rows, columns, offsets, sizes;
};

static struct cursor take_numbers(struct cursor *content, u64 count)
{
	return cursor_over(cursor_bytes(content, 4 * (u64)cursor_count(content, count, 4)),
			   content->big_endian);
}

static u32 number_at(struct cursor numbers, u64 index)
{
	cursor_skip(&numbers, 4 * index);
	return cursor_u32(&numbers);
}

static struct package_index read_index(struct cursor content)
{
	struct package_index index = {.is_standard = cursor_u32(&content) != 2};

	index.column_count = cursor_u32(&content);

	u64 cell_count = (u64)index.column_count * cursor_u32(&content);

	index.ids = cursor_words(&content, cursor_u32(&content));
	index.rows = take_numbers(&content, index.ids.count);
	index.columns = take_numbers(&content, index.column_count);
	index.offsets = take_numbers(&content, cell_count);
	index.sizes = take_numbers(&content, cell_count);
	return content.overrun ? (struct package_index){0} : index;
}

/* Counts from 1; 0 if the unit is not there. The hashing is that of DWARF 5, section 7.3.5.3. */
static u32 row_of(const struct package_index *index, u64 id)
{
	for (size_t i = 0; i < index->ids.count; i++) {
		size_t slot = (size_t)(id + i * (id >> 32 | 1)) & (index->ids.count - 1);
		u32 row = number_at(index->rows, slot);

		if (!row || words_at(&index->ids, slot) == id)
			return row;
	}
	return 0;
}

/* Makes a package look like the unit's own file. False if it lacks the unit. */
static bool narrow_to_unit(struct dwarf_file *file, struct bytes index_section, u64 id)
{
	struct package_index index =
		read_index(cursor_over(index_section, file->image->file->big_endian));
	u64 row = row_of(&index, id);

	for (size_t i = 0; row && i < index.column_count; i++) {
		u64 cell = (row - 1) * index.column_count + i;
		u32 offset = number_at(index.offsets, cell), size = number_at(index.sizes, cell);
		u32 column = number_at(index.columns, i);

		if (column == DW_SECT_INFO)
			dwarf_file_narrow(file, SECTION_INFO, offset, size);
		else if (column == DW_SECT_ABBREV)
			dwarf_file_narrow(file, SECTION_ABBREV, offset, size);
		else if (column == DW_SECT_STR_OFFSETS)
			dwarf_file_narrow(file, SECTION_STR_OFFSETS, offset, size);
		else if (column == DW_SECT_RNGLISTS &&
			 index.is_standard) /* GNU's has macros here */
			dwarf_file_narrow(file, SECTION_RNGLISTS, offset, size);
	}
	return row;
}

static struct build_id key_of(const struct unit *skeleton)
{
	u8 id[8];

	store_sized(id, skeleton->split_id, sizeof(id), true);
	return build_id_from((struct bytes){id, sizeof(id)});
}

static struct unit *try_image(const struct unit *skeleton, struct image *image)
{
	struct files *files = skeleton->file->files;
	struct bytes index = image_debug_section(files, image, ".debug_cu_index");
	struct dwarf_file *file = dwarf_file_create(files, image, true);

	if (file && (!index.size || narrow_to_unit(file, index, skeleton->split_id))) {
		dwarf_file_list_units(file, NULL, NULL);
		VECTOR_EACH(&file->units, unit)
			if (unit->split_id == skeleton->split_id)
				return unit;
	}
	dwarf_file_destroy(file);
	return NULL;
}

static struct unit *try_path(const struct unit *skeleton, struct text *path)
{
	struct image *image = files_image_at(skeleton->file->files, path);

	return image ? try_image(skeleton, image) : NULL;
}

static struct unit *try_link(const struct unit *skeleton, const char *link)
{
	const struct dwarf_file *file = skeleton->file;
	struct unit *unit = NULL;
	struct text path = {0};

	for (unsigned i = 0;
	     !unit && files_place_of_link(file->files, i, file->image->path, link, &path); i++)
		unit = try_path(skeleton, &path);
	text_free(&path);
	return unit;
}

static struct unit *find(const struct unit *skeleton, const char *directory, const char *name)
{
	struct text package = {0}, own = {0};

	text_printf(&package, "%s.dwp", skeleton->file->image->path);
	if (directory && *name != '/')
		text_printf(&own, "%s/", directory);
	text_put(&own, name);

	/* A build's folder may have been moved, or its files gathered beside the program. */
	const char *links[] = {text_string(&own), name, basename(name)};
	struct unit *unit = try_path(skeleton, &package);

	files_note_memory(skeleton->file->files, !own.failed);
	for (size_t i = 0; !unit && i < COUNT_OF(links); i++)
		unit = try_link(skeleton, links[i]);
	text_free(&package);
	text_free(&own);
	return unit;
}

struct unit *open_split_unit(const struct unit *skeleton)
{
	struct entry root;

	if (!skeleton->split_id || !unit_read_root(skeleton, &root))
		return NULL;

	const char *name = unit_string(skeleton, root.split_name);
	const struct build_id key = key_of(skeleton);
	struct image *packed = files_packed_companion(skeleton->file->files, &key);
	struct unit *unit = packed ? try_image(skeleton, packed) : NULL;

	if (!unit && name)
		unit = find(skeleton, unit_string(skeleton, root.directory), name);
	if (unit) {
		files_note_companion(skeleton->file->files,
				     (struct companion){key, unit->file->image});
		unit->skeleton = skeleton;
		unit->base_address = skeleton->base_address;
		unit->ranges_base = root.split_ranges_base.number;
	}
	return unit;
}
