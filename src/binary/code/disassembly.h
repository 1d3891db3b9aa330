/* Machine code of any architecture as text, through LLVM, with what each instruction does. */
#pragma once

#include "arch/arch.h"
#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"

struct image;

enum instruction_class {
	CLASS_OTHER,
	CLASS_CALL,   /* conditional or not */
	CLASS_RETURN, /* likewise */
	CLASS_JUMP,
	CLASS_BRANCH, /* a conditional jump */
	CLASS_DATA,   /* a literal pool, or bytes that are no instruction */
};

struct listed_instruction {
	u64 address; /* without a mode bit, as is the target */
	u32 size;
	enum instruction_class class;
	bool has_target;
	u64 target;
	/* "bl 0x1234": single blanks, and a direct target as its address, which comes last. */
	const char *text;
};

/* A zeroed one is empty. */
struct listing {
	VECTOR_MEMBERS(struct listed_instruction);
	struct arena arena;
};

/* One function's code. */
struct code_range {
	const struct arch *arch;
	const struct code *code;
	u64 start, end;
	/* Whose flags and symbols tell instruction sets and data apart; NULL for generated code. */
	struct image *image;
};

/* One thread at a time may use it. */
struct disassembler;

/* Loads LLVM. If that is not installed, the error names the package. */
MUST_CHECK struct error *disassembler_create(bool intel_syntax, struct disassembler **result);
void disassembler_destroy(struct disassembler *disassembler);

/* Appends instructions that cover every byte of the range. */
MUST_CHECK struct error *disassemble(struct disassembler *disassembler, struct code_range range,
				     struct listing *listing);
void listing_free(struct listing *listing);
/* Of the instruction that covers `address`; the listing's count if none does. */
size_t listing_index_of(const struct listing *listing, u64 address);
