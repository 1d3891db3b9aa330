/* The text of single instructions, from whichever LLVM is installed. */
#pragma once

#include "arch/listing.h"
#include "base/error.h"
#include "base/text.h"

struct llvm;

MUST_CHECK struct error *llvm_load(struct llvm **result);
void llvm_free(struct llvm *llvm);

struct llvm_dialect {
	const struct listing_rules *rules;
	const char *triple;
	u32 elf_flags;
	bool intel_syntax;
};

/* A printer remembers conditions from one instruction to the next, so it serves one run of code. */
struct llvm_printer;

MUST_CHECK struct error *llvm_printer_open(struct llvm *llvm, struct llvm_dialect dialect,
					   struct llvm_printer **result);
void llvm_printer_close(const struct llvm *llvm, struct llvm_printer *printer);

/* Appends words with single blanks between them. Returns the bytes used: 0 if unknown. */
size_t llvm_print(const struct llvm *llvm, struct llvm_printer *printer, struct bytes code,
		  u64 address, struct text *text);
