#include "binary/function_code.h"

#include "binary/jit_code.h"
#include "binary/relocate.h"
#include "binary/search.h"

static struct error *explain_missing_code(struct binary *binary)
{
	const char *path = binary->path->raw;

	switch (binary->state->identity.kind) {
	case BINARY_KERNEL:
		return error_new(
			ERROR_FAILED,
			"the kernel's code is missing; give its vmlinux with --vmlinux, or "
			"install its debug package");
	case BINARY_MODULE:
		return error_new(ERROR_FAILED,
				 "the code of %s is missing; give its .ko file with --symbols or "
				 "--symfs",
				 path);
	case BINARY_JIT:
		return error_new(ERROR_FAILED,
				 "%s has names but no code; let the runtime write a jitdump", path);
	case BINARY_KSYMBOL:
		return error_new(ERROR_FAILED, "the kernel generated %s, and no file has its code",
				 path);
	default:
		return error_new(
			ERROR_FAILED,
			"the code of %s is missing; give the file with --symbols or --symfs", path);
	}
}

static struct error *find_generated(const struct jit_function *function, struct function_code *code)
{
	const struct jit_code *dump = code->binary->state->jit_code;

	if (!function->code.size)
		return explain_missing_code(code->binary);
	code->arch = dump->arch ? dump->arch : code->binary->state->binaries->recording->arch;
	code->code = (struct code){function->code, function->address, dump->big_endian};
	code->start = function->address;
	code->end = add_saturating(function->address, function->code.size);
	code->bias = function->offset - function->address;
	return NULL;
}

/* A symbol that others interrupt is in the table as several pieces, with no gaps between them. */
static u64 end_of_symbol(const struct symbols *symbols, const struct symbol *first)
{
	u64 end = first->start + first->size, reached = end;

	for (const struct symbol *piece = first + 1;
	     piece < symbols->items + symbols->count && piece->start == reached; piece++) {
		reached += piece->size;
		if (piece->start - piece->skipped == first->start - first->skipped)
			end = reached;
	}
	return end;
}

/* The section or segment that holds `address`, or as much of that as follows the address. */
static struct code code_around(struct image *image, u64 address)
{
	const struct elf_file *file = image->file;
	struct cursor content = elf_content_at_address(file, address);

	if (file->header.e_type == ET_REL) {
		pthread_mutex_lock(&image->lock);

		struct elf_section section = elf_section_at(file, elf_module_code_section(file));

		pthread_mutex_unlock(&image->lock);
		content = elf_section_content(file, &section);
		cursor_skip(&content, address);
	}
	return (struct code){{content.at, cursor_left(&content)}, address, file->big_endian};
}

static struct error *find_in_file(u64 offset, struct function_code *code)
{
	struct source source;
	struct image *image = search_debug_image(code->binary, &source);

	if (!image)
		return explain_missing_code(code->binary);

	const struct symbol *symbol = source_address_of(&source, offset, &code->start)
					      ? symbols_find(&image->symbols, code->start)
					      : NULL;

	if (!symbol)
		return error_new(ERROR_FAILED, "%s has no function there%s", image->path,
				 image->file->header.e_type == ET_REL
					 ? "; only a module's first code section can be placed"
					 : "");
	code->image = image;
	code->arch = image->file->arch;
	code->code = code_around(image, code->start);
	code->end = code->start + MIN(end_of_symbol(&image->symbols, symbol) - code->start,
				      code->code.bytes.size);
	code->bias = offset - code->start;
	if (!code->code.bytes.size)
		return error_new(ERROR_FAILED,
				 "%s has debug data but no code; give the file that it was taken "
				 "from with --symbols",
				 image->path);
	return NULL;
}

struct error *function_code_find(struct binary *binary, u64 offset, struct function_code *result)
{
	binary_load(binary);

	const struct jit_function *generated = jit_function_at(binary, offset);

	*result = (struct function_code){binary};
	TRY(generated ? find_generated(generated, result) : find_in_file(offset, result));
	if (!result->arch)
		return error_new(ERROR_FAILED, "%s is of an unknown architecture",
				 binary->path->raw);
	return NULL;
}

bool function_code_is_same(const struct function_code *a, const struct function_code *b)
{
	if (a->start != b->start || a->end != b->end || a->arch != b->arch)
		return false;
	if (!a->image || !b->image)
		return a->image == b->image && bytes_equal(a->code.bytes, b->code.bytes);

	const struct build_id *id = &a->image->file->build_id;

	return a->image == b->image || (id->size && build_id_equal(id, &b->image->file->build_id));
}

/* What instructions refer to. */

static struct binary_store *store_of(const struct function_code *code)
{
	return code->binary->state->binaries->store;
}

static void name_address(const struct function_code *code, struct reference *reference)
{
	const struct symbols *symbols = code->image ? &code->image->symbols : NULL;
	const struct symbol *symbol = symbols ? symbols_find(symbols, reference->address) : NULL;

	if (symbol) {
		reference->name = symbol_readable_name(store_of(code)->names, symbols, symbol);
		reference->displacement = reference->address - symbol->start + symbol->skipped;
		store_note_memory(store_of(code), reference->name);
	} else if (!symbols) {
		const struct jit_stay *stay = symbols_find_item(
			&code->binary->state->jit_code->sole_stays, reference->address);
		const struct function *function =
			stay ? binary_function_at(code->binary,
						  reference->address - stay->address +
							  stay->function->offset,
						  &reference->displacement)
			     : NULL;

		reference->name = function && function_is_named(function) ? function->name : NULL;
	}
}

/* How far beyond its symbol a relocated call or jump leads. The open field holds a part of that. */
static u64 distance_from_symbol(const struct elf_file *file, const GElf_Rela *relocation,
				const struct listed_instruction *instruction)
{
	u64 addend = (u64)relocation->r_addend;

	/* Its assembler fills in a guess, which the linker overwrites. */
	if (file->header.e_machine == EM_RISCV || !instruction->has_target)
		return addend;
	if (GELF_R_TYPE(relocation->r_info) == R_MIPS_26 && file->header.e_machine == EM_MIPS)
		return addend + instruction->target;
	return addend + instruction->target - relocation->r_offset;
}

struct module {
	const struct function_code *code;
	const struct elf_file *file;
	struct elf_section text, symbols;
};

static void follow_relocation(const struct module *module, const GElf_Rela *relocation,
			      const struct listed_instruction *instruction,
			      struct reference *reference)
{
	struct binary_store *store = store_of(module->code);
	const struct elf_file *file = module->file;
	GElf_Sym symbol;

	if (!gelf_getsym(elf_getdata(module->symbols.handle, NULL),
			 (int)GELF_R_SYM(relocation->r_info), &symbol))
		return;

	bool is_direct = instruction->has_target;
	u64 distance = is_direct ? distance_from_symbol(file, relocation, instruction) : 0;
	const char *name = elf_strptr(file->elf, module->symbols.header.sh_link, symbol.st_name);
	struct elf_section section = elf_section_at(file, symbol.st_shndx);

	*reference = (struct reference){.displacement = distance};
	if (is_direct && symbol.st_shndx == elf_ndxscn(module->text.handle)) {
		u64 start = symbol.st_value & ~(u64)file->arch->has_mode_bit;

		*reference = (struct reference){.has_address = true, .address = start + distance};
		return;
	}
	if (GELF_ST_TYPE(symbol.st_info) == STT_SECTION)
		name = elf_section_name(file, &section);
	if (name && *name && strncmp(name, ".L", 2) != 0) {
		reference->name = names_intern(store->names, bytes_of(name));
		store_note_memory(store, reference->name);
	}
}

/* A module is not linked: where its calls go is told by its relocations. */
static void follow_relocations(const struct function_code *code, const struct listing *listing,
			       struct reference *references)
{
	const struct elf_file *file = code->image->file;
	struct module module = {code, file, elf_section_at(file, elf_module_code_section(file))};
	struct elf_section relocations = elf_relocations_for(file, &module.text);
	GElf_Rela relocation;

	module.symbols = elf_section_at(file, relocations.header.sh_link);
	for (int i = 0; i < INT32_MAX && elf_read_relocation(&relocations, i, &relocation); i++) {
		size_t at = listing_index_of(listing, relocation.r_offset);

		if (at == listing->count || !GELF_R_SYM(relocation.r_info))
			continue;

		u64 type = GELF_R_TYPE(relocation.r_info);

		/* This one is for a pair of instructions, of which the second jumps. */
		if (file->header.e_machine == EM_RISCV && at + 1 < listing->count &&
		    (type == R_RISCV_CALL || type == R_RISCV_CALL_PLT))
			at++;
		follow_relocation(&module, &relocation, &listing->items[at], &references[at]);
	}
}

/* x86-64 reaches its variables as in "-0x10(%rip)", or for Intel "[rip - 0x10]". */
static struct reference reference_of(const struct listed_instruction *instruction)
{
	const char *text = instruction->text, *att = strstr(text, "(%rip)");
	const char *intel = strstr(text, "[rip ");
	u64 distance;

	if (att) {
		while (att > text && !strchr(" *:", att[-1]))
			att--;
		distance = (u64)strtoll(att, NULL, 0);
	} else if (intel && intel[5]) {
		distance = strtoull(intel + 6, NULL, 0);
		distance = intel[5] == '-' ? -distance : distance;
	} else {
		return (struct reference){.has_address = instruction->has_target,
					  .address = instruction->target};
	}
	return (struct reference){.has_address = true,
				  .address = instruction->address + instruction->size + distance};
}

struct error *function_code_references(const struct function_code *code,
				       const struct listing *listing, struct reference *references)
{
	for (size_t i = 0; i < listing->count; i++)
		references[i] = reference_of(&listing->items[i]);
	if (code->image && code->image->file->header.e_type == ET_REL) {
		pthread_mutex_lock(&code->image->lock);
		follow_relocations(code, listing, references);
		pthread_mutex_unlock(&code->image->lock);
	}
	for (struct reference *each = references; each < references + listing->count; each++)
		if (each->has_address && each->address - code->start > code->end - code->start - 1)
			name_address(code, each);
	return binary_store_check(store_of(code));
}

size_t listing_index_of(const struct listing *listing, u64 address)
{
	if (!listing->count)
		return 0;

	const struct listed_instruction *found = listing->items;

	for (size_t count = listing->count; count > 1; count -= count / 2)
		found += found[count / 2].address <= address ? count / 2 : 0;
	return address - found->address < found->size ? (size_t)(found - listing->items)
						      : listing->count;
}
