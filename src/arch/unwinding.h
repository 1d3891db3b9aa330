/*
 * What it takes to get from a frame to its caller on one architecture. Unwind tables, and the code
 * itself where there are none, are all turned into the same kind of rule.
 */
#pragma once

#include "base/cursor.h"

/*
 * A slot is a register that matters for unwinding. The general registers have their DWARF numbers.
 * A register with a higher number that can hold the return address has the slot after them.
 */
enum { UNWIND_SLOTS = 33, NO_SLOT = 0xff };

enum recovery {
	SAVED_AT_CFA,	     /* in memory, at the CFA plus `value` */
	EQUALS_CFA,	     /* is the CFA plus `value` */
	SAVED_IN_SLOT,	     /* is what slot `value` holds now */
	SAVED_AT_EXPRESSION, /* in memory, where the expression says */
	EQUALS_EXPRESSION,
	NOT_SAVED, /* lost */
};

/* For the expressions, `value` is the offset of their length in the rule's `table`. */
struct saved_register {
	u8 slot;
	u8 how; /* enum recovery */
	s32 value;
};

/*
 * The CFA is the frame's own address. The caller's stack pointer follows from it unless `saved`
 * says otherwise; any other slot that is not listed keeps its value.
 */
struct unwind_rule {
	/* EQUALS_CFA: slot plus value. SAVED_AT_CFA: the word at that address. Or an expression. */
	struct saved_register cfa;
	u8 return_slot;	   /* holds the return address, once the others are recovered */
	bool signal_frame; /* that address is an interrupted instruction's, and follows no call */
	bool outermost;	   /* there is no caller */
	u8 count;
	struct bytes table;
	struct saved_register saved[UNWIND_SLOTS + 1]; /* the last may be RESUME_SLOT */
};

/* Only as a signal frame's `return_slot`, where all registers and the pc are saved apart. */
enum { RESUME_SLOT = UNWIND_SLOTS };

/* The executable segment of a binary, at the addresses that the linker gave it. */
struct code {
	struct bytes bytes;
	u64 address;
	bool big_endian; /* of the file */
};

/* The bytes from `address` on; none if it lies outside. */
static inline struct cursor code_at(const struct code *code, u64 address)
{
	struct cursor cursor = cursor_over(code->bytes, code->big_endian);

	cursor_skip(&cursor, address - code->address);
	return cursor;
}

/* A place that no table covers. */
struct uncovered {
	const struct code *code;
	/* The next instruction to run. Of a caller, it is the return address with its mode bit. */
	u64 pc;
	u64 function_start; /* without a mode bit; 0 if no symbol covers the place */
	bool interrupted;   /* not a caller: it may be anywhere, and its mode bit is not known */
};

/* What a recorded frame-pointer chain of user space gets wrong. */
enum chain_quirk {
	CHAIN_RIGHT,
	CHAIN_SKIPS_LINK, /* it lacks the caller of a function that has not saved its link yet */
	CHAIN_HAS_BOTH,	  /* it has the link register and the first saved link: one is stale */
};

enum { MAX_GUESSES = 3 };

struct unwinding {
	u8 slot_count;
	/* For each slot, its bit in a sample's register mask, or NO_SLOT. */
	u8 sample_bit[UNWIND_SLOTS];
	u8 pc_bit;
	u8 stack_slot;
	u8 cfa_bias;  /* how far the CFA lies above the caller's stack pointer */
	u8 link_slot; /* where a call leaves its return address; NO_SLOT if on the stack */
	/* DWARF numbers beyond the general registers that mean the link slot; 0: none. */
	u8 link_numbers[2];
	/* Clears what a return address holds besides the address, such as a signature; 0: nothing.
	 */
	u64 address_mask;
	enum chain_quirk chain_quirk;

	/* Whether a call instruction ends just before `return_address`, which has its mode bit. */
	bool (*follows_call)(const struct code *code, u64 return_address);
	/* Recognises the code at `pc` that returns from a signal handler. May be NULL. */
	bool (*signal_return)(const struct code *code, u64 pc, struct unwind_rule *rule);
	/*
	 * Works out up to MAX_GUESSES rules from the code, the likeliest first, and returns their
	 * number. The first that leads to an address after a call is believed. May be NULL.
	 */
	size_t (*guess_rules)(const struct uncovered *place, struct unwind_rule *rules);
	/* For a frame that is linked by its frame pointer, as generated code is. May be NULL. */
	const struct unwind_rule *frame_pointer_rule;
};
