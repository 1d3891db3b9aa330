/* A function's machine code, from its verified ELF file or its jitdump, and what that refers to. */
#pragma once

#include "binary/binary.h"
#include "binary/disassembly.h"

/* Addresses are the linker's. In a module they count from its code, and a JIT's are as loaded. */
struct function_code {
	struct binary *binary;
	const struct arch *arch;
	struct image *image; /* NULL for generated code */
	struct code code;    /* may reach past the function */
	u64 start, end;
	u64 bias; /* an address plus this is an offset in the binary */
};

/* For the function that begins at `offset`. The error says what is missing, and what to do. */
MUST_CHECK struct error *function_code_find(struct binary *binary, u64 offset,
					    struct function_code *result);
/* Whether both are one function of one file, which several recordings may have used. */
bool function_code_is_same(const struct function_code *a, const struct function_code *b);

/* Where an instruction leads, or which variable it uses. */
struct reference {
	const struct name *name; /* NULL if unknown */
	u64 displacement;
	bool has_address; /* not so for what a module imports */
	u64 address;
};

/* Fills in a reference for each instruction of the function's listing. */
MUST_CHECK struct error *function_code_references(const struct function_code *code,
						  const struct listing *listing,
						  struct reference *references);
/* Of the instruction that covers `address`; the listing's count if none does. */
size_t listing_index_of(const struct listing *listing, u64 address);
