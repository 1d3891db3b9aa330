#include "binary/elf/relocate.h"

#include "base/put.h"
#include "binary/elf/module_layout.h"

enum { DROPPED_ADDRESS = 1 }; /* 0 would end a list of ranges */

/* Debug data needs few kinds. On RISC-V, even a distance is left open, as a sum of two. */
static const struct kind {
	u16 machine, type;
	u8 width;
	int8_t sign; /* with which the value is added to what is there; 0: it replaces that */
} kinds[] = {
	{EM_386, R_386_32, 4},
	{EM_AARCH64, R_AARCH64_ABS32, 4},
	{EM_AARCH64, R_AARCH64_ABS64, 8},
	{EM_ARM, R_ARM_ABS32, 4},
	{EM_MIPS, R_MIPS_32, 4},
	{EM_PPC, R_PPC_ADDR32, 4},
	{EM_PPC64, R_PPC64_ADDR32, 4},
	{EM_PPC64, R_PPC64_ADDR64, 8},
	{EM_RISCV, R_RISCV_32, 4},
	{EM_RISCV, R_RISCV_64, 8},
	{EM_RISCV, R_RISCV_ADD16, 2, 1},
	{EM_RISCV, R_RISCV_ADD32, 4, 1},
	{EM_RISCV, R_RISCV_ADD64, 8, 1},
	{EM_RISCV, R_RISCV_SUB16, 2, -1},
	{EM_RISCV, R_RISCV_SUB32, 4, -1},
	{EM_RISCV, R_RISCV_SUB64, 8, -1},
	{EM_S390, R_390_32, 4},
	{EM_S390, R_390_64, 8},
	{EM_X86_64, R_X86_64_32, 4},
	{EM_X86_64, R_X86_64_64, 8},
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

static const struct kind *kind_of(const struct elf_file *file, u64 type)
{
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (kinds[i].machine == file->header.e_machine && kinds[i].type == type)
			return &kinds[i];
	return NULL;
}

bool elf_relocate(const struct elf_file *file, const struct elf_section *relocations, u8 *content,
		  size_t size)
{
	struct elf_section table = elf_section_at(file, relocations->header.sh_link);
	struct cursor symbols = elf_section_content(file, &table);
	bool has_addends = relocations->header.sh_type == SHT_RELA;
	GElf_Rela relocation;
	GElf_Sym symbol;

	for (u64 i = 0; elf_read_relocation(file, relocations, i, &relocation); i++) {
		const struct kind *kind = kind_of(file, GELF_R_TYPE(relocation.r_info));

		if (!relocation.r_info)
			continue;
		if (!kind || add_saturating(relocation.r_offset, kind->width) > size ||
		    !elf_read_symbol(file, symbols, GELF_R_SYM(relocation.r_info), &symbol))
			return false;

		u8 *place = content + relocation.r_offset;
		u64 stored = load_sized(place, kind->width, file->big_endian);
		u64 value = symbol.st_value + (has_addends ? (u64)relocation.r_addend : stored);
		const struct segment *code = module_code_in(file, symbol.st_shndx);

		if (code)
			value += RELOCATED_CODE_ADDRESS + code->address;
		else if (elf_section_at(file, symbol.st_shndx).header.sh_flags & SHF_ALLOC)
			value = DROPPED_ADDRESS;
		if (kind->sign)
			value = kind->sign > 0 ? stored + value : stored - value;
		store_sized(place, value, kind->width, file->big_endian);
	}
	return true;
}
