/* How all formats name, colour and number functions. */
#pragma once

#include "binary/binary.h"
#include "view/export/numbering.h"

enum code_kind { CODE_OTHER, CODE_USER, CODE_KERNEL, CODE_GENERATED, CODE_KINDS };

enum code_kind code_kind_of(const struct function *function);
const char *code_kind_name(enum code_kind kind);
/* Appends its escaped name or, if it has none, its binary's: "[libc.so.6]". */
void function_put_label(struct text *text, const struct function *function);

/* A zeroed one is empty. It saves working out a function's number for each frame anew. */
struct function_numbers {
	struct table by_pointer;
	struct arena arena;
	u32 spare;
	bool failed;
};

#define NOT_NUMBERED UINT32_MAX

/* Where the number is kept. It is NOT_NUMBERED at first. */
u32 *function_number(struct function_numbers *numbers, const struct function *function);
/* Returns false if memory had run out. */
bool function_numbers_free(struct function_numbers *numbers);

/* Binaries with the same path and build id get the same number. */
u32 binary_number(struct numbering *binaries, struct binary *binary);
