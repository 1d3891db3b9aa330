#include "binary/code/references.h"

#include "binary/code/got.h"
#include "binary/demangle.h"
#include "binary/elf/module_layout.h"
#include "binary/elf/relocate.h"
#include "binary/jit/jit_code.h"
#include "binary/search/search.h"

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
	struct elf_section symbols;
};

static void follow_relocation(const struct module *module, const GElf_Rela *relocation,
			      const struct listed_instruction *instruction,
			      struct reference *reference)
{
	struct binary_store *store = store_of(module->code);
	const struct elf_file *file = module->file;
	GElf_Sym symbol;
	u64 start;

	if (!elf_read_symbol(file, elf_section_content(file, &module->symbols),
			     GELF_R_SYM(relocation->r_info), &symbol))
		return;

	bool is_direct = instruction->has_target;
	u64 distance = is_direct ? distance_from_symbol(file, relocation, instruction) : 0;
	const char *name = elf_string(file, module->symbols.header.sh_link, symbol.st_name);
	struct elf_section section = elf_section_at(file, symbol.st_shndx);

	*reference = (struct reference){.displacement = distance};
	if (is_direct && elf_symbol_address(file, &symbol, &start)) {
		start &= ~(u64)file->arch->has_mode_bit;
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
	const struct segment *segment = elf_segment_at(file, code->start);
	struct elf_section text = elf_section_at(file, segment->section);
	struct elf_section relocations = elf_relocations_for(file, &text);
	struct module module = {code, file, elf_section_at(file, relocations.header.sh_link)};
	GElf_Rela relocation;

	for (u64 i = 0; elf_read_relocation(file, &relocations, i, &relocation); i++) {
		relocation.r_offset += segment->address;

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

/* MIPS calls another file's function by "lw $25, -0x7f58($gp)", and then "jalr $25". */
static u64 slot_read_by(const struct listed_instruction *instruction,
			const struct reference *reference, u64 mips_pointer)
{
	const char *text = instruction->text;
	const char *operand = strrchr(text, ' ');

	if (mips_pointer && operand && text[0] == 'l' && bytes_end_with(bytes_of(text), "($gp)"))
		return mips_pointer + (u64)strtoll(operand, NULL, 0);
	return instruction->has_target || reference->name ? 0 : reference->address;
}

static void name_slot(const struct function_code *code, const struct got_slot *slot,
		      struct reference *reference)
{
	const struct symbols *symbols = &code->image->symbols;
	u64 target = slot->target & ~(u64)code->arch->has_mode_bit;
	const struct symbol *own = target ? symbols_find(symbols, target) : NULL;
	struct text text = {0};

	if (slot->symbol)
		text_demangled(&text, bytes_of(slot->symbol));
	else if (own && own->start == target && !own->skipped)
		text_demangled(&text, symbol_name(symbols, own));
	else
		return;
	text_put(&text, "@got");
	*reference = (struct reference){names_intern(store_of(code)->names, text_bytes(&text))};
	store_note_memory(store_of(code), reference->name && !text.failed);
	text_free(&text);
}

static void name_slots(const struct function_code *code, const struct listing *listing,
		       struct reference *references)
{
	VECTOR(struct got_slot) slots = {0};
	u64 mips_pointer = got_mips_pointer(code->image->file);

	for (size_t i = 0; i < listing->count; i++) {
		struct got_slot slot = {
			slot_read_by(&listing->items[i], &references[i], mips_pointer), i};

		if (slot.address)
			store_note_memory(store_of(code), VECTOR_PUSH(&slots, slot));
	}
	got_look_up(code->image->file, slots.items, slots.count);
	VECTOR_EACH(&slots, slot)
		name_slot(code, slot, &references[slot->user]);
	VECTOR_FREE(&slots);
}

struct error *function_code_references(const struct function_code *code,
				       const struct listing *listing, struct reference *references)
{
	struct image *image = code->image;
	bool is_module = image && image->file->header.e_type == ET_REL;

	for (size_t i = 0; i < listing->count; i++)
		references[i] = reference_of(&listing->items[i]);
	if (is_module) {
		pthread_mutex_lock(&image->lock);
		follow_relocations(code, listing, references);
		pthread_mutex_unlock(&image->lock);
	}
	for (struct reference *each = references; each < references + listing->count; each++) {
		if (!each->has_address || each->address - code->start < code->end - code->start)
			continue;
		name_address(code, each);
		if (is_module && MAX(code->start, each->address) >= UNPLACED_CODE_ADDRESS)
			each->has_address = false;
	}
	if (image && !is_module) {
		pthread_mutex_lock(&image->lock);
		name_slots(code, listing, references);
		pthread_mutex_unlock(&image->lock);
	}
	return binary_store_check(store_of(code));
}
