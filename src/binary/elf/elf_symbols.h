/* The functions and variables of an ELF file, by the addresses that its linker gave them. */
#pragma once

#include "binary/elf/elf_file.h"
#include "binary/symbols.h"

/*
 * Fills and finishes `symbols`, whose names stay in the files. `debug` may be NULL. Of a kernel
 * module, only the code is named: see module_layout.h. False when memory runs out.
 */
MUST_CHECK bool elf_read_symbols(const struct elf_file *file, const struct elf_file *debug,
				 struct symbols *symbols);
/* The value of the first symbol with this name in .symtab, or 0. It is searched for linearly. */
u64 elf_symbol_value(const struct elf_file *file, const char *name);
/* The address of the only symbol with this name in a module's unplaced code, or 0. */
u64 elf_unplaced_symbol(const struct elf_file *file, struct bytes name);
/* The name of that entry of .dynsym; NULL if it has none. */
const char *elf_dynamic_symbol_name(const struct elf_file *file, u64 index);

enum byte_kind { BYTE_CODE, BYTE_MODE_CODE, BYTE_DATA, BYTE_UNMARKED };

/* What each byte of a function is. */
struct code_map {
	u64 start;
	size_t size;
	u8 *kinds;	  /* enum byte_kind */
	bool is_complete; /* mapping symbols have told data from code */
};

/* Corrects `map`, which starts out as all of one kind, by what the file's symbols say. */
void elf_map_code(const struct elf_file *file, struct code_map *map);
