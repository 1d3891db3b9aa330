#include "binary/elf_file.h"

#include <errno.h>

#include "binary/module_layout.h"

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

const char *elf_section_name(const struct elf_file *file, const struct elf_section *section)
{
	size_t names;

	if (elf_getshdrstrndx(file->elf, &names) < 0)
		return NULL;
	return elf_strptr(file->elf, names, section->header.sh_name);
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

bool elf_read_relocation(const struct elf_section *section, int index, GElf_Rela *result)
{
	Elf_Data *entries = elf_getdata(section->handle, NULL);
	GElf_Rel plain;

	if (section->header.sh_type == SHT_RELA)
		return gelf_getrela(entries, index, result);
	if (!gelf_getrel(entries, index, &plain))
		return false;
	*result = (GElf_Rela){plain.r_offset, plain.r_info, 0};
	return true;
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

static struct elf_file *adopt(Elf *elf)
{
	struct elf_file *file = calloc(1, sizeof(*file));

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

struct elf_file *elf_file_open(int fd)
{
	Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);

	/* Parts with the descriptor; reads the file if it could not be mapped. */
	if (elf_kind(elf) == ELF_K_ELF && elf_cntl(elf, ELF_C_FDREAD) == 0)
		return adopt(elf);
	elf_end(elf);
	errno = ENOEXEC;
	return NULL;
}

struct elf_file *elf_file_in_memory(void *bytes, size_t size)
{
	return adopt(elf_memory(bytes, size));
}

void elf_file_close(struct elf_file *file)
{
	if (!file)
		return;
	elf_end(file->elf);
	free(file->segments.items);
	free(file);
}
