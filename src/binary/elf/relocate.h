/* A kernel module is not linked, so the addresses and offsets in its debug data are still open. */
#pragma once

#include "binary/elf/elf_file.h"

/* Where the module's code is put. All other addresses become those of dropped code. */
enum { RELOCATED_CODE_ADDRESS = 1 << 30 };

/* The section with the relocations for `target`; none in a linked file. */
struct elf_section elf_relocations_for(const struct elf_file *file,
				       const struct elf_section *target);
/* Fills in a copy of the target's plain content. False if a relocation is of an unknown kind. */
bool elf_relocate(const struct elf_file *file, const struct elf_section *relocations, u8 *content,
		  size_t size);
