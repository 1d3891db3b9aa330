/* Writes small ELF files for any machine, without libelf. */
#pragma once

#include <elf.h>

#include "support/fake.h"

/* .text and .opd have this size each, and follow each other. */
enum { TINY_SECTION_SIZE = 0x400, TINY_TEXT_OFFSET = 0x1000 };

struct tiny_symbol {
	const char *name;
	u64 value, size;
	u8 type;    /* STT_NOTYPE is 0 */
	u8 binding; /* STB_LOCAL is 0 */
};

struct tiny_elf {
	bool big_endian;
	unsigned word_size;	       /* 8 */
	u16 machine;		       /* EM_X86_64 */
	u16 type;		       /* ET_DYN */
	u64 text;		       /* its address */
	const char *build_id;	       /* hexadecimal */
	struct fake_list descriptors;  /* the words of .opd */
	const struct tiny_symbol *all; /* ends with a NULL name */
	bool stripped;		       /* the symbols go into .dynsym */
};

void tiny_elf_save(const char *path, struct tiny_elf elf);

#define TINY_ELF(path, ...) tiny_elf_save(path, (struct tiny_elf){__VA_ARGS__})
#define SYMBOLS(...) ((const struct tiny_symbol[]){__VA_ARGS__, {NULL}})
#define FUNCTION(name, value, size)                     \
	{                                               \
		name, value, size, STT_FUNC, STB_GLOBAL \
	}
