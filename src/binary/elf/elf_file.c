#include "binary/elf/elf_file.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "binary/elf/module_layout.h"

struct elf_section elf_section_at(const struct elf_file *file, size_t index)
{
	struct elf_section section = {elf_getscn(file->elf, index)};

	return gelf_getshdr(section.handle, &section.header) ? section : (struct elf_section){0};
}

bool elf_next_section(const struct elf_file *file, struct elf_section *section)
{
	section->handle = elf_nextscn(file->elf, section->handle);
	return gelf_getshdr(section->handle, &section->header);
}

const char *elf_string(const struct elf_file *file, size_t section_index, u64 offset)
{
	struct elf_section section = elf_section_at(file, section_index);
	struct cursor strings = elf_section_content(file, &section);

	cursor_skip(&strings, offset);

	const char *string = cursor_string(&strings);

	return section.header.sh_type != SHT_STRTAB || strings.overrun ? NULL : string;
}

const char *elf_section_name(const struct elf_file *file, const struct elf_section *section)
{
	size_t names;

	if (elf_getshdrstrndx(file->elf, &names) < 0)
		return NULL;
	return elf_string(file, names, section->header.sh_name);
}

struct elf_section elf_section_named(const struct elf_file *file, const char *name)
{
	for (struct elf_section section = {0}; elf_next_section(file, &section);) {
		const char *found = elf_section_name(file, &section);

		if (found && strcmp(found, name) == 0)
			return section;
	}
	return (struct elf_section){0};
}

struct elf_section elf_section_of_type(const struct elf_file *file, u32 type)
{
	for (struct elf_section section = {0}; elf_next_section(file, &section);)
		if (section.header.sh_type == type)
			return section;
	return (struct elf_section){0};
}

static struct cursor content_at(const struct elf_file *file, u64 offset, u64 size)
{
	struct cursor cursor = cursor_over(file->content, file->big_endian);

	cursor_skip(&cursor, offset);
	return cursor_over(cursor_bytes(&cursor, size), file->big_endian);
}

struct cursor elf_section_content(const struct elf_file *file, const struct elf_section *section)
{
	const GElf_Shdr *header = &section->header;

	return content_at(file, header->sh_offset,
			  header->sh_type == SHT_NOBITS ? 0 : header->sh_size);
}

bool elf_read_symbol(const struct elf_file *file, struct cursor table, u64 index, GElf_Sym *result)
{
	bool is_wide = file->word_size == 8;

	cursor_skip(&table,
		    MIN(index, UINT32_MAX) * (is_wide ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym)));
	result->st_name = cursor_u32(&table);
	if (!is_wide) {
		result->st_value = cursor_u32(&table);
		result->st_size = cursor_u32(&table);
	}
	result->st_info = cursor_u8(&table);
	result->st_other = cursor_u8(&table);
	result->st_shndx = cursor_u16(&table);
	if (is_wide) {
		result->st_value = cursor_u64(&table);
		result->st_size = cursor_u64(&table);
	}
	return !table.overrun;
}

bool elf_read_relocation(const struct elf_file *file, const struct elf_section *section, u64 index,
			 GElf_Rela *result)
{
	struct cursor table = elf_section_content(file, section);
	bool has_addend = section->header.sh_type == SHT_RELA;
	size_t word = file->word_size;

	cursor_skip(&table, index * word * (has_addend ? 3 : 2));
	result->r_offset = cursor_sized(&table, word);
	result->r_info = cursor_sized(&table, word);
	result->r_addend = has_addend ? (s64)cursor_sized(&table, word) : 0;
	if (word == 4) {
		result->r_info =
			GELF_R_INFO(ELF32_R_SYM(result->r_info), ELF32_R_TYPE(result->r_info));
		result->r_addend = (s32)result->r_addend;
	}
	return !table.overrun && (has_addend || section->header.sh_type == SHT_REL);
}

const struct segment *elf_segment_at(const struct elf_file *file, u64 address)
{
	VECTOR_EACH(&file->segments, segment)
		if (address - segment->address < segment->file_size)
			return segment;
	return NULL;
}

struct cursor elf_content_at_address(const struct elf_file *file, u64 address)
{
	const struct segment *segment = elf_segment_at(file, address);

	if (!segment)
		return content_at(file, 0, 0);

	u64 inside = address - segment->address;

	return content_at(file, segment->offset + inside, segment->file_size - inside);
}

/* Modules have only sections, and some stripped programs only segments. */
static void read_note_sections(struct elf_file *file)
{
	struct elf_section section = {0};

	while (!file->build_id.size && elf_next_section(file, &section))
		if (section.header.sh_type == SHT_NOTE)
			file->build_id = build_id_from_notes(elf_section_content(file, &section));
}

static bool read_segments(struct elf_file *file)
{
	GElf_Phdr header;

	for (int i = 0; i < file->header.e_phnum && gelf_getphdr(file->elf, i, &header); i++) {
		if (header.p_type == PT_NOTE && !file->build_id.size)
			file->build_id = build_id_from_notes(
				content_at(file, header.p_offset, header.p_filesz));

		bool is_code = (header.p_flags & (PF_X | PF_W)) == PF_X;
		struct segment segment = {header.p_offset, header.p_filesz, header.p_vaddr,
					  header.p_memsz, header.p_flags & PF_X};

		if (header.p_type == PT_GNU_EH_FRAME)
			file->eh_frame_header = segment;
		if (header.p_type == PT_ARM_EXIDX && file->header.e_machine == EM_ARM)
			file->arm_exidx = segment;
		if (header.p_type != PT_LOAD)
			continue;
		if (!VECTOR_PUSH(&file->segments, segment))
			return false;
		/* Nearly every look-up is for code, so that goes first. */
		if (is_code) {
			file->lacks_code |= header.p_memsz && !header.p_filesz;
			VECTOR_LAST(&file->segments) = file->segments.items[0];
			file->segments.items[0] = segment;
		}
	}
	return true;
}

/*
 * libelf copies a foreign file's tables of sections and segments on first use, and only errno tells
 * a lack of memory from a lack of tables. After this it needs no more. The caller has cleared
 * errno.
 */
static bool load_tables(Elf *elf)
{
	GElf_Shdr section;
	GElf_Phdr segment;

	if (!elf)
		return errno != ENOMEM;
	errno = 0;
	if (!gelf_getshdr(elf_getscn(elf, 1), &section) && errno == ENOMEM)
		return false;
	return gelf_getphdr(elf, 0, &segment) || errno != ENOMEM;
}

static struct elf_file *adopt(Elf *elf)
{
	struct elf_file *file = load_tables(elf) ? calloc(1, sizeof(*file)) : NULL;

	if (!file) {
		elf_end(elf);
		errno = ENOMEM;
		return NULL;
	}
	file->elf = elf;

	int problem = ENOEXEC;

	if (elf_kind(elf) == ELF_K_ELF && gelf_getehdr(elf, &file->header)) {
		file->content.data = (const u8 *)elf_rawfile(elf, &file->content.size);
		file->big_endian = file->header.e_ident[EI_DATA] == ELFDATA2MSB;
		file->word_size = file->header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
		file->arch = arch_by_elf(file->header.e_machine, file->word_size);
		read_note_sections(file);
		if (file->header.e_type == ET_REL ? module_lay_out(file) : read_segments(file))
			return file;
		problem = ENOMEM;
	}
	elf_file_close(file);
	errno = problem;
	return NULL;
}

bool elf_map_whole(int fd, struct bytes *content)
{
	struct stat status;

	if (fstat(fd, &status) == 0 && file_map(fd, 0, (u64)status.st_size, content))
		return true;
	errno = errno == ENOMEM ? ENOMEM : ENOEXEC;
	return false;
}

struct elf_file *elf_file_open(int fd)
{
	struct bytes content;

	if (!elf_map_whole(fd, &content))
		return NULL;

	struct elf_file *file = elf_file_in_memory((void *)content.data, content.size);

	if (file)
		file->is_mapped = true;
	else
		file_unmap(content);
	return file;
}

struct elf_file *elf_file_in_memory(void *bytes, size_t size)
{
	errno = 0;
	return adopt(elf_memory(bytes, size));
}

void elf_file_close(struct elf_file *file)
{
	if (!file)
		return;
	elf_end(file->elf);
	if (file->is_mapped)
		file_unmap(file->content);
	free(file->inflated);
	free(file->segments.items);
	free(file);
}

void elf_file_release(const struct elf_file *file, struct bytes part)
{
	size_t lead = (uintptr_t)part.data % (size_t)getpagesize();

	if (file->is_mapped)
		madvise((void *)(part.data - lead), lead + part.size, MADV_DONTNEED);
}
