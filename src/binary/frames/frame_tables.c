#include "binary/frames/frame_tables.h"

#include "binary/elf/debug_sections.h"

/* The header is found through the segments, so this works for a file without sections too. */
static void find_eh_frame(const struct elf_file *file, struct cfi *cfi)
{
	const struct segment *header = &file->eh_frame_header;
	struct elf_section section = elf_section_named(file, ".eh_frame");
	struct cursor content;

	if (header->file_size)
		cfi->address = cfi_read_header(cfi, elf_content_at_address(file, header->address),
					       header->address);
	if (section.handle)
		cfi->address = section.header.sh_addr;
	content = section.handle || !cfi->address ? elf_section_content(file, &section)
						  : elf_content_at_address(file, cfi->address);
	cfi->bytes = cursor_bytes(&content, cursor_left(&content));
}

static void prepare(struct files *files, struct image *image, enum frame_table table)
{
	struct cfi *cfi = &image->frames.tables[table];
	struct bytes debug_frame = {0};

	if (table == DEBUG_FRAME)
		debug_frame = image_debug_section(files, image, ".debug_frame");
	if (once_begin(&image->frames.prepared[table], &image->lock)) {
		*cfi = (struct cfi){debug_frame, .big_endian = image->file->big_endian,
				    .is_debug_frame = table == DEBUG_FRAME,
				    .word_size = image->file->word_size};
		if (table == EH_FRAME)
			find_eh_frame(image->file, cfi);
		cfi->bytes.size = MIN(cfi->bytes.size, INT32_MAX);
		files_note_memory(files, cfi_index(cfi));
		once_end(&image->frames.prepared[table], &image->lock);
	}
}

bool image_table_rule(struct files *files, struct image *image, enum frame_table table, u64 address,
		      struct cfi_entry *entry, struct unwind_rule *rule)
{
	const struct cfi *cfi = &image->frames.tables[table];

	if (!image->frames.prepared[table].done)
		prepare(files, image, table);
	return cfi_find(cfi, address, entry) &&
	       cfi_rule(cfi, entry, image->file->arch->unwinding, address, rule);
}

void frame_tables_free(struct frame_tables *tables)
{
	for (size_t i = 0; i < FRAME_TABLE_COUNT; i++)
		cfi_free(&tables->tables[i]);
}
