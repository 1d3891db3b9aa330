/* Ranges and sections of the file, plain or compressed. */
#include "format/trace_dat/private.h"

enum { SECTION_IS_COMPRESSED = 1 };

static struct error *check_range(const struct dat_reader *reader, u64 offset, u64 size)
{
	if (add_saturating(offset, size) <= reader->base.input.size)
		return NULL;
	return error_new(ERROR_DAMAGED,
			 "cut short at offset %" PRIu64 ", before the end of a part of the "
			 "description that begins at offset %" PRIu64,
			 reader->base.input.size, offset);
}

struct error *dat_read(struct dat_reader *reader, u64 offset, void *buffer, size_t size)
{
	TRY(check_range(reader, offset, size));
	return input_read_at(&reader->base.input, buffer, size, offset);
}

static struct error *allocate(struct dat_reader *reader, u64 size, u8 **result)
{
	if (size > DESCRIPTION_LIMIT - reader->loaded_size)
		return error_new(ERROR_DAMAGED, "a section cannot have %" PRIu64 " bytes", size);
	TRY_ALLOC(VECTOR_RESERVE(&reader->loaded, 1) && (*result = malloc((size_t)size + 1)));
	reader->loaded.items[reader->loaded.count++] = *result;
	reader->loaded_size += size;
	return NULL;
}

struct error *dat_load(struct dat_reader *reader, u64 offset, u64 size, struct cursor *result)
{
	u8 *data = NULL;

	TRY(check_range(reader, offset, size));
	TRY(allocate(reader, size, &data));
	TRY(dat_read(reader, offset, data, (size_t)size));
	*result = cursor_over((struct bytes){data, (size_t)size}, reader->header.big_endian);
	return NULL;
}

static struct error *decompress(struct decompressor *decompressor, struct bytes input, u8 *output,
				size_t size)
{
	size_t filled = 0, produced;

	do {
		TRY(decompressor_run(decompressor, &input, output + filled, size - filled,
				     &produced));
		filled += produced;
	} while (produced && filled < size);
	if (filled < size || input.size || !decompressor_at_end(decompressor))
		return error_new(ERROR_DAMAGED, "compressed data does not have its stated size");
	return NULL;
}

struct error *dat_decompress(struct dat_reader *reader, struct bytes input, u8 *output, size_t size)
{
	if (!reader->compression)
		return error_new(ERROR_DAMAGED, "compressed data in a file that names no method");
	TRY(reader_count_expansion(&reader->base, reader->compression, input.size, size));
	if (!reader->decompressor)
		TRY(decompressor_create(reader->compression, &reader->decompressor));

	struct error *error = decompress(reader->decompressor, input, output, size);

	if (error) {
		decompressor_destroy(reader->decompressor);
		reader->decompressor = NULL;
	}
	return error;
}

struct error *dat_read_section(struct dat_reader *reader, u64 offset, struct section *section)
{
	u8 bytes[SECTION_HEADER_SIZE];

	TRY(dat_read(reader, offset, bytes, sizeof(bytes)));

	struct cursor header =
		cursor_over((struct bytes){bytes, sizeof(bytes)}, reader->header.big_endian);

	section->id = cursor_u16(&header);
	section->compressed = cursor_u16(&header) & SECTION_IS_COMPRESSED;
	cursor_skip(&header, sizeof(u32)); /* its description */
	section->start = offset + sizeof(bytes);
	section->size = cursor_u64(&header);
	return NULL;
}

static struct error *unpack(struct dat_reader *reader, struct cursor *content)
{
	u32 packed_size = cursor_u32(content), size = cursor_u32(content);
	u8 *data = NULL;

	TRY(allocate(reader, size, &data));
	TRY(dat_decompress(reader, cursor_bytes(content, packed_size), data, size));
	*content = cursor_over((struct bytes){data, size}, content->big_endian);
	return NULL;
}

struct error *dat_load_section(struct dat_reader *reader, u64 offset, u16 id, struct cursor *result)
{
	struct section section;

	TRY(dat_read_section(reader, offset, &section));
	if (section.id != id)
		return error_new(ERROR_DAMAGED, "at offset %" PRIu64 ": section %u in place of %u",
				 offset, section.id, id);
	TRY(dat_load(reader, section.start, section.size, result));

	struct error *error = section.compressed ? unpack(reader, result) : NULL;

	return error ? error_prefix(error, "at offset %" PRIu64, offset) : NULL;
}

void dat_note_cut(struct dat_reader *reader, const char *where)
{
	reader_cut(&reader->base, "cut short at offset %" PRIu64 ", %s", reader->base.input.size,
		   where);
}
