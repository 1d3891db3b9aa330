/* The functions and variables of an ELF file, by the addresses that its linker gave them. */
#pragma once

#include "binary/elf_file.h"
#include "binary/symbols.h"

/*
 * Fills and finishes `symbols`, whose names stay in the files. `debug` may be NULL. Of a kernel
 * module, only the first code section is named, from address 0. False when memory runs out.
 */
MUST_CHECK bool elf_read_symbols(const struct elf_file *file, const struct elf_file *debug,
				 struct symbols *symbols);
/* The value of the first symbol with this name in .symtab, or 0. It is searched for linearly. */
u64 elf_symbol_value(const struct elf_file *file, const char *name);
