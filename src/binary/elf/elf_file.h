/* An open ELF file of any architecture. It holds no file descriptor. */
#pragma once

#include <gelf.h>

#include "arch/arch.h"
#include "base/vector.h"
#include "format/build_id.h"

struct segment {
	u64 offset, file_size;
	u64 address, memory_size;
	bool executable;
	u32 section; /* in a module, whose code sections stand for segments */
};

/* `elf` may be used by one thread at a time. The rest never changes. */
struct elf_file {
	Elf *elf;
	GElf_Ehdr header;
	bool big_endian;
	u8 word_size;
	const struct arch *arch; /* NULL if unknown */
	struct build_id build_id;
	struct bytes content; /* the whole file */
	bool is_mapped;	      /* by itself */
	void *inflated;	      /* the content, if it is its own */
	VECTOR(struct segment) segments;
	struct segment eh_frame_header, arm_exidx; /* empty if there is none */
	bool lacks_code; /* a debug file: its segments no longer tell where code lay in the file */
};

struct elf_section {
	Elf_Scn *handle; /* NULL: none */
	GElf_Shdr header;
};

/* Both give NULL with errno ENOEXEC or ENOMEM. The caller may close `fd`, but keeps `bytes`. */
struct elf_file *elf_file_open(int fd);
struct elf_file *elf_file_in_memory(void *bytes, size_t size);
void elf_file_close(struct elf_file *file);
/* For a part of the content that has been copied: it takes no memory until it is read again. */
void elf_file_release(const struct elf_file *file, struct bytes part);
/* For file_unmap(). False with the same errno. */
MUST_CHECK bool elf_map_whole(int fd, struct bytes *content);

struct elf_section elf_section_at(const struct elf_file *file, size_t index);
/* Moves `section`, which starts out zeroed, to the next one; false after the last. */
bool elf_next_section(const struct elf_file *file, struct elf_section *section);
struct elf_section elf_section_named(const struct elf_file *file, const char *name);
/* NULL if it has none. */
const char *elf_section_name(const struct elf_file *file, const struct elf_section *section);
struct elf_section elf_section_of_type(const struct elf_file *file, u32 type);
/* From a section of either kind; false past its end. */
bool elf_read_relocation(const struct elf_file *file, const struct elf_section *section, u64 index,
			 GElf_Rela *result);
/* False past the table's end. */
bool elf_read_symbol(const struct elf_file *file, struct cursor table, u64 index, GElf_Sym *result);
/* From a section of strings; NULL if it has none there. */
const char *elf_string(const struct elf_file *file, size_t section_index, u64 offset);
/* The section's bytes as they are in the file; none if it has none. */
struct cursor elf_section_content(const struct elf_file *file, const struct elf_section *section);

/* The one that loads `address` from the file, or NULL. */
const struct segment *elf_segment_at(const struct elf_file *file, u64 address);
/* The loaded bytes from `address` to the end of their segment; none if there are none. */
struct cursor elf_content_at_address(const struct elf_file *file, u64 address);

/* The address that the linker gave to the byte which is mapped from `offset`. */
static inline bool elf_address_of(const struct elf_file *file, u64 offset, u64 *address)
{
	bool found = false;

	VECTOR_EACH(&file->segments, segment) {
		u64 inside = offset - segment->offset;

		if (inside >= segment->memory_size)
			continue;
		*address = segment->address + inside;
		found = true;
		/* Past that lies .bss, unless a later segment has these bytes of the file. */
		if (inside < segment->file_size)
			break;
	}
	return found;
}
