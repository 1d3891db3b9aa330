/* What the instructions of a function refer to, by name. */
#pragma once

#include "binary/code/function_code.h"

/* Where an instruction leads, or which variable it uses. */
struct reference {
	const struct name *name; /* NULL if unknown */
	u64 displacement;
	bool has_address; /* not so for what is imported, or at an unknown distance in a module */
	u64 address;
};

/* Fills in a reference for each instruction of the function's listing. */
MUST_CHECK struct error *function_code_references(const struct function_code *code,
						  const struct listing *listing,
						  struct reference *references);
