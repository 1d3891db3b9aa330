/*
 * A kernel module is not linked, so its code gets its addresses here: offsets from the start of the
 * loaded module, as far as its file tells them.
 */
#pragma once

#include "binary/elf/elf_file.h"

/* Code whose place is not sure is put from here on, which no offset in a module reaches. */
enum { UNPLACED_CODE_ADDRESS = 1 << 27 };

/* Adds a segment for each code section. False when memory runs out. */
MUST_CHECK bool module_lay_out(struct elf_file *file);
/* NULL unless that section of a module holds code. */
const struct segment *module_code_in(const struct elf_file *file, size_t section);
/* Of any file's symbol. False for one of a module that lies outside its code. */
bool elf_symbol_address(const struct elf_file *file, const GElf_Sym *symbol, u64 *address);
