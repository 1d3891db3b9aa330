/*
 * What one machine instruction does: where it leads, and how it moves whole words between registers
 * and memory. A decoder reports every change of the stack pointer, and whatever prologues and
 * epilogues do. Other arithmetic has no effects here.
 */
#pragma once

#include "base/cursor.h"

/*
 * A slot is a register that matters for unwinding. The general registers have their DWARF numbers.
 * A register with a higher number that can hold the return address has the slot after them.
 */
enum { UNWIND_SLOTS = 33, NO_SLOT = 0xff };

/* The executable segment of a binary, at the addresses that the linker gave it. */
struct code {
	struct bytes bytes;
	u64 address;
	bool big_endian; /* of the file */
};

enum flow {
	FLOW_ON, /* to the next instruction */
	FLOW_CALL,
	FLOW_RETURN,
	FLOW_JUMP,
	FLOW_TRAP,
};

enum effect_kind {
	EFFECT_SET,   /* slot = base + index + offset */
	EFFECT_LOAD,  /* slot = the word at base + offset */
	EFFECT_STORE, /* the word at base + offset = slot */
	EFFECT_SPOIL, /* slot = something else */
};

/* NO_SLOT reads as zero, and ignores what is written to it. */
struct effect {
	u8 kind; /* enum effect_kind */
	u8 slot, base, index;
	s32 offset;
};

/* Holds a value from one effect of an instruction to the next. */
enum { SCRATCH_SLOT = UNWIND_SLOTS };

struct instruction {
	u64 address; /* this and the other addresses have their mode bit */
	u8 size;
	u8 delay; /* so many bytes after it run before its call, return or jump happens */
	enum flow flow;
	bool links;  /* a call in form, whatever its flow: no frame has its return address */
	bool leaves; /* likewise a return in form, such as one from the kernel */
	bool direct; /* it has a `target` */
	u64 target;
	u8 return_slot; /* holds a return's target, after the effects */
	/* If it has a condition: how many bytes from its start are skipped when that fails. */
	u8 skipped;
	u8 effect_count;
	struct effect effects[UNWIND_SLOTS + 2];
};

struct instruction_set {
	/* `bytes` begins at the instruction, and is left after it. */
	void (*decode)(struct cursor *bytes, struct instruction *instruction);
	/* The mode bit that the code around an address seems to have. May be NULL. */
	bool (*guess_mode)(const struct code *code, u64 address);
	u8 alignment;
	u8 longest_call;    /* with its delay slot */
	bool little_endian; /* even in a big-endian file */
};

struct arch;

/* The bytes from `address` on, in the order of instructions; none if it lies outside. */
struct cursor code_at(const struct arch *arch, const struct code *code, u64 address);
/* False if the code ends first, or is in a mode that is not known. */
bool instruction_decode(const struct arch *arch, const struct code *code, u64 address,
			struct instruction *instruction);
/* False if no call would return to this address. */
bool decode_call_before(const struct arch *arch, const struct code *code, u64 return_address,
			struct instruction *call);

static inline bool follows_call(const struct arch *arch, const struct code *code,
				u64 return_address)
{
	struct instruction call;

	return decode_call_before(arch, code, return_address, &call);
}

/* For decoders. */

static inline u32 bits(u32 word, unsigned high, unsigned low)
{
	return word >> low & ((2U << (high - low)) - 1);
}

static inline s32 signed_bits(u32 word, unsigned high, unsigned low)
{
	return (s32)sign_extend(bits(word, high, low), high - low + 1);
}

/* For an operand in which register 0 reads as zero. */
static inline u8 or_zero(u32 number)
{
	return number ? (u8)number : NO_SLOT;
}

void does_set(struct instruction *instruction, u8 slot, u8 base, s32 offset);
void does_add(struct instruction *instruction, u8 slot, u8 base, u8 index);
void does_spoil(struct instruction *instruction, u8 slot);
/* A load or a store. */
void does_transfer(struct instruction *instruction, bool load, u8 slot, u8 base, s32 offset);
/* The same for a mask of slots, the lowest first, in consecutive words. */
void does_transfer_many(struct instruction *instruction, bool load, u32 slots, u8 base, s32 offset,
			u8 word_size);
/* A call or jump to `distance` from the instruction's own address. */
void does_go(struct instruction *instruction, enum flow flow, s64 distance);
/* A call that is no function's, after which the code goes on. */
void does_link(struct instruction *instruction, s64 distance);
void does_return(struct instruction *instruction, u8 slot);
