/* A function's machine code, from its verified ELF file or its jitdump. */
#pragma once

#include "binary/binary.h"
#include "binary/code/disassembly.h"

/* Addresses are the linker's. For a module's, see module_layout.h; a JIT's are as loaded. */
struct function_code {
	struct binary *binary;
	const struct arch *arch;
	struct image *image; /* NULL for generated code */
	struct code code;    /* may reach past the function */
	u64 start, end;
	u64 bias; /* an address plus this is the offset to ask for its source with */
};

/* For the function that begins at `offset`. The error says what is missing, and what to do. */
MUST_CHECK struct error *function_code_find(struct binary *binary, u64 offset,
					    struct function_code *result);
/* Whether both are one function of one file, which several recordings may have used. */
bool function_code_is_same(const struct function_code *a, const struct function_code *b);
