#include "binary/elf/elf_symbols.h"

#include "base/table.h"
#include "binary/elf/module_layout.h"

/* A .symtab or a .dynsym. */
struct symbol_section {
	const struct elf_file *file;
	struct cursor entries;
	struct bytes names; /* ends in a NUL */
	bool has_locals;
};

struct reading {
	const struct elf_file *file;
	struct symbols *symbols;
	struct elf_section descriptors; /* .opd */
	struct elf_section text;
	struct table resolvers; /* of indirect functions: address -> name */
};

static struct symbol_section open_symbol_section(const struct elf_file *file, u32 type)
{
	struct elf_section section = elf_section_of_type(file, type);
	struct elf_section strings = elf_section_at(file, section.header.sh_link);
	struct cursor names = elf_section_content(file, &strings);

	if (!section.handle || !cursor_left(&names) || names.end[-1])
		return (struct symbol_section){file, cursor_over((struct bytes){0}, false)};
	return (struct symbol_section){file,
				       elf_section_content(file, &section),
				       {names.at, cursor_left(&names)},
				       type == SHT_SYMTAB};
}

/* The name of entry `index`, or NULL past the end. */
static const char *read_entry(const struct symbol_section *section, u64 index, GElf_Sym *entry)
{
	if (!elf_read_symbol(section->file, section->entries, index, entry))
		return NULL;
	if (entry->st_name >= section->names.size)
		return "";
	return (const char *)section->names.data + entry->st_name;
}

u64 elf_symbol_value(const struct elf_file *file, const char *name)
{
	struct symbol_section section = open_symbol_section(file, SHT_SYMTAB);
	const char *found;
	GElf_Sym entry;

	for (size_t i = 0; (found = read_entry(&section, i, &entry)); i++)
		if (strcmp(found, name) == 0)
			return entry.st_value;
	return 0;
}

const char *elf_dynamic_symbol_name(const struct elf_file *file, u64 index)
{
	struct symbol_section section = open_symbol_section(file, SHT_DYNSYM);
	GElf_Sym entry;
	const char *name = read_entry(&section, index, &entry);

	return name && *name ? name : NULL;
}

static bool is_function(const GElf_Sym *entry)
{
	return GELF_ST_TYPE(entry->st_info) == STT_FUNC ||
	       GELF_ST_TYPE(entry->st_info) == STT_GNU_IFUNC;
}

u64 elf_unplaced_symbol(const struct elf_file *file, struct bytes name)
{
	struct symbol_section section = open_symbol_section(file, SHT_SYMTAB);
	u64 result = 0, address;
	const char *found;
	GElf_Sym entry;

	for (size_t i = 0; (found = read_entry(&section, i, &entry)); i++) {
		if (!bytes_equal(bytes_of(found), name) ||
		    !elf_symbol_address(file, &entry, &address) || address < UNPLACED_CODE_ADDRESS)
			continue;
		if (result)
			return 0;
		result = address & ~(u64)(file->arch && file->arch->has_mode_bit);
	}
	return result;
}

static bool names_something(const GElf_Sym *entry, const char *name)
{
	if (entry->st_shndx == SHN_UNDEF || entry->st_shndx == SHN_ABS)
		return false;
	/* Mapping symbols tell code from data, and .L labels are the assembler's own. */
	if (GELF_ST_TYPE(entry->st_info) == STT_NOTYPE)
		return *name && *name != '$' && strncmp(name, ".L", 2) != 0;
	return entry->st_name && (is_function(entry) || GELF_ST_TYPE(entry->st_info) == STT_OBJECT);
}

static u32 rank_of(const GElf_Sym *entry)
{
	return (entry->st_size ? RANK_SIZED : 0) |
	       (GELF_ST_TYPE(entry->st_info) != STT_NOTYPE ? RANK_TYPED : 0) |
	       (GELF_ST_BIND(entry->st_info) != STB_WEAK ? RANK_NOT_WEAK : 0) |
	       (GELF_ST_BIND(entry->st_info) == STB_GLOBAL ? RANK_GLOBAL : 0);
}

static u64 code_address(const struct reading *reading, u64 value)
{
	const struct elf_section *descriptors = &reading->descriptors;

	if (value - descriptors->header.sh_addr < descriptors->header.sh_size) {
		struct cursor content = elf_section_content(reading->file, descriptors);

		cursor_skip(&content, value - descriptors->header.sh_addr);
		return cursor_u64(&content);
	}
	return reading->file->arch && reading->file->arch->has_mode_bit ? value & ~BIT(0) : value;
}

/*
 * How far a symbol without a size may reach. If local symbols were stripped, the next symbol need
 * not be the next function, and only the label's own address is certain.
 */
static u64 reach_of_label(const struct reading *reading, const struct symbol_section *from,
			  const GElf_Sym *entry, u64 address)
{
	GElf_Shdr section = elf_section_at(from->file, entry->st_shndx).header;

	if (is_function(entry) && !(section.sh_flags & SHF_EXECINSTR))
		section = reading->text.header; /* the symbol itself is a descriptor's */

	const struct segment *of_module = from->file->header.e_type == ET_REL
						  ? module_code_in(from->file, entry->st_shndx)
						  : NULL;
	u64 inside = address - (of_module ? of_module->address : section.sh_addr);

	if (!(section.sh_flags & SHF_EXECINSTR) || inside >= section.sh_size)
		return is_function(entry);
	return from->has_locals ? section.sh_size - inside : 1;
}

static bool add_stub(struct symbols *symbols, u64 address, u64 size, const char *name, u32 rank)
{
	size_t before = symbols->count;

	if (!symbols_add(symbols, address, size, name, rank))
		return false;
	if (symbols->count > before)
		VECTOR_LAST(symbols).is_plt_stub = true;
	return true;
}

/* GNU ld labels PowerPC's stubs as in "00000017.plt_call.puts@@GLIBC_2.17". */
static const char *target_of_stub_label(const GElf_Sym *entry, const char *name)
{
	const char *mark =
		GELF_ST_TYPE(entry->st_info) == STT_NOTYPE ? strstr(name, ".plt_") : NULL;
	const char *dot = mark ? strchr(mark + 1, '.') : NULL;

	return dot ? dot + 1 : NULL;
}

/* An exported name is preferred to an internal alias such as "__GI_strlen". */
static bool note_resolver(struct reading *reading, const GElf_Sym *entry, const char *name)
{
	if (GELF_ST_BIND(entry->st_info) != STB_GLOBAL &&
	    table_get(&reading->resolvers, entry->st_value))
		return true;
	return table_set(&reading->resolvers, entry->st_value, (void *)name);
}

static bool add_entry(struct reading *reading, const struct symbol_section *from,
		      const GElf_Sym *entry, const char *name)
{
	u64 address = is_function(entry) ? code_address(reading, entry->st_value) : entry->st_value;
	u64 size = entry->st_size ? entry->st_size : reach_of_label(reading, from, entry, address);
	const char *target = target_of_stub_label(entry, name);

	if (target)
		return add_stub(reading->symbols, address, size, target, rank_of(entry));
	if (GELF_ST_TYPE(entry->st_info) == STT_GNU_IFUNC && !note_resolver(reading, entry, name))
		return false;
	return symbols_add(reading->symbols, address, size, name, rank_of(entry));
}

static bool add_symbol_section(struct reading *reading, const struct elf_file *file, u32 type)
{
	struct symbol_section section = open_symbol_section(file, type);
	const char *name;
	GElf_Sym entry;

	for (size_t i = 0; (name = read_entry(&section, i, &entry)); i++)
		if (names_something(&entry, name) &&
		    elf_symbol_address(file, &entry, &entry.st_value) &&
		    !add_entry(reading, &section, &entry, name))
			return false;
	return true;
}

struct stub {
	u64 address, size;
};

/* Fills `stubs`: table slot -> the stub that jumps through it. */
static bool find_stubs(const struct elf_file *file, const char *section_name, struct arena *arena,
		       struct table *stubs)
{
	struct elf_section section = elf_section_named(file, section_name);
	struct elf_section got = elf_section_named(file, ".got.plt");

	if (!got.handle)
		got = elf_section_named(file, ".got");

	struct plt_code plt = {elf_section_content(file, &section), section.header.sh_addr,
			       got.header.sh_addr};

	while (cursor_left(&plt.code)) {
		u64 slot;
		size_t size = file->arch->decode_plt_stub(plt, &slot);

		if (size) {
			struct stub *stub =
				arena_copy(arena, &(struct stub){plt.address, size}, sizeof(*stub));

			if (!stub || !table_set(stubs, slot, stub))
				return false;
		} else {
			size = file->arch->plt_alignment;
		}
		cursor_skip(&plt.code, size);
		plt.address += size;
	}
	return true;
}

static bool name_stubs(struct reading *reading, const struct elf_section *relocations,
		       const struct table *stubs)
{
	struct symbol_section imports = open_symbol_section(reading->file, SHT_DYNSYM);
	GElf_Rela relocation;
	GElf_Sym entry;

	for (u64 i = 0; elf_read_relocation(reading->file, relocations, i, &relocation); i++) {
		const struct stub *stub = table_get(stubs, relocation.r_offset);

		if (!stub)
			continue;

		u64 index = GELF_R_SYM(relocation.r_info);
		const char *name = index ? read_entry(&imports, index, &entry)
					 : table_get(&reading->resolvers, (u64)relocation.r_addend);

		if (name && *name &&
		    !add_stub(reading->symbols, stub->address, stub->size, name,
			      RANK_SIZED | RANK_TYPED))
			return false;
	}
	return true;
}

/* Stubs and relocations need not be in the same order: the slot that a stub reads ties them. */
static bool add_plt(struct reading *reading)
{
	static const char *const code[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};
	static const char *const fixes[] = {".rela.plt", ".rel.plt", ".rela.dyn", ".rel.dyn"};
	const struct elf_file *file = reading->file;
	struct arena arena = {0};
	struct table stubs = {0};
	bool ok = true;

	if (!file->arch || !file->arch->decode_plt_stub)
		return true;
	for (size_t i = 0; ok && i < COUNT_OF(code); i++)
		ok = find_stubs(file, code[i], &arena, &stubs);

	size_t all_named = reading->symbols->count + stubs.count;

	for (size_t i = 0; ok && i < COUNT_OF(fixes) && reading->symbols->count < all_named; i++) {
		struct elf_section relocations = elf_section_named(file, fixes[i]);

		ok = name_stubs(reading, &relocations, &stubs);
	}
	table_free(&stubs);
	arena_free(&arena);
	return ok;
}

static u64 count_exported(const struct elf_file *file, u32 type)
{
	GElf_Shdr header = elf_section_of_type(file, type).header;
	u64 all = header.sh_entsize ? header.sh_size / header.sh_entsize : 0;

	return all - MIN(all, header.sh_info);
}

static bool has_first_exported_function(const struct reading *reading)
{
	struct symbol_section exported = open_symbol_section(reading->file, SHT_DYNSYM);
	const char *name;
	GElf_Sym entry;

	for (size_t i = 0; (name = read_entry(&exported, i, &entry)); i++) {
		if (!is_function(&entry) || !names_something(&entry, name))
			continue;

		u64 address = code_address(reading, entry.st_value);

		VECTOR_EACH(reading->symbols, symbol)
			if (symbol->start == address)
				return true;
		break;
	}
	return false;
}

/* A .symtab repeats all of the .dynsym, unless it was thinned out or made to complement it. */
static bool repeats_exports(const struct reading *reading, const struct elf_file *full)
{
	return count_exported(full, SHT_SYMTAB) >= count_exported(reading->file, SHT_DYNSYM) &&
	       has_first_exported_function(reading);
}

bool elf_read_symbols(const struct elf_file *file, const struct elf_file *debug,
		      struct symbols *symbols)
{
	struct reading reading = {file, symbols, .text = elf_section_named(file, ".text")};
	bool is_linked = file->header.e_type != ET_REL;

	if (is_linked && file->arch && file->arch->has_function_descriptors)
		reading.descriptors = elf_section_named(file, ".opd");
	symbols->suffix_mark = '@';

	const struct elf_file *full = debug ? debug : file;
	bool ok = add_symbol_section(&reading, full, SHT_SYMTAB) &&
		  (repeats_exports(&reading, full) ||
		   add_symbol_section(&reading, file, SHT_DYNSYM)) &&
		  (!is_linked || add_plt(&reading)) && symbols_finish(symbols);

	table_free(&reading.resolvers);
	return ok;
}

/* $d begins data, $t Thumb, and $a or $x other code. A function's address has its mode bit. */
static enum byte_kind kind_marked_by(const GElf_Sym *entry, const char *name, u64 start)
{
	if (is_function(entry) && start - (entry->st_value & ~BIT(0)) < MAX(entry->st_size, 1))
		return entry->st_value & 1 ? BYTE_MODE_CODE : BYTE_CODE;
	if (GELF_ST_TYPE(entry->st_info) != STT_NOTYPE || *name != '$' || !name[1] ||
	    !strchr("adtx", name[1]))
		return BYTE_UNMARKED;
	return name[1] == 'd' ? BYTE_DATA : name[1] == 't' ? BYTE_MODE_CODE : BYTE_CODE;
}

void elf_map_code(const struct elf_file *file, struct code_map *map)
{
	struct symbol_section section = open_symbol_section(file, SHT_SYMTAB);
	u8 current = map->kinds[0];
	u64 nearest = 0;
	const char *name;
	GElf_Sym entry;

	if (!cursor_left(&section.entries))
		section = open_symbol_section(file, SHT_DYNSYM);
	memset(map->kinds, BYTE_UNMARKED, map->size);
	for (size_t i = 0; (name = read_entry(&section, i, &entry)); i++) {
		if (!elf_symbol_address(file, &entry, &entry.st_value))
			continue;

		enum byte_kind kind = kind_marked_by(&entry, name, map->start);
		u64 address = entry.st_value & ~(u64)is_function(&entry);

		if (kind == BYTE_UNMARKED || entry.st_shndx == SHN_UNDEF ||
		    !(elf_section_at(file, entry.st_shndx).header.sh_flags & SHF_EXECINSTR))
			continue;
		map->is_complete |= !is_function(&entry);
		if (address - map->start < map->size) {
			/* Empty data may share its address with the code after it. */
			u8 *mark = &map->kinds[address - map->start];

			*mark = MIN(*mark, (u8)kind);
		} else if (address < map->start && address >= nearest) {
			nearest = address;
			current = kind;
		}
	}
	for (size_t i = 0; i < map->size; i++) {
		if (map->kinds[i] != BYTE_UNMARKED)
			current = map->kinds[i];
		map->kinds[i] = current;
	}
}
