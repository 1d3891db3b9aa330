#include "binary/elf/debug_sections.h"

#include <libdeflate.h>
#include <stdio.h>
#include <zstd.h>

#include "binary/elf/relocate.h"
#include "format/decompress.h"

enum packing { PACKED_NOT, PACKED_ZLIB = ELFCOMPRESS_ZLIB, PACKED_ZSTD, PACKED_OTHERWISE };

struct stored_section {
	struct bytes bytes;
	enum packing packing;
	u64 plain_size;
	const struct elf_file *file;
	struct elf_section relocations;
};

/* A section that was asked for, and cannot be used as it is stored. */
struct debug_section {
	struct debug_section *next;
	const u8 *packed; /* tells it from the others */
	pthread_mutex_t lock;
	struct once tried;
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
static struct stored_section after_gnu_header(struct cursor content)
{
	if (!bytes_equal(cursor_bytes(&content, 4), bytes_of("ZLIB")))
		return (struct stored_section){0};
	content.big_endian = true;
	return rest_of(&content, PACKED_ZLIB, cursor_u64(&content));
}

static struct stored_section find_section(const struct elf_file *file, const char *name)
{
	struct elf_section section = elf_section_named(file, name);
	bool has_gnu_name = !section.handle;
	struct stored_section stored;
	char gnu_name[64];

	if (has_gnu_name && snprintf(gnu_name, sizeof(gnu_name), ".z%s", name + 1) > 0)
		section = elf_section_named(file, gnu_name);

	struct cursor content = elf_section_content(file, &section);

	if (has_gnu_name)
		stored = after_gnu_header(content);
	else if (section.header.sh_flags & SHF_COMPRESSED)
		stored = after_compression_header(content, file->word_size);
	else
		stored = rest_of(&content, PACKED_NOT, cursor_left(&content));
	stored.file = file;
	stored.relocations = elf_relocations_for(file, &section);
	return stored;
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

static bool inflate_zstd(struct files *files, struct bytes packed, u8 *plain, size_t size)
{
	ZSTD_DCtx *state = ZSTD_createDCtx();
	bool ok = files_note_memory(files, state) &&
		  ZSTD_decompressDCtx(state, plain, size, packed.data, packed.size) == size;

	ZSTD_freeDCtx(state);
	return ok;
}

static bool unpack(struct files *files, const struct stored_section *stored, u8 *plain, size_t size)
{
	struct bytes packed = stored->bytes;

	if (stored->packing == PACKED_ZLIB)
		return inflate_zlib(files, packed, plain, size);
	if (stored->packing == PACKED_ZSTD)
		return inflate_zstd(files, packed, plain, size);
	return stored->packing == PACKED_NOT && memcpy(plain, packed.data, size);
}

static struct bytes make_plain(struct files *files, struct image *image,
			       const struct stored_section *stored)
{
	size_t size = (size_t)stored->plain_size;

	if (!size || stored->plain_size > inflation_limit(stored->bytes.size))
		return (struct bytes){0};

	u8 *plain = malloc(size);
	bool ok = files_note_memory(files, plain) && unpack(files, stored, plain, size);

	elf_file_release(stored->file, stored->bytes);
	if (ok && stored->relocations.handle) {
		pthread_mutex_lock(&image->lock);
		ok = elf_relocate(stored->file, &stored->relocations, plain, size);
		pthread_mutex_unlock(&image->lock);
	}
	if (ok)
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

	bool needs_copy =
		stored.bytes.size && (stored.packing != PACKED_NOT || stored.relocations.handle);
	struct debug_section *section = needs_copy ? find_or_add(image, stored.bytes.data) : NULL;

	pthread_mutex_unlock(&image->lock);
	if (!needs_copy)
		return stored.bytes;
	if (!files_note_memory(files, section))
		return (struct bytes){0};

	if (once_begin(&section->tried, &section->lock)) {
		section->plain = make_plain(files, image, &stored);
		once_end(&section->tried, &section->lock);
	}
	return section->plain;
}
