/* Stacks with their common callers merged: what flame graphs and most profile formats hold. */
#pragma once

#include "base/table.h"
#include "profile/profile.h"

#define NO_CALLER UINT32_MAX

struct call_node {
	u32 caller;   /* an earlier node, or NO_CALLER */
	u32 function; /* among the tree's */
	struct weight self;
};

/* A zeroed one is empty. Functions and nodes are numbered in the order in which they come. */
struct call_tree {
	VECTOR(const struct function *)
	functions; /* none of them are equal by function_compare() */
	VECTOR(struct call_node) nodes;

	struct table by_pointer, by_content, by_call;
	const struct tally *last;
	VECTOR(u32) last_path;
};

/* These give false when memory runs out. */
MUST_CHECK bool call_tree_number(struct call_tree *tree, const struct function *function,
				 u32 *number);
/* Adds the stack and its weight, and gives its innermost node. Fastest in a profile's order. */
MUST_CHECK bool call_tree_add(struct call_tree *tree, const struct tally *tally, u32 *leaf);
void call_tree_free(struct call_tree *tree);
