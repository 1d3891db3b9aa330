#include "names/tiny_elf.h"

#include <string.h>

#include "support/scratch.h"

enum { TEXT = 1, OPD, NOTE, SYMTAB, STRINGS, SECTION_COUNT };

struct section {
	const char *name;
	u32 type, link;
	u64 flags, address, entry_size;
	struct blob content;
	u32 name_offset;
};

static u32 add_string(struct blob *strings, const char *string)
{
	u32 offset = (u32)strings->size;

	blob_string(strings, string);
	return offset;
}

static void add_symbol(const struct tiny_elf *elf, const struct tiny_symbol *symbol,
		       struct section *sections)
{
	struct blob *table = &sections[SYMTAB].content;

	blob_u32(table, add_string(&sections[STRINGS].content, symbol->name));
	if (elf->word_size == 4) {
		blob_u32(table, (u32)symbol->value);
		blob_u32(table, (u32)symbol->size);
	}
	blob_number(table, ELF32_ST_INFO(symbol->binding, symbol->type), 1);
	blob_zeros(table, 1);
	blob_u16(table, symbol->value < sections[OPD].address ? TEXT : OPD);
	if (elf->word_size == 8) {
		blob_u64(table, symbol->value);
		blob_u64(table, symbol->size);
	}
}

static void fill_sections(const struct tiny_elf *elf, struct section *sections)
{
	for (size_t i = 0; i < SECTION_COUNT; i++)
		sections[i].content.big_endian = elf->big_endian;
	for (size_t i = 0; i < SECTION_COUNT; i++)
		sections[i].name_offset = add_string(&sections[STRINGS].content, sections[i].name);
	blob_zeros(&sections[TEXT].content, TINY_SECTION_SIZE);
	for (size_t i = 0; i < elf->descriptors.count; i++)
		blob_u64(&sections[OPD].content, elf->descriptors.items[i]);
	blob_zeros(&sections[OPD].content, TINY_SECTION_SIZE - sections[OPD].content.size);
	if (elf->build_id) {
		struct blob *note = &sections[NOTE].content;

		blob_u32(note, sizeof("GNU"));
		blob_u32(note, (u32)strlen(elf->build_id) / 2);
		blob_u32(note, NT_GNU_BUILD_ID);
		blob_string(note, "GNU");
		blob_hex(note, elf->build_id, strlen(elf->build_id) / 2);
	}
	blob_zeros(&sections[SYMTAB].content, sections[SYMTAB].entry_size);
	for (const struct tiny_symbol *symbol = elf->all; symbol && symbol->name; symbol++)
		add_symbol(elf, symbol, sections);
}

static void add_words(struct blob *file, unsigned word_size, struct fake_list words)
{
	for (size_t i = 0; i < words.count; i++)
		blob_number(file, words.items[i], word_size);
}

static void add_headers(struct blob *file, const struct tiny_elf *elf, u64 sections_offset)
{
	bool wide = elf->word_size == 8;
	u16 header_size = wide ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr);

	blob_bytes(file, ELFMAG, SELFMAG);
	add_words(file, 1, LIST(wide ? ELFCLASS64 : ELFCLASS32, 1U + elf->big_endian, EV_CURRENT));
	blob_align(file, EI_NIDENT);
	add_words(file, 2, LIST(elf->type, elf->machine));
	blob_u32(file, EV_CURRENT);
	add_words(file, elf->word_size, LIST(elf->text, header_size, sections_offset));
	blob_u32(file, 0);
	add_words(file, 2,
		  LIST(header_size, wide ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr), 1,
		       wide ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr), SECTION_COUNT, STRINGS));

	blob_u32(file, PT_LOAD);
	if (wide)
		blob_u32(file, PF_R | PF_X);
	add_words(file, elf->word_size,
		  LIST(TINY_TEXT_OFFSET, elf->text, elf->text, 2 * TINY_SECTION_SIZE,
		       2 * TINY_SECTION_SIZE));
	if (!wide)
		blob_u32(file, PF_R | PF_X);
	blob_align(file, TINY_TEXT_OFFSET);
}

void tiny_elf_save(const char *path, struct tiny_elf elf)
{
	elf.word_size = elf.word_size ? elf.word_size : 8;
	elf.machine = elf.machine ? elf.machine : EM_X86_64;
	elf.type = elf.type ? elf.type : ET_DYN;

	struct section sections[SECTION_COUNT] = {
		{""},
		{".text", SHT_PROGBITS, 0, SHF_ALLOC | SHF_EXECINSTR, elf.text},
		{".opd", SHT_PROGBITS, 0, SHF_ALLOC, elf.text + TINY_SECTION_SIZE},
		{".note", SHT_NOTE},
		{".symbols", elf.stripped ? SHT_DYNSYM : SHT_SYMTAB, STRINGS,
		 .entry_size = elf.word_size == 8 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym)},
		{".strtab", SHT_STRTAB},
	};
	struct blob file = {.big_endian = elf.big_endian}, body = file, table = file;

	fill_sections(&elf, sections);
	for (const struct section *section = sections; section < sections + SECTION_COUNT;
	     section++) {
		add_words(&table, 4, LIST(section->name_offset, section->type));
		add_words(&table, elf.word_size,
			  LIST(section->flags, section->address, TINY_TEXT_OFFSET + body.size,
			       section->content.size));
		add_words(&table, 4, LIST(section->link, 0));
		add_words(&table, elf.word_size, LIST(1, section->entry_size));
		blob_append(&body, &section->content);
		blob_align(&body, 8);
	}
	add_headers(&file, &elf, TINY_TEXT_OFFSET + body.size);
	blob_append(&file, &body);
	blob_append(&file, &table);
	write_file(path, file.data, file.size);
}
