/* What it takes to list one architecture's code. */
#pragma once

#include "arch/instruction.h"

/* LLVM complains of names that it does not know, so each has the version that brought it. */
struct llvm_processor {
	u8 since;
	const char *cpu;       /* replaces the one before, unless it is NULL */
	const char *features;  /* adds to those before; may be NULL */
	u32 flags_mask, flags; /* only for files with these bits in their ELF header's flags */
};

struct data_span {
	u64 start, size;
};

/* A common instruction that some versions of LLVM lack. */
struct spelling {
	u32 word;
	const char *text;
};

struct listing_rules {
	const char *llvm_target; /* as in LLVMInitializeX86Target */
	const char *triple;
	const char *big_endian_triple;		 /* NULL if it is the same */
	const char *mode_triple;		 /* for code with the mode bit; may be NULL */
	const struct llvm_processor *processors; /* the last has no version */
	struct spelling spelling;		 /* may be empty */
	bool has_intel_syntax;
	bool has_mapping_symbols; /* such as $d, which begins data among code */

	/* The target of a call or jump that ends a `pair` of instructions at `address`. May be
	 * NULL. */
	bool (*target_of_pair)(struct cursor pair, u64 address, u64 *target);
	/* The constants or the table that an instruction uses before `end`. May be NULL. */
	struct data_span (*data_used)(const struct code *code,
				      const struct instruction *instruction, u64 end);
};
