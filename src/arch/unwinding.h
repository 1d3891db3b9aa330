/*
 * What it takes to get from a frame to its caller on one architecture. Unwind tables, and the code
 * itself where there are none, are all turned into the same kind of rule.
 */
#pragma once

#include "arch/instruction.h"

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

static inline void rule_add(struct unwind_rule *rule, u8 slot, enum recovery how, s32 value)
{
	rule->saved[rule->count++] = (struct saved_register){slot, how, value};
}

enum { LONGEST_PATTERN = 12 }; /* bytes */

struct code_pattern {
	u8 length, unit; /* so many numbers of so many bytes */
	u32 numbers[LONGEST_PATTERN];
};

/* Code that the kernel makes a signal handler return to. */
struct signal_return {
	struct code_pattern code;
	u16 registers; /* how far above the stack pointer the interrupted ones lie */
};

/* Those registers, as the kernel's struct sigcontext has them: an array. */
struct signal_context {
	u8 stride;
	u8 slot_count;
	int pc;		     /* its index */
	const u8 *positions; /* the index of each slot; NULL: its bit in a sample */
};

/* What a recorded frame-pointer chain of user space gets wrong. */
enum chain_quirk {
	CHAIN_RIGHT,
	CHAIN_SKIPS_LINK, /* it lacks the caller of a function that has not saved its link yet */
	CHAIN_HAS_BOTH,	  /* it has the link register and the first saved link: one is stale */
};

struct unwinding {
	u8 slot_count;
	/* For each slot, its bit in a sample's register mask, or NO_SLOT. */
	u8 sample_bit[UNWIND_SLOTS];
	u8 pc_bit;
	u8 stack_slot;
	u8 cfa_bias;  /* how far the CFA lies above the caller's stack pointer */
	u8 link_slot; /* where a call leaves its return address; NO_SLOT if on the stack */
	/*
	 * DWARF numbers beyond the general registers that mean the link slot; 0: none. The second
	 * does so only as a table's return column: PowerPC's 108 is otherwise a vector register.
	 */
	u8 link_numbers[2];
	/* Clears what a return address holds besides the address, such as a signature; 0: nothing.
	 */
	u64 address_mask;
	enum chain_quirk chain_quirk;

	u64 frame_slots;			    /* those that compilers use as frame pointers */
	const struct signal_return *signal_returns; /* the last has no length */
	struct signal_context signal_context;
	/* The system call exit, likewise. NULL where the C library's tables mark a thread's root.
	 */
	const struct code_pattern *thread_exits;
	/* For a frame that is linked by its frame pointer, as generated code is. May be NULL. */
	const struct unwind_rule *frame_pointer_rule;
	bool vdso_links_frames; /* that rule holds throughout the vdso, but in leaves */
};

static inline u8 frame_pointer_slot(const struct unwinding *unwinding)
{
	return unwinding->frame_pointer_rule ? unwinding->frame_pointer_rule->cfa.slot
					     : unwinding->stack_slot;
}
