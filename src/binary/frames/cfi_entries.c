/* Finds and decodes the entries of call frame information. */
#include "binary/dwarf/forms.h"
#include "binary/frames/cfi.h"

enum { HEADER_VERSION = 1, PAIR_SIZE = 8, FORMAT_MASK = 0x0f, BASE_MASK = 0x70 };

static u64 read_encoded(struct cursor *cursor, u8 encoding, u8 word_size)
{
	switch (encoding & FORMAT_MASK) {
	case DW_EH_PE_absptr:
		return cursor_sized(cursor, word_size);
	case DW_EH_PE_uleb128:
		return cursor_varint(cursor);
	case DW_EH_PE_sleb128:
		return (u64)cursor_signed_varint(cursor);
	case DW_EH_PE_udata2:
		return cursor_u16(cursor);
	case DW_EH_PE_udata4:
		return cursor_u32(cursor);
	case DW_EH_PE_sdata2:
		return sign_extend(cursor_u16(cursor), 16);
	case DW_EH_PE_sdata4:
		return sign_extend(cursor_u32(cursor), 32);
	case DW_EH_PE_udata8:
	case DW_EH_PE_sdata8:
		return cursor_u64(cursor);
	default:
		cursor_fail(cursor);
		return 0;
	}
}

/* `here` is the address of the pointer itself. */
static u64 read_pointer(const struct cfi *cfi, struct cursor *cursor, u8 encoding, u64 here)
{
	u64 value = read_encoded(cursor, encoding, cfi->word_size);

	if ((encoding & BASE_MASK) == DW_EH_PE_pcrel)
		value += here;
	else if ((encoding & BASE_MASK) == DW_EH_PE_datarel)
		value += cfi->header_address;
	return cfi->word_size == 4 ? (u32)value : value;
}

u64 cfi_pointer(const struct cfi *cfi, struct cursor *cursor, u8 encoding)
{
	return read_pointer(cfi, cursor, encoding,
			    cfi->address + (u64)(cursor->at - cfi->bytes.data));
}

u64 cfi_read_header(struct cfi *cfi, struct cursor header, u64 header_address)
{
	u8 version = cursor_u8(&header), frame_encoding = cursor_u8(&header);
	u8 count_encoding = cursor_u8(&header), pair_encoding = cursor_u8(&header);

	cfi->header_address = header_address;

	u64 frame_address = read_pointer(cfi, &header, frame_encoding, header_address + 4);

	if (version != HEADER_VERSION || header.overrun)
		return 0;
	if (pair_encoding == (DW_EH_PE_datarel | DW_EH_PE_sdata4)) {
		u64 count = read_encoded(&header, count_encoding, cfi->word_size);

		cfi->pairs =
			cursor_bytes(&header, PAIR_SIZE * cursor_count(&header, count, PAIR_SIZE));
	}
	return frame_address;
}

/* A CIE or an FDE. */
struct piece {
	struct cursor body;
	bool is_common;
	u64 common_offset; /* of an FDE's CIE */
	size_t end;
};

static bool read_piece(const struct cfi *cfi, u64 offset, struct piece *piece)
{
	struct cursor cursor = cursor_over(cfi->bytes, cfi->big_endian);

	cursor_skip(&cursor, offset);

	u8 offset_size;

	piece->body = take_contribution(&cursor, &offset_size);
	piece->end = cfi->bytes.size - cursor_left(&cursor);

	bool is_long = offset_size == 8;
	u64 id_offset = piece->end - cursor_left(&piece->body);
	u64 id = cursor_sized(&piece->body, is_long && cfi->is_debug_frame ? 8 : 4);

	piece->is_common =
		cfi->is_debug_frame ? id == (is_long ? UINT64_MAX : UINT32_MAX) : id == 0;
	piece->common_offset = cfi->is_debug_frame ? id : id_offset - id;
	return !piece->body.overrun;
}

static void read_augmentation(const struct cfi *cfi, const char *letters, struct cursor data,
			      struct cfi_entry *entry)
{
	for (; *letters; letters++) {
		if (*letters == 'R')
			entry->pointer_encoding = cursor_u8(&data);
		else if (*letters == 'L')
			cursor_skip(&data, 1);
		else if (*letters == 'P')
			read_encoded(&data, cursor_u8(&data), cfi->word_size);
		entry->signal_frame |= *letters == 'S';
	}
}

/* Sets whether the FDEs have data of their own to skip. */
static bool read_common(const struct cfi *cfi, u64 offset, struct cfi_entry *entry, bool *augmented)
{
	struct piece piece;

	if (!read_piece(cfi, offset, &piece) || !piece.is_common)
		return false;

	struct cursor *body = &piece.body;
	u8 version = cursor_u8(body);
	const char *letters = cursor_string(body);

	if (version >= 4)
		cursor_skip(body, 2); /* the sizes of an address and of a segment */
	*entry = (struct cfi_entry){.pointer_encoding = DW_EH_PE_absptr};
	entry->code_factor = cursor_varint(body);
	entry->data_factor = cursor_signed_varint(body);
	entry->return_column = version == 1 ? cursor_u8(body) : cursor_varint(body);
	*augmented = *letters == 'z';

	struct bytes data = cursor_bytes(body, *augmented ? cursor_varint(body) : 0);

	read_augmentation(cfi, letters, cursor_over(data, cfi->big_endian), entry);
	entry->common_program = *body;
	return !body->overrun && (*augmented || !*letters || strcmp(letters, "S") == 0);
}

static bool read_entry(const struct cfi *cfi, struct piece *piece, struct cfi_entry *entry)
{
	struct cursor *body = &piece->body;
	bool augmented;

	if (piece->is_common || !read_common(cfi, piece->common_offset, entry, &augmented))
		return false;
	entry->start = cfi_pointer(cfi, body, entry->pointer_encoding);
	entry->size = read_encoded(body, entry->pointer_encoding, cfi->word_size);
	if (augmented)
		cursor_skip(body, cursor_varint(body));
	entry->program = *body;
	return !body->overrun;
}

static int by_address(const void *left, const void *right)
{
	const struct cfi_start *a = left, *b = right;

	return a->address != b->address ? COMPARE(a->address, b->address)
					: COMPARE(a->offset, b->offset);
}

bool cfi_index(struct cfi *cfi)
{
	struct cfi_entry entry;
	struct piece piece;

	if (cfi->pairs.size)
		return true;
	for (size_t offset = 0; read_piece(cfi, offset, &piece); offset = piece.end)
		/* The linker leaves the entries of functions that it dropped at address 0. */
		if (read_entry(cfi, &piece, &entry) && entry.start && entry.size &&
		    !VECTOR_PUSH(&cfi->starts, (struct cfi_start){entry.start, offset}))
			return false;
	VECTOR_SORT(&cfi->starts, by_address);
	return true;
}

void cfi_free(struct cfi *cfi)
{
	VECTOR_FREE(&cfi->starts);
}

static struct cfi_start start_at(const struct cfi *cfi, size_t index)
{
	if (!cfi->pairs.size)
		return cfi->starts.items[index];

	const u8 *pair = cfi->pairs.data + index * PAIR_SIZE;
	u64 entry = cfi->header_address + sign_extend(load_u32(pair + 4, cfi->big_endian), 32);

	return (struct cfi_start){
		cfi->header_address + sign_extend(load_u32(pair, cfi->big_endian), 32),
		(size_t)(entry - cfi->address),
	};
}

bool cfi_find(const struct cfi *cfi, u64 address, struct cfi_entry *entry)
{
	size_t count = cfi->pairs.size ? cfi->pairs.size / PAIR_SIZE : cfi->starts.count, last = 0;
	struct piece piece;

	if (!count)
		return false;
	for (; count > 1; count -= count / 2)
		last += start_at(cfi, last + count / 2).address <= address ? count / 2 : 0;
	return read_piece(cfi, start_at(cfi, last).offset, &piece) &&
	       read_entry(cfi, &piece, entry) && address - entry->start < entry->size;
}
