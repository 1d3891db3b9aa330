#include "binary/code/disassembly.h"

#include "binary/code/llvm.h"
#include "binary/elf/elf_symbols.h"
#include "binary/files.h"

struct disassembler {
	struct llvm *llvm;
	bool intel_syntax;
};

/* The state of one pass over a range. */
struct sweep {
	const struct disassembler *disassembler;
	const struct arch *arch;
	const struct listing_rules *rules;
	struct code code; /* of the range alone */
	u32 elf_flags;
	struct code_map map;
	struct llvm_printer *printers[2]; /* by mode bit */
	u64 previous;			  /* the address of the item before */
	u64 conditional_end;		  /* of Thumb's last `it` block */
	struct text text;
};

struct error *disassembler_create(bool intel_syntax, struct disassembler **result)
{
	struct llvm *llvm;

	TRY(llvm_load(&llvm));
	*result = malloc(sizeof(**result));
	if (!*result) {
		llvm_free(llvm);
		return error_no_memory();
	}
	**result = (struct disassembler){llvm, intel_syntax};
	return NULL;
}

void disassembler_destroy(struct disassembler *disassembler)
{
	if (disassembler)
		llvm_free(disassembler->llvm);
	free(disassembler);
}

static struct error *open_printer(struct sweep *sweep, bool mode)
{
	const struct listing_rules *rules = sweep->rules;
	struct llvm_dialect dialect = {rules, rules->triple, sweep->elf_flags,
				       sweep->disassembler->intel_syntax};

	if (sweep->printers[mode])
		return NULL;
	if (mode)
		dialect.triple = rules->mode_triple;
	else if (sweep->code.big_endian && rules->big_endian_triple)
		dialect.triple = rules->big_endian_triple;
	return llvm_printer_open(sweep->disassembler->llvm, dialect, &sweep->printers[mode]);
}

static struct bytes code_from(const struct sweep *sweep, u64 address)
{
	size_t offset = (size_t)(address - sweep->code.address);

	return (struct bytes){sweep->code.bytes.data + offset, sweep->code.bytes.size - offset};
}

/* How many bytes from `address` on are of one kind, up to `most`. */
static size_t run_length(const struct sweep *sweep, u64 address, size_t most)
{
	const u8 *kinds = sweep->map.kinds + (address - sweep->code.address);
	size_t length = 1;

	most = MIN(most, code_from(sweep, address).size);
	while (length < most && kinds[length] == kinds[0])
		length++;
	return length;
}

static void print_data(struct sweep *sweep, struct listed_instruction *item)
{
	struct cursor data = cursor_over(code_from(sweep, item->address), sweep->code.big_endian);

	sweep->text.length = 0;
	if (item->size == 2 || item->size == 4) {
		text_put(&sweep->text, item->size == 2 ? ".short " : ".long ");
		text_address(&sweep->text, cursor_sized(&data, item->size));
		return;
	}
	for (u32 i = 0; i < item->size; i++) {
		text_put(&sweep->text, i ? ", " : ".byte ");
		text_address(&sweep->text, cursor_u8(&data));
	}
}

/* An aligned word, or what there is of one. */
static void list_data(struct sweep *sweep, struct listed_instruction *item)
{
	item->size = (u32)run_length(sweep, item->address, 4 - item->address % 4);
	item->class = CLASS_DATA;
	print_data(sweep, item);
}

static size_t print_spelling(struct sweep *sweep, struct bytes code)
{
	const struct spelling *spelling = &sweep->rules->spelling;
	struct cursor word = cursor_over(code, sweep->code.big_endian);

	if (!spelling->text || cursor_u32(&word) != spelling->word)
		return 0;
	text_put(&sweep->text, spelling->text);
	return sizeof(spelling->word);
}

/* LLVM prints some x86 prefixes as instructions of their own. Returns the size, or 0. */
static size_t print_instruction(struct sweep *sweep, bool mode, u64 address, size_t least,
				size_t most)
{
	size_t size = 0;

	while (size < least) {
		struct bytes rest = {code_from(sweep, address + size).data, most - size};
		size_t part = llvm_print(sweep->disassembler->llvm, sweep->printers[mode], rest,
					 address + size, &sweep->text);

		if (!part)
			return print_spelling(sweep, rest);
		size += part;
	}
	return size;
}

/* LLVM ends with a distance, as in "#-8" or ".+8", unless the target is in a register. */
static void print_target(struct text *text, u64 target)
{
	const char *line = text_string(text), *blank = strrchr(line, ' ');

	if (blank && *line != '.' && strchr("#.-0123456789", blank[1]) && !strchr(blank, '('))
		text->length = (size_t)(blank + 1 - line);
	else
		text_put(text, " # ");
	text_address(text, target);
}

static enum instruction_class class_of(const struct sweep *sweep, const struct instruction *decoded)
{
	if (decoded->flow == FLOW_CALL || decoded->links)
		return CLASS_CALL;
	if (decoded->flow == FLOW_RETURN || decoded->leaves)
		return CLASS_RETURN;
	if (decoded->flow != FLOW_JUMP && !decoded->direct)
		return CLASS_OTHER;
	return decoded->skipped || decoded->address < sweep->conditional_end ? CLASS_BRANCH
									     : CLASS_JUMP;
}

static void find_target(struct sweep *sweep, const struct instruction *decoded,
			struct listed_instruction *item)
{
	item->has_target = decoded->direct;
	item->target = decoded->target & ~(u64)sweep->arch->has_mode_bit;
	if (!decoded->direct && item->class != CLASS_OTHER && sweep->rules->target_of_pair &&
	    sweep->previous != item->address)
		item->has_target = sweep->rules->target_of_pair(
			code_at(sweep->arch, &sweep->code, sweep->previous), sweep->previous,
			&item->target);
	if (item->has_target)
		print_target(&sweep->text, item->target);
}

/* Without mapping symbols, data is known by the instructions before it that use it. */
static void note_data_used(struct sweep *sweep, const struct instruction *decoded)
{
	if (sweep->map.is_complete || !sweep->rules->data_used)
		return;

	u64 end = sweep->code.address + sweep->code.bytes.size;
	struct data_span data = sweep->rules->data_used(&sweep->code, decoded, end);

	if (data.start > decoded->address && data.start < end)
		memset(sweep->map.kinds + (data.start - sweep->code.address), BYTE_DATA,
		       (size_t)MIN(data.size, end - data.start));
}

static struct error *list_item(struct sweep *sweep, struct listed_instruction *item)
{
	enum { LONGEST_INSTRUCTION = 16 };
	u8 kind = sweep->map.kinds[item->address - sweep->code.address];
	size_t room = run_length(sweep, item->address, LONGEST_INSTRUCTION);
	bool mode = kind == BYTE_MODE_CODE;
	struct instruction decoded;

	if (kind == BYTE_DATA || (mode && !sweep->rules->mode_triple) ||
	    !instruction_decode(sweep->arch, &sweep->code, item->address | mode, &decoded) ||
	    decoded.size > room) {
		list_data(sweep, item);
		return NULL;
	}
	TRY(open_printer(sweep, mode));

	size_t printed = print_instruction(sweep, mode, item->address, decoded.size, room);

	item->size = (u32)MAX(printed, decoded.size);
	if (printed > decoded.size) /* an encoding that is newer than the decoder */
		return NULL;
	item->class = class_of(sweep, &decoded);
	if (!printed) {
		print_data(sweep, item);
		if (item->class == CLASS_OTHER)
			item->class = CLASS_DATA;
	}
	find_target(sweep, &decoded, item);
	note_data_used(sweep, &decoded);
	if (decoded.flow == FLOW_ON && decoded.skipped)
		sweep->conditional_end = decoded.address + decoded.skipped;
	return NULL;
}

static struct error *list_items(struct sweep *sweep, struct listing *listing)
{
	for (size_t offset = 0; offset < sweep->code.bytes.size;) {
		struct listed_instruction item = {sweep->code.address + offset};

		sweep->text.length = 0;
		TRY(list_item(sweep, &item));
		item.text = arena_string(&listing->arena, text_bytes(&sweep->text));
		TRY_ALLOC(!sweep->text.failed && item.text && VECTOR_PUSH(listing, item));
		sweep->previous = item.address;
		offset += item.size;
	}
	return NULL;
}

static bool map_code(struct sweep *sweep, struct code_range range)
{
	const struct instruction_set *set = range.arch->instructions;
	struct image *image = range.image;
	struct code_map *map = &sweep->map;

	*map = (struct code_map){range.start, sweep->code.bytes.size,
				 malloc(sweep->code.bytes.size)};
	if (!map->kinds)
		return false;

	/* The guess looks at 16 bytes before its address too. */
	bool mode = set->guess_mode &&
		    set->guess_mode(&sweep->code, range.start + MIN(16, map->size & ~(size_t)3));

	memset(map->kinds, mode ? BYTE_MODE_CODE : BYTE_CODE, map->size);
	if (!image)
		return true;
	sweep->elf_flags = image->file->header.e_flags;
	if (!sweep->rules->has_mapping_symbols && !range.arch->has_mode_bit)
		return true;
	pthread_mutex_lock(&image->lock);
	elf_map_code(image_symbol_file(image), map);
	pthread_mutex_unlock(&image->lock);
	return true;
}

struct error *disassemble(struct disassembler *disassembler, struct code_range range,
			  struct listing *listing)
{
	struct cursor bytes = code_at(range.arch, range.code, range.start);

	if (range.end <= range.start)
		return NULL;
	if (range.end - range.start > cursor_left(&bytes))
		return error_new(ERROR_DAMAGED,
				 "the file lacks the code from %#" PRIx64 " to %#" PRIx64,
				 range.start, range.end);

	struct sweep sweep = {
		disassembler,
		range.arch,
		range.arch->listing,
		{{bytes.at, (size_t)(range.end - range.start)},
		 range.start,
		 range.code->big_endian},
		.previous = range.start,
	};
	struct error *error =
		map_code(&sweep, range) ? list_items(&sweep, listing) : error_no_memory();

	for (size_t i = 0; i < COUNT_OF(sweep.printers); i++)
		llvm_printer_close(disassembler->llvm, sweep.printers[i]);
	free(sweep.map.kinds);
	text_free(&sweep.text);
	return error;
}

void listing_free(struct listing *listing)
{
	VECTOR_FREE(listing);
	arena_free(&listing->arena);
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
