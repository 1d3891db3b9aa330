#include "binary/dwarf/units.h"

#include "binary/elf/debug_sections.h"

static const char *const section_names[SECTION_COUNT][2] = {
	[SECTION_INFO] = {".debug_info", ".debug_info.dwo"},
	[SECTION_ABBREV] = {".debug_abbrev", ".debug_abbrev.dwo"},
	[SECTION_STR] = {".debug_str", ".debug_str.dwo"},
	[SECTION_STR_OFFSETS] = {".debug_str_offsets", ".debug_str_offsets.dwo"},
	[SECTION_RNGLISTS] = {".debug_rnglists", ".debug_rnglists.dwo"},
	[SECTION_RANGES] = {".debug_ranges"},
	[SECTION_ADDR] = {".debug_addr"},
	[SECTION_LINE] = {".debug_line"},
	[SECTION_LINE_STR] = {".debug_line_str"},
};

struct dwarf_file *dwarf_file_create(struct files *files, struct image *image, bool is_split)
{
	struct dwarf_file *file = malloc(sizeof(*file));

	if (!files_note_memory(files, file))
		return NULL;
	*file = (struct dwarf_file){files, image, is_split};
	pthread_mutex_init(&file->lock, NULL);
	return file;
}

void dwarf_file_destroy(struct dwarf_file *file)
{
	if (!file)
		return;
	VECTOR_EACH(&file->units, unit) {
		abbreviations_free(&unit->abbreviations);
		pthread_mutex_destroy(&unit->lock);
	}
	pthread_mutex_destroy(&file->lock);
	free(file->units.items);
	free(file);
}

/* Inflating takes long, so it is not done under the lock that all sections share. */
static void fetch(struct dwarf_file *file, enum dwarf_section section)
{
	const char *name = section_names[section][file->is_split];
	struct bytes content =
		name ? image_debug_section(file->files, file->image, name) : (struct bytes){0};

	if (once_begin(&file->fetched[section], &file->lock)) {
		file->sections[section] = content;
		once_end(&file->fetched[section], &file->lock);
	}
}

struct cursor dwarf_section_at(struct dwarf_file *file, enum dwarf_section section, u64 offset)
{
	if (unlikely(!file->fetched[section].done))
		fetch(file, section);

	struct cursor cursor = cursor_over(file->sections[section], file->image->file->big_endian);

	cursor_skip(&cursor, offset);
	return cursor;
}

void dwarf_file_narrow(struct dwarf_file *file, enum dwarf_section section, u64 offset, u64 size)
{
	struct cursor cursor = dwarf_section_at(file, section, offset);

	file->sections[section] = cursor_bytes(&cursor, size);
}

static bool read_header(struct cursor header, struct unit *unit)
{
	struct encoding *encoding = &unit->encoding;
	u64 *abbreviations = &unit->tables[ABBREVIATION_TABLE].offset;

	encoding->version = cursor_u16(&header);
	if (encoding->version >= 5) {
		unit->type = cursor_u8(&header);
		encoding->address_size = cursor_u8(&header);
		*abbreviations = cursor_sized(&header, encoding->offset_size);
	} else {
		unit->type = DW_UT_compile;
		*abbreviations = cursor_sized(&header, encoding->offset_size);
		encoding->address_size = cursor_u8(&header);
	}
	if (unit->type == DW_UT_skeleton || unit->type == DW_UT_split_compile)
		unit->split_id = cursor_u64(&header);
	else if (unit->type != DW_UT_compile && unit->type != DW_UT_partial)
		return false;
	unit->header_size = (u8)(header.at - unit->content.data);
	return !header.overrun && encoding->version >= 2 && encoding->version <= 5 &&
	       (encoding->address_size == 4 || encoding->address_size == 8);
}

struct cursor unit_content_at(const struct unit *unit, u64 offset)
{
	struct cursor cursor = cursor_over(unit->content, unit->file->image->file->big_endian);

	cursor_skip(&cursor, offset);
	return cursor;
}

struct cursor unit_table(const struct unit *unit, enum table_kind kind)
{
	const struct table_place *place = &unit->tables[kind].reader->tables[kind];
	struct cursor rest = dwarf_section_at(
		unit->file, kind == LINE_TABLE ? SECTION_LINE : SECTION_ABBREV, place->offset);

	return cursor_over(cursor_bytes(&rest, MIN(place->room, cursor_left(&rest))),
			   rest.big_endian);
}

const struct abbreviations *unit_abbreviations(const struct unit *unit)
{
	struct unit *reader = unit->tables[ABBREVIATION_TABLE].reader;

	if (once_begin(&reader->abbreviations_read, &reader->lock)) {
		files_note_memory(unit->file->files,
				  abbreviations_read(&reader->abbreviations,
						     unit_table(unit, ABBREVIATION_TABLE),
						     &unit->encoding));
		once_end(&reader->abbreviations_read, &reader->lock);
	}
	return &reader->abbreviations;
}

bool unit_read_entry(const struct unit *unit, u64 offset, struct entry *entry)
{
	const struct abbreviations *table = unit_abbreviations(unit);
	struct cursor info = unit_content_at(unit, offset);
	const struct abbreviation *abbreviation = abbreviation_of(table, cursor_varint(&info));

	if (abbreviation)
		entry_read(&info, table, abbreviation, entry);
	return abbreviation && !info.overrun;
}

bool unit_read_root(const struct unit *unit, struct entry *root)
{
	if (unit->tables[ABBREVIATION_TABLE].is_shared)
		return unit_read_entry(unit, unit->header_size, root);

	/* Most units are never hit, so their own tables are only searched. */
	struct cursor info = unit_content_at(unit, unit->header_size);

	return entry_read_alone(&info, unit_table(unit, ABBREVIATION_TABLE), &unit->encoding, root);
}

static void adopt_root(struct unit *unit, const struct entry *root)
{
	u64 language = root->language.number;

	unit->is_c = language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
		     language == DW_LANG_C11;
	if (root->split_id.kind)
		unit->split_id = root->split_id.number;
	unit->addresses_base = root->addresses_base.number;
	unit->strings_base = root->strings_base.number;
	unit->range_lists_base = root->range_lists_base.number;
	unit->base_address = unit_address(unit, root->low_pc);
	/* A unit without code names a line table only for its files, which are not needed. */
	if (root->line_table.kind == VALUE_NUMBER && (root->low_pc.kind || root->ranges.kind))
		unit->tables[LINE_TABLE] =
			(struct table_place){root->line_table.number, UINT64_MAX, unit};

	/* A split unit has one table of each kind, right after that table's header. */
	if (unit->file->is_split && unit->encoding.version >= 5) {
		size_t length_size = unit->encoding.offset_size == 8 ? 12 : 4;

		unit->strings_base = length_size + 4;
		unit->range_lists_base = length_size + 8;
	}
}

static void read_headers(struct dwarf_file *file)
{
	struct cursor info = dwarf_section_at(file, SECTION_INFO, 0);

	while (cursor_left(&info) && file->units.count < UINT32_MAX) {
		struct unit unit = {file, (u32)file->units.count, .content.data = info.at};
		struct cursor body = take_contribution(&info, &unit.encoding.offset_size);

		unit.content.size = (size_t)(info.at - unit.content.data);
		if (read_header(body, &unit) &&
		    !files_note_memory(file->files, VECTOR_PUSH(&file->units, unit)))
			break;
	}
	VECTOR_EACH(&file->units, unit) {
		pthread_mutex_init(&unit->lock, NULL);
		unit->tables[ABBREVIATION_TABLE].room = UINT64_MAX;
		unit->tables[ABBREVIATION_TABLE].reader = unit->tables[LINE_TABLE].reader = unit;
	}
}

void dwarf_file_list_units(struct dwarf_file *file, unit_visitor *visit, void *context)
{
	read_headers(file);
	share_tables(file, ABBREVIATION_TABLE);
	/* Backwards, for the sake of visitors that let later ranges hide earlier ones. */
	for (size_t i = file->units.count; i--;) {
		struct unit *unit = &file->units.items[i];
		struct entry root;

		if (!unit_read_root(unit, &root))
			continue;
		adopt_root(unit, &root);
		if (visit)
			visit(context, unit, &root);
	}
	share_tables(file, LINE_TABLE);
}

static int compare_to_unit(const void *byte, const void *item)
{
	const struct bytes *content = &((const struct unit *)item)->content;

	return (const u8 *)byte < content->data ? -1
						: (const u8 *)byte >= content->data + content->size;
}

struct unit *dwarf_file_unit_at(struct dwarf_file *file, u64 *offset)
{
	if (!file || !file->units.count)
		return NULL;

	const u8 *byte = dwarf_section_at(file, SECTION_INFO, *offset).at;
	struct unit *unit =
		bsearch(byte, file->units.items, file->units.count, sizeof(*unit), compare_to_unit);

	if (unit)
		*offset = (u64)(byte - unit->content.data);
	return unit;
}

u64 dwarf_table_item(struct dwarf_file *file, enum dwarf_section section, u64 base, u64 index,
		     u8 size)
{
	struct cursor table = dwarf_section_at(file, section, base);

	cursor_skip(&table, (u64)cursor_count(&table, index, size) * size);
	return cursor_sized(&table, size);
}

static const char *string_at(struct dwarf_file *file, enum dwarf_section section, u64 offset)
{
	if (!file)
		return NULL;

	struct cursor strings = dwarf_section_at(file, section, offset);
	const char *string = cursor_string(&strings);

	return strings.overrun ? NULL : string;
}

const char *unit_string(const struct unit *unit, struct value value)
{
	struct dwarf_file *file = unit->file;

	switch (value.kind) {
	case VALUE_STRING:
		return value.string;
	case VALUE_STRING_INDEX:
		return string_at(file, SECTION_STR,
				 dwarf_table_item(file, SECTION_STR_OFFSETS, unit->strings_base,
						  value.number, unit->encoding.offset_size));
	case VALUE_STRING_OFFSET:
		return string_at(file, SECTION_STR, value.number);
	case VALUE_LINE_STRING_OFFSET:
		return string_at(file, SECTION_LINE_STR, value.number);
	case VALUE_SUPPLEMENT_STRING:
		return string_at(file->supplement, SECTION_STR, value.number);
	default:
		return NULL;
	}
}

u64 unit_address(const struct unit *unit, struct value value)
{
	const struct unit *owner = unit->skeleton ? unit->skeleton : unit;

	if (value.kind == VALUE_ADDRESS_INDEX)
		return dwarf_table_item(owner->file, SECTION_ADDR, owner->addresses_base,
					value.number, owner->encoding.address_size);
	return value.kind == VALUE_ADDRESS ? value.number : 0;
}
