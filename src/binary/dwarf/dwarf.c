#include "binary/dwarf/dwarf.h"

#include "binary/dwarf/companions.h"
#include "binary/elf/debug_sections.h"
#include "binary/elf/relocate.h"

/* What is known about the code of one unit. */
struct unit_code {
	pthread_mutex_t scopes_lock, lines_lock;
	struct once scopes_read, lines_read;
	struct dwarf_file *split; /* may be NULL */
	struct scopes scopes;
	struct lines lines;
};

static void destroy_code(struct unit_code *code)
{
	if (!code)
		return;
	scopes_free(&code->scopes);
	lines_free(&code->lines);
	dwarf_file_destroy(code->split);
	pthread_mutex_destroy(&code->scopes_lock);
	pthread_mutex_destroy(&code->lines_lock);
	free(code);
}

static struct code_bounds find_code(const struct elf_file *file)
{
	struct code_bounds code = {UINT64_MAX, 0};

	if (file->header.e_type == ET_REL) {
		u64 size = 0;

		VECTOR_EACH(&file->segments, segment)
			size = MAX(size, segment->address + segment->memory_size);
		return (struct code_bounds){RELOCATED_CODE_ADDRESS, RELOCATED_CODE_ADDRESS + size};
	}
	for (struct elf_section section = {0}; elf_next_section(file, &section);) {
		const GElf_Shdr *header = &section.header;

		if (!(header->sh_flags & SHF_EXECINSTR))
			continue;
		code.start = MIN(code.start, MAX(header->sh_addr, 1));
		code.end = MAX(code.end, header->sh_addr + header->sh_size);
	}
	return code;
}

/* Needs the image's lock. */
static struct dwarf *create(struct files *files, struct image *image)
{
	const struct elf_file *holder = image->debug;

	if (!holder || !elf_has_debug_section(holder, ".debug_info"))
		holder = image->file;
	if (!elf_has_debug_section(holder, ".debug_info"))
		return NULL;

	struct dwarf_file *file = dwarf_file_create(files, image, false);
	struct dwarf *dwarf = file ? malloc(sizeof(*dwarf)) : NULL;

	if (!files_note_memory(files, dwarf)) {
		dwarf_file_destroy(file);
		return NULL;
	}
	*dwarf = (struct dwarf){file, find_code(holder)};
	pthread_mutex_init(&dwarf->lock, NULL);
	return dwarf;
}

void dwarf_destroy(struct dwarf *dwarf)
{
	if (!dwarf)
		return;
	for (size_t i = 0; dwarf->codes && i < dwarf->file->units.count; i++)
		destroy_code(dwarf->codes[i]);
	free((void *)dwarf->codes);
	symbols_free(&dwarf->units_by_address);
	dwarf_file_destroy(dwarf->file->supplement);
	dwarf_file_destroy(dwarf->file);
	pthread_mutex_destroy(&dwarf->lock);
	free(dwarf);
}

/* Of the units that claim one function, as C++ units do, the linker kept the first one's copy. */
static void add_unit(void *context, struct unit *unit, const struct entry *root)
{
	struct dwarf *dwarf = context;

	files_note_memory(dwarf->file->files,
			  ranges_add(&dwarf->units_by_address,
				     ranges_of(unit, root, dwarf->code, &dwarf->allowance), unit));
}

static void index_units(struct dwarf *dwarf)
{
	struct dwarf_file *file = dwarf->file;
	struct cursor info = dwarf_section_at(file, SECTION_INFO, 0);

	file->supplement = open_supplement(file);
	/* Without debug entries for its functions, a small unit may still list much code. */
	dwarf->allowance = range_allowance(file->image->file->content.size + cursor_left(&info));
	dwarf_file_list_units(file, add_unit, dwarf);
	dwarf->codes = calloc(file->units.count + 1, sizeof(*dwarf->codes));
	if (!files_note_memory(file->files,
			       dwarf->codes && symbols_finish_as_log(&dwarf->units_by_address)))
		symbols_free(&dwarf->units_by_address);
}

struct dwarf *image_dwarf(struct files *files, struct image *image)
{
	pthread_mutex_lock(&image->lock);
	if (!image->dwarf)
		image->dwarf = create(files, image);

	struct dwarf *dwarf = image->dwarf;

	pthread_mutex_unlock(&image->lock);
	if (dwarf && once_begin(&dwarf->indexed, &dwarf->lock)) {
		index_units(dwarf);
		once_end(&dwarf->indexed, &dwarf->lock);
	}
	return dwarf;
}

static struct unit_code *code_of(struct dwarf *dwarf, const struct unit *unit)
{
	struct unit_code *_Atomic *slot = &dwarf->codes[unit->index];

	if (*slot)
		return *slot;

	struct unit_code *code = calloc(1, sizeof(*code));

	if (!files_note_memory(dwarf->file->files, code))
		return NULL;
	pthread_mutex_init(&code->scopes_lock, NULL);
	pthread_mutex_init(&code->lines_lock, NULL);
	if (!atomic_compare_exchange_strong(slot, &(struct unit_code *){NULL}, code))
		destroy_code(code);
	return *slot;
}

const struct scopes *dwarf_scopes(struct dwarf *dwarf, const struct unit *unit)
{
	struct unit_code *code = code_of(dwarf, unit);

	if (code && once_begin(&code->scopes_read, &code->scopes_lock)) {
		struct unit *split = open_split_unit(unit);

		code->split = split ? split->file : NULL;
		/* A skeleton may repeat what is needed for inlined functions. */
		scopes_read(&code->scopes, split ? split : unit, dwarf->code);
		once_end(&code->scopes_read, &code->scopes_lock);
	}
	return code ? &code->scopes : NULL;
}

const struct lines *dwarf_lines(struct dwarf *dwarf, const struct unit *unit)
{
	const struct unit *reader = unit->tables[LINE_TABLE].reader;
	struct unit_code *code = code_of(dwarf, reader);

	if (code && once_begin(&code->lines_read, &code->lines_lock)) {
		lines_read(&code->lines, reader, dwarf->code);
		once_end(&code->lines_read, &code->lines_lock);
	}
	return code ? &code->lines : NULL;
}
