#include "binary/frames/exidx.h"

enum { SP = 13, LR = 14, PC = 15 };
enum { ENTRY_SIZE = 8, CANNOT_UNWIND = 1, FINISH = 0xb0, LARGEST_FRAME = 1 << 30 };

#define COMPACT_MODEL 0x80000000U

/* They are packed into words, from the top byte down. */
struct opcodes {
	struct cursor words;
	u32 word;
	unsigned bytes_in_word, more_words;
};

/* The opcodes undo a prologue by moving a "virtual stack pointer": a register plus an offset. */
struct frame {
	u8 base;
	s64 offset;
	u16 popped;
	s64 places[16];
};

static bool has_opcodes(const struct opcodes *opcodes)
{
	return opcodes->bytes_in_word || opcodes->more_words;
}

static u8 next_byte(struct opcodes *opcodes)
{
	if (!has_opcodes(opcodes)) {
		cursor_fail(&opcodes->words);
		return 0;
	}
	if (!opcodes->bytes_in_word) {
		opcodes->word = cursor_u32(&opcodes->words);
		opcodes->bytes_in_word = 4;
		opcodes->more_words--;
	}
	return (u8)(opcodes->word >> 8 * --opcodes->bytes_in_word);
}

static u32 next_varint(struct opcodes *opcodes)
{
	u32 value = 0;

	for (unsigned shift = 0; shift < 28; shift += 7) {
		u8 byte = next_byte(opcodes);

		value |= (u32)(byte & 0x7f) << shift;
		if (!(byte & 0x80))
			return value;
	}
	cursor_fail(&opcodes->words);
	return 0;
}

static bool move(struct frame *frame, int distance)
{
	frame->offset += distance;
	return frame->offset < LARGEST_FRAME;
}

/* An empty list refuses to unwind. */
static bool pop(struct frame *frame, unsigned registers)
{
	for (unsigned left = registers; left; left &= left - 1) {
		frame->places[__builtin_ctz(left)] = frame->offset;
		frame->offset += 4;
	}
	frame->popped |= (u16)registers;
	return registers;
}

static bool run_opcode(struct frame *frame, struct opcodes *opcodes, u8 opcode)
{
	u8 operand;

	switch (opcode) {
	case 0x00 ... 0x3f:
		return move(frame, 4 * opcode + 4);
	case 0x40 ... 0x7f:
		return move(frame, -4 * (opcode & 0x3f) - 4);
	case 0x80 ... 0x8f:
		return pop(frame, (opcode & 0xfU) << 12 | (unsigned)next_byte(opcodes) << 4);
	case 0x90 ... 0x9f:
		frame->base = opcode & 0xf;
		frame->offset = 0;
		/* A rule finds all registers from one address. */
		return !frame->popped && frame->base != SP && frame->base != PC;
	case 0xa0 ... 0xaf:
		return pop(frame, ((2U << (opcode & 7)) - 1) << 4 | (opcode & 8 ? 1U << LR : 0));
	case 0xb1:
		operand = next_byte(opcodes);
		return operand < 16 && pop(frame, operand);
	case 0xb2:
		return move(frame, 0x204 + 4 * (int)next_varint(opcodes));
	/* The rest pops registers of coprocessors. FSTMFDX has stored one word more. */
	case 0xb3:
		return move(frame, 8 * (next_byte(opcodes) & 0xf) + 12);
	case 0xb8 ... 0xbf:
		return move(frame, 8 * (opcode & 7) + 12);
	case 0xc0 ... 0xc5:
	case 0xd0 ... 0xd7:
		return move(frame, 8 * (opcode & 7) + 8);
	case 0xc6:
	case 0xc8:
	case 0xc9:
		return move(frame, 8 * (next_byte(opcodes) & 0xf) + 8);
	case 0xc7:
		return move(frame, 4 * __builtin_popcount(next_byte(opcodes) & 0xf));
	default:
		return false;
	}
}

static void make_rule(const struct frame *frame, struct unwind_rule *rule)
{
	*rule = (struct unwind_rule){
		.cfa = {frame->base, EQUALS_CFA, (s32)frame->offset},
		.return_slot = frame->popped & BIT(PC) ? PC : LR,
		/* Only the kernel saves the link register and the pc side by side. */
		.signal_frame = frame->popped & BIT(PC) && frame->popped & BIT(LR),
	};
	for (unsigned slot = 0; slot <= PC; slot++)
		if (frame->popped & BIT(slot))
			rule->saved[rule->count++] = (struct saved_register){
				(u8)slot, SAVED_AT_CFA, (s32)(frame->places[slot] - frame->offset)};
}

static bool run_opcodes(struct opcodes *opcodes, struct unwind_rule *rule)
{
	struct frame frame = {.base = SP};

	while (has_opcodes(opcodes)) {
		u8 opcode = next_byte(opcodes);

		if (opcode == FINISH)
			break;
		if (frame.popped & BIT(SP) || !run_opcode(&frame, opcodes, opcode))
			return false;
	}
	make_rule(&frame, rule);
	return !opcodes->words.overrun;
}

/* `words` begins with a compact model's number, or with the address of a personality routine. */
static bool read_description(struct cursor words, struct unwind_rule *rule)
{
	u32 word = cursor_u32(&words);
	struct opcodes opcodes = {words, word, 3};
	unsigned model = word >> 24 & 0x7f;

	if (!(word & COMPACT_MODEL)) {
		opcodes.word = cursor_u32(&opcodes.words);
		opcodes.more_words = opcodes.word >> 24;
	} else if (model == 1 || model == 2) {
		opcodes.more_words = next_byte(&opcodes);
	} else if (model) {
		return false;
	}
	return run_opcodes(&opcodes, rule);
}

/* The word at `offset` of the index holds a distance of 31 bits from itself. */
static u32 address_in_index(const struct elf_file *file, struct cursor index, size_t offset)
{
	cursor_skip(&index, offset);
	return (u32)(file->arm_exidx.address + offset + sign_extend(cursor_u32(&index), 31));
}

bool exidx_rule(const struct elf_file *file, u64 address, struct unwind_rule *rule)
{
	struct cursor index = elf_content_at_address(file, file->arm_exidx.address);
	size_t low = 0, high = MIN(file->arm_exidx.file_size, cursor_left(&index)) / ENTRY_SIZE;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if ((address_in_index(file, index, middle * ENTRY_SIZE) & ~1U) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return false;

	size_t offset = low * ENTRY_SIZE - 4;
	u32 elsewhere = address_in_index(file, index, offset);

	cursor_skip(&index, offset);

	struct cursor in_place = index;
	u32 word = cursor_u32(&index);

	if (word & COMPACT_MODEL)
		return read_description(in_place, rule);
	return word != CANNOT_UNWIND &&
	       read_description(elf_content_at_address(file, elsewhere), rule);
}
