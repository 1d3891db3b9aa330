/*
 * Runs code without data. It takes both sides of each branch, steps over calls, and knows each
 * register in terms of what the registers were where the walk began.
 */
#pragma once

#include "arch/arch.h"

enum value_kind {
	VALUE_UNKNOWN,
	VALUE_SUM,    /* what `base` held at first, plus `offset`; a constant with NO_SLOT */
	VALUE_LOADED, /* the word that lay at that sum at first */
};

struct value {
	u8 kind; /* enum value_kind */
	u8 base;
	s32 offset;
};

enum { MOST_STORES = 48 };

struct walk_state {
	struct value slots[SCRATCH_SLOT + 1];
	/* To the stack, the earliest first. */
	struct store {
		struct value address, value;
	} stores[MOST_STORES];
	size_t store_count;
	bool has_called;
	/* Where calls push: the stack pointer at the first. A caller's own frame lies there. */
	struct value top_at_call;
};

enum { MOST_LABELS = 256 };

struct walk {
	const struct arch *arch;
	const struct code *code;
	u64 goal; /* may be 0 */
	/*
	 * Is told of each path that ends: at a return or an indirect jump, or at the goal, where
	 * `last` is NULL. True ends the walk.
	 */
	bool (*arrive)(struct walk *walk, const struct walk_state *state,
		       const struct instruction *last);
	size_t steps_left;
	size_t label_count;
	u64 labels[MOST_LABELS]; /* where paths have begun */
};

static inline struct value first_value_of(u8 slot)
{
	return (struct value){VALUE_SUM, slot};
}

static inline bool values_equal(struct value a, struct value b)
{
	return a.kind == b.kind && a.base == b.base && a.offset == b.offset;
}

void walk_state_init(struct walk_state *state);
struct value walk_load(const struct walk_state *state, struct value address);
void walk_store(struct walk_state *state, struct value address, struct value value);
void walk_over_call(const struct arch *arch, struct walk_state *state);
/* Whether `arrive` ended the walk. */
bool walk_from(struct walk *walk, u64 address, const struct walk_state *state);
