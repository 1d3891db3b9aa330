#include "binary/debug_sections.h"

#include <libdeflate.h>
#include <stdio.h>
#include <zstd.h>

enum packing { PACKED_NOT, PACKED_ZLIB = ELFCOMPRESS_ZLIB, PACKED_ZSTD, PACKED_OTHERWISE };

struct stored_section {
	struct bytes bytes;
	enum packing packing;
	u64 plain_size;
};

/* A compressed section that was asked for. */
struct debug_section {
	struct debug_section *next;
	const u8 *packed; /* tells it from the others */
	pthread_mutex_t lock;
	bool tried;
	struct bytes plain;
};

void debug_sections_free(struct debug_section *sections)
{
	while (sections) {
		struct debug_section *next = sections->next;

		pthread_mutex_destroy(&sections->lock);
		free((void *)sections->plain.data);
		free(sections);
		sections = next;
	}
}

static struct stored_section rest_of(struct cursor *content, enum packing packing, u64 plain_size)
{
	return (struct stored_section){cursor_bytes(content, cursor_left(content)), packing,
				       plain_size};
}

static struct stored_section after_compression_header(struct cursor content, size_t word_size)
{
	u32 type = cursor_u32(&content);

	cursor_skip(&content, word_size - sizeof(type));

	u64 size = cursor_sized(&content, word_size);

	cursor_skip(&content, word_size); /* alignment */
	return rest_of(&content,
		       type == PACKED_ZLIB || type == PACKED_ZSTD ? type : PACKED_OTHERWISE, size);
}

/* Before ELF had compression, GNU tools wrote .zdebug_*: "ZLIB" and a big-endian size. */
static struct stored_section find_gnu_section(const struct elf_file *file, const char *name)
{
	char gnu_name[64];

	(void)snprintf(gnu_name, sizeof(gnu_name), ".z%s", name + 1);

	struct elf_section section = elf_section_named(file, gnu_name);
	struct cursor content = elf_section_content(file, &section);

	if (!bytes_equal(cursor_bytes(&content, 4), bytes_of("ZLIB")))
		return (struct stored_section){0};
	content.big_endian = true;
	return rest_of(&content, PACKED_ZLIB, cursor_u64(&content));
}

static struct stored_section find_section(const struct elf_file *file, const char *name)
{
	struct elf_section section = elf_section_named(file, name);
	struct cursor content = elf_section_content(file, &section);

	if (!section.handle)
		return find_gnu_section(file, name);
	if (section.header.sh_flags & SHF_COMPRESSED)
		return after_compression_header(content, file->word_size);
	return rest_of(&content, PACKED_NOT, 0);
}

bool elf_has_debug_section(const struct elf_file *file, const char *name)
{
	return find_section(file, name).bytes.size;
}

static bool inflate_zlib(struct files *files, struct bytes packed, u8 *plain, size_t size)
{
	struct libdeflate_decompressor *state = libdeflate_alloc_decompressor();
	bool ok = files_note_memory(files, state) &&
		  libdeflate_zlib_decompress(state, packed.data, packed.size, plain, size, NULL) ==
			  LIBDEFLATE_SUCCESS;

	libdeflate_free_decompressor(state);
	return ok;
}

static struct bytes inflate_section(struct files *files, const struct stored_section *stored)
{
	struct bytes packed = stored->bytes;
	size_t size = (size_t)stored->plain_size;

	if (stored->packing == PACKED_OTHERWISE || !size ||
	    stored->plain_size > inflation_limit(packed.size))
		return (struct bytes){0};

	u8 *plain = malloc(size);

	if (files_note_memory(files, plain) &&
	    (stored->packing == PACKED_ZLIB
		     ? inflate_zlib(files, packed, plain, size)
		     : ZSTD_decompress(plain, size, packed.data, packed.size) == size))
		return (struct bytes){plain, size};
	free(plain);
	return (struct bytes){0};
}

static struct debug_section *find_or_add(struct image *image, const u8 *packed)
{
	struct debug_section *section = image->inflated;

	while (section && section->packed != packed)
		section = section->next;
	if (!section && (section = malloc(sizeof(*section)))) {
		*section = (struct debug_section){image->inflated, packed};
		pthread_mutex_init(&section->lock, NULL);
		image->inflated = section;
	}
	return section;
}

struct bytes image_debug_section(struct files *files, struct image *image, const char *name)
{
	struct stored_section stored = {0};

	pthread_mutex_lock(&image->lock);
	if (image->debug)
		stored = find_section(image->debug, name);
	if (!stored.bytes.size)
		stored = find_section(image->file, name);

	bool is_packed = stored.bytes.size && stored.packing != PACKED_NOT;
	struct debug_section *section = is_packed ? find_or_add(image, stored.bytes.data) : NULL;

	pthread_mutex_unlock(&image->lock);
	if (!is_packed)
		return stored.bytes;
	if (!files_note_memory(files, section))
		return (struct bytes){0};

	pthread_mutex_lock(&section->lock);
	if (!section->tried)
		section->plain = inflate_section(files, &stored);
	section->tried = true;
	pthread_mutex_unlock(&section->lock);
	return section->plain;
}
