#include "binary/elf/module_layout.h"

/*
 * The loader sizes a section for stubs as it needs, and a kernel that cannot unload modules drops
 * their exit code. Either moves all that follows.
 */
static bool has_unknown_size(struct bytes name)
{
	static const char *const prefixes[] = {
		".exit", ".ftrace.tramp", ".got", ".plt", ".stubs", ".text.ftrace_trampoline",
	};

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (bytes_start_with(name, prefixes[i]))
			return true;
	return false;
}

/* Only the section headers count, since a debug file has no more and must get the same layout. */
bool module_lay_out(struct elf_file *file)
{
	u64 placed = 0, unplaced = UNPLACED_CODE_ADDRESS;
	bool is_sure = true;

	for (struct elf_section section = {0}; elf_next_section(file, &section);) {
		const GElf_Shdr *header = &section.header;

		if (!(header->sh_flags & SHF_EXECINSTR))
			continue;

		const char *found = elf_section_name(file, &section);
		struct bytes name = bytes_of(found ? found : "");

		is_sure &= !has_unknown_size(name);

		/* The kernel keeps the sections' order. All but ppc64 load init code elsewhere. */
		bool is_apart =
			bytes_start_with(name, ".init") && file->header.e_machine != EM_PPC64;
		u64 *next = is_sure && !is_apart ? &placed : &unplaced;
		struct segment code = {
			.offset = header->sh_offset,
			.file_size = header->sh_type == SHT_NOBITS ? 0 : header->sh_size,
			.address = round_up(*next, MAX(header->sh_addralign, 1)),
			.memory_size = header->sh_size,
			.executable = true,
			.section = (u32)elf_ndxscn(section.handle),
		};

		if (!VECTOR_PUSH(&file->segments, code))
			return false;
		*next = code.address + code.memory_size;
	}
	return true;
}

static int by_section(const void *key, const void *item)
{
	return COMPARE(*(const size_t *)key, ((const struct segment *)item)->section);
}

const struct segment *module_code_in(const struct elf_file *file, size_t section)
{
	if (!file->segments.count)
		return NULL;
	return bsearch(&section, file->segments.items, file->segments.count, sizeof(struct segment),
		       by_section);
}

bool elf_symbol_address(const struct elf_file *file, const GElf_Sym *symbol, u64 *address)
{
	*address = symbol->st_value;
	if (file->header.e_type != ET_REL)
		return true;

	const struct segment *code = module_code_in(file, symbol->st_shndx);

	if (code)
		*address += code->address;
	return code;
}
