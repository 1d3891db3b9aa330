#include "binary/code/got.h"

#include "binary/elf/elf_symbols.h"

enum { MIPS_POINTER_BIAS = 0x7ff0, MIPS_POINTER_REACH = 0x10000 };

static int by_address(const void *left, const void *right)
{
	return COMPARE(((const struct got_slot *)left)->address,
		       ((const struct got_slot *)right)->address);
}

/* Several instructions may use one slot, which is then in the list as often. */
static void apply(const struct elf_file *file, const GElf_Rela *relocation, struct got_slot *slots,
		  size_t count)
{
	struct got_slot key = {relocation->r_offset};
	struct got_slot *slot = bsearch(&key, slots, count, sizeof(key), by_address);

	if (!slot)
		return;

	u64 type = GELF_R_TYPE(relocation->r_info);
	const char *symbol = elf_dynamic_symbol_name(file, GELF_R_SYM(relocation->r_info));
	bool is_address = type == R_X86_64_RELATIVE || type == R_X86_64_IRELATIVE;

	while (slot > slots && slot[-1].address == key.address)
		slot--;
	for (; slot < slots + count && slot->address == key.address; slot++) {
		slot->symbol = symbol;
		slot->target = is_address ? (u64)relocation->r_addend : 0;
	}
}

static void apply_relocations(const struct elf_file *file, struct got_slot *slots, size_t count)
{
	for (struct elf_section section = {0}; elf_next_section(file, &section);) {
		GElf_Rela relocation;

		if (section.header.sh_type != SHT_RELA || !(section.header.sh_flags & SHF_ALLOC))
			continue;
		for (u64 i = 0; elf_read_relocation(file, &section, i, &relocation); i++)
			apply(file, &relocation, slots, count);
	}
}

static u64 dynamic_value(const struct elf_file *file, u64 tag)
{
	struct elf_section section = elf_section_of_type(file, SHT_DYNAMIC);
	struct cursor entries = elf_section_content(file, &section);

	while (cursor_left(&entries)) {
		u64 found = cursor_sized(&entries, file->word_size);
		u64 value = cursor_sized(&entries, file->word_size);

		if (found == tag)
			return value;
	}
	return 0;
}

/* MIPS has no relocations here: after the local slots comes one for each of the last symbols. */
static void name_mips_slots(const struct elf_file *file, u64 table, struct got_slot *slots,
			    size_t count)
{
	u64 locals = dynamic_value(file, DT_MIPS_LOCAL_GOTNO);
	u64 first_symbol = dynamic_value(file, DT_MIPS_GOTSYM);

	for (struct got_slot *slot = slots; slot < slots + count; slot++) {
		u64 index = (slot->address - table) / file->word_size;

		if (locals && index >= locals) {
			slot->symbol = elf_dynamic_symbol_name(file, first_symbol + index - locals);
			slot->target = 0;
		} else if (slot->target % MIPS_POINTER_REACH == 0) {
			slot->target = 0; /* a page, to which the code adds the rest */
		}
	}
}

static bool holds(const struct elf_section *section, u64 address)
{
	return address - section->header.sh_addr < section->header.sh_size;
}

void got_look_up(const struct elf_file *file, struct got_slot *slots, size_t count)
{
	struct elf_section got = elf_section_named(file, ".got");
	struct elf_section lazy = elf_section_named(file, ".got.plt");
	u64 start = got.handle ? got.header.sh_addr : lazy.header.sh_addr;
	size_t inside = 0;

	for (size_t i = 0; i < count; i++) {
		struct got_slot slot = slots[i];
		struct cursor content = elf_content_at_address(file, slot.address);

		if (!holds(&got, slot.address) && !holds(&lazy, slot.address))
			continue;
		slot.target = cursor_sized(&content, file->word_size);
		slots[i] = slots[inside];
		slots[inside++] = slot;
	}
	if (!inside)
		return;
	qsort(slots, inside, sizeof(*slots), by_address);
	if (file->header.e_machine == EM_MIPS)
		name_mips_slots(file, start, slots, inside);
	else
		apply_relocations(file, slots, inside);
}

u64 got_mips_pointer(const struct elf_file *file)
{
	GElf_Shdr got = elf_section_named(file, ".got").header;

	/* The linker splits a table that one pointer cannot reach. */
	if (file->header.e_machine != EM_MIPS || !got.sh_size || got.sh_size > MIPS_POINTER_REACH)
		return 0;
	return got.sh_addr + MIPS_POINTER_BIAS;
}
