#include "binary/relocate.h"

enum { DROPPED_ADDRESS = 1 }; /* 0 would end a list of ranges */

/* The relocations that store a plain sum. No other kind is needed, except on RISC-V. */
static const struct {
	u16 machine, of_32_bits, of_64_bits;
} absolute_types[] = {
	{EM_386, R_386_32},
	{EM_AARCH64, R_AARCH64_ABS32, R_AARCH64_ABS64},
	{EM_ARM, R_ARM_ABS32},
	{EM_MIPS, R_MIPS_32},
	{EM_PPC, R_PPC_ADDR32},
	{EM_PPC64, R_PPC64_ADDR32, R_PPC64_ADDR64},
	{EM_S390, R_390_32, R_390_64},
	{EM_X86_64, R_X86_64_32, R_X86_64_64},
};

struct elf_section elf_relocations_for(const struct elf_file *file,
				       const struct elf_section *target)
{
	struct elf_section section = {0};

	while (file->header.e_type == ET_REL && target->handle && elf_next_section(file, &section))
		if ((section.header.sh_type == SHT_RELA || section.header.sh_type == SHT_REL) &&
		    section.header.sh_info == elf_ndxscn(target->handle))
			return section;
	return (struct elf_section){0};
}

/* In bytes; 0 if the type is unknown. */
static size_t width_of(const struct elf_file *file, u64 type)
{
	for (size_t i = 0; type && i < COUNT_OF(absolute_types); i++) {
		if (absolute_types[i].machine != file->header.e_machine)
			continue;
		if (type == absolute_types[i].of_32_bits)
			return 4;
		if (type == absolute_types[i].of_64_bits)
			return 8;
	}
	return 0;
}

static void store_sized(u8 *at, size_t size, bool big_endian, u64 value)
{
	for (size_t i = 0; i < size; i++)
		at[big_endian ? size - 1 - i : i] = (u8)(value >> 8 * i);
}

bool elf_relocate(const struct elf_file *file, const struct elf_section *relocations, u8 *content,
		  size_t size)
{
	Elf_Data *symbols =
		elf_getdata(elf_section_at(file, relocations->header.sh_link).handle, NULL);
	size_t code = elf_module_code_section(file);
	GElf_Rela relocation;
	GElf_Sym symbol;

	for (int i = 0; i < INT32_MAX && elf_read_relocation(relocations, i, &relocation); i++) {
		size_t width = width_of(file, GELF_R_TYPE(relocation.r_info));

		if (!relocation.r_info)
			continue;
		if (!width || add_saturating(relocation.r_offset, width) > size ||
		    !gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol))
			return false;

		u8 *place = content + relocation.r_offset;
		u64 value =
			symbol.st_value + (relocations->header.sh_type == SHT_RELA
						   ? (u64)relocation.r_addend
						   : load_sized(place, width, file->big_endian));

		if (symbol.st_shndx == code)
			value += RELOCATED_CODE_ADDRESS;
		else if (elf_section_at(file, symbol.st_shndx).header.sh_flags & SHF_ALLOC)
			value = DROPPED_ADDRESS;
		store_sized(place, width, file->big_endian, value);
	}
	return true;
}
