/* How to leave the function at an address of a binary, and whether an address follows a call. */
#pragma once

#include "arch/unwinding.h"
#include "binary/binary.h"

enum rule_source {
	RULE_FROM_TABLE, /* or from code that is recognised for certain */
	RULE_GUESSED,	 /* believe one only if it leads to an address that follows a call */
	RULE_NO_CODE,	 /* generated code, or a vdso that is not at hand: try the frame pointer */
	RULE_NO_BINARY,
	RULE_OTHER_STACK, /* the function moves to a stack apart from its caller's */
};

/* A guess, and then an entry of Arm's tables. */
enum { MOST_RULES = 2 };

struct frame_rules {
	enum rule_source source;
	bool lacks_binary;
	size_t count; /* may be 0 if they are guessed */
	struct unwind_rule items[MOST_RULES];
};

/*
 * `offset` is that of an interrupted instruction, or else of a return address with its mode bit.
 * All of these are thread-safe.
 */
void binary_frame_rules(struct binary *binary, u64 offset, bool interrupted,
			struct frame_rules *result);

enum call_check { FOLLOWS_CALL, FOLLOWS_NO_CALL, CODE_NOT_AT_HAND, NOT_CODE };

enum call_check binary_follows_call(struct binary *binary, u64 offset);
bool binary_may_hold_code(struct binary *binary, u64 offset);
/* The architecture of its file; NULL if there is none. */
const struct arch *binary_arch(struct binary *binary);
