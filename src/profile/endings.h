/* Counts how stacks end, to tell the user how many are whole and why the others are not. */
#pragma once

#include "unwind/stack.h"

struct endings {
	u64 stacks[STACK_ENDINGS];
};

void endings_merge(struct endings *into, const struct endings *from);
/* Says nothing if no stack was unwound or cut. */
void endings_add_note(const struct endings *endings, struct notes *notes);
