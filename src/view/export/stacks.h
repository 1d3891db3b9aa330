/* A profile as a flame graph has it: stacks of labels below their command, merged and sorted. */
#pragma once

#include "profile/profile.h"
#include "view/export/functions.h"

struct label {
	struct bytes text; /* escaped */
	enum code_kind kind;
	u32 number; /* from before the labels were sorted */
};

struct labelled_stack {
	u32 *labels; /* from the root */
	u32 depth;
	struct weight weight;
};

struct labelled_stacks {
	VECTOR_MEMBERS(struct labelled_stack);
	VECTOR(struct label) labels;
	struct numbering texts;
	struct arena arena;
};

/* `style` may change the label in `text`, and gives the kind that it has then. */
typedef enum code_kind label_style(struct text *text, enum code_kind kind);

/* Fills zeroed `stacks`, which must be freed even after an error. `style` may be NULL. */
MUST_CHECK struct error *stacks_build(struct labelled_stacks *stacks, const struct profile *profile,
				      label_style *style);
void stacks_free(struct labelled_stacks *stacks);
