#include "format/build_id.h"

#include <elf.h>

#include "base/file.h"

struct build_id build_id_from(struct bytes bytes)
{
	struct build_id id = {0};
	size_t size = MIN(bytes.size, sizeof(id.bytes));

	for (size_t i = 0; i < size; i++) {
		id.bytes[i] = bytes.data[i];
		if (id.bytes[i])
			id.size = (u8)size;
	}
	return id;
}

struct build_id build_id_from_notes(struct cursor notes)
{
	while (cursor_left(&notes)) {
		u32 owner_size = cursor_u32(&notes);
		u32 size = cursor_u32(&notes);
		u32 type = cursor_u32(&notes);
		struct bytes owner = cursor_padded_text(&notes, round_up(owner_size, 4));
		struct bytes content = cursor_bytes(&notes, size);

		if (type == NT_GNU_BUILD_ID && bytes_equal(owner, bytes_of(ELF_NOTE_GNU)))
			return build_id_from(content);
		cursor_skip(&notes, -size % 4);
	}
	return (struct build_id){0};
}

struct elf_reader {
	int fd;
	u64 start;
	bool big_endian;
	size_t word_size;
};

/* The program headers or the section headers. */
struct header_table {
	u64 offset, entry_size, count;
	bool of_sections;
};

static struct cursor read_part(const struct elf_reader *elf, u64 offset, u8 *buffer, size_t size)
{
	ssize_t got =
		offset < BIT(62) ? file_read_at(elf->fd, buffer, size, elf->start + offset) : 0;

	return cursor_over((struct bytes){buffer, got < 0 ? 0 : (size_t)got}, elf->big_endian);
}

static struct build_id id_in_part(const struct elf_reader *elf, struct cursor header,
				  bool is_section)
{
	size_t word = elf->word_size;
	u8 notes[KIB(16)];

	cursor_skip(&header, is_section ? 4 : 0); /* sh_name */
	if (cursor_u32(&header) != (is_section ? SHT_NOTE : PT_NOTE))
		return (struct build_id){0};
	cursor_skip(&header, is_section ? 2 * word : word - 4); /* flags, sh_addr */

	u64 offset = cursor_sized(&header, word);

	cursor_skip(&header, is_section ? 0 : 2 * word); /* p_vaddr, p_paddr */

	u64 size = cursor_sized(&header, word);

	return build_id_from_notes(read_part(elf, offset, notes, (size_t)MIN(size, sizeof(notes))));
}

static struct build_id id_in_table(const struct elf_reader *elf, struct header_table table)
{
	struct build_id id = {0};
	u8 entry[sizeof(Elf64_Shdr)];

	for (u64 i = 0; !id.size && table.entry_size && i < table.count; i++) {
		struct cursor header =
			read_part(elf, table.offset + i * table.entry_size, entry, sizeof(entry));

		if (!cursor_left(&header))
			break;
		id = id_in_part(elf, header, table.of_sections);
	}
	return id;
}

struct build_id build_id_of_file(int fd, u64 start)
{
	u8 bytes[sizeof(Elf64_Ehdr)] = {0};
	struct elf_reader elf = {fd, start};
	struct cursor header = read_part(&elf, 0, bytes, sizeof(bytes));
	struct header_table segments = {0}, sections = {.of_sections = true};

	if (memcmp(bytes, ELFMAG, SELFMAG) != 0)
		return (struct build_id){0};
	header.big_endian = elf.big_endian = bytes[EI_DATA] == ELFDATA2MSB;
	elf.word_size = bytes[EI_CLASS] == ELFCLASS64 ? 8 : 4;
	cursor_skip(&header, offsetof(Elf32_Ehdr, e_entry) + elf.word_size);
	segments.offset = cursor_sized(&header, elf.word_size);
	sections.offset = cursor_sized(&header, elf.word_size);
	cursor_skip(&header, 6); /* e_flags, e_ehsize */
	segments.entry_size = cursor_u16(&header);
	segments.count = cursor_u16(&header);
	sections.entry_size = cursor_u16(&header);
	sections.count = cursor_u16(&header);

	/* In a debug file, the segments may no longer tell where the notes are. */
	struct build_id id = id_in_table(&elf, sections);

	return id.size ? id : id_in_table(&elf, segments);
}

bool build_id_equal(const struct build_id *a, const struct build_id *b)
{
	return memcmp(a->bytes, b->bytes, sizeof(a->bytes)) == 0;
}
