/*
 * Tells which functions of different builds are the same: those with one name, less what compilers
 * and architectures add to it, on one side of the line between user and kernel.
 */
#pragma once

#include "base/table.h"
#include "profile/profile.h"

struct match {
	const struct name *name;   /* as recorded if all members agree on it, else their stem */
	const struct name *binary; /* of the member that came last */
	bool is_named;		   /* otherwise it stands for a binary's unnamed addresses */
	enum cpu_mode mode;
	size_t index; /* counts up from 0 */

	const struct name *stem;
};

/* Zeroed but for `names`, it is ready. */
struct matcher {
	struct names *names;
	VECTOR(struct match *) matches;
	struct table by_function, by_stem;
	struct table binaries[2]; /* the short names that each side has */
	struct arena arena;
};

/* Call it for every function before the first match. False when memory runs out. */
MUST_CHECK bool matcher_note_side(struct matcher *matcher, const struct function *function,
				  bool is_after);
/* Equal pointers mean the same function. NULL when memory runs out. */
const struct match *matcher_find(struct matcher *matcher, const struct function *function);
void matcher_free(struct matcher *matcher);

/* Its name, or else "[unknown] in" and its binary's. */
void match_text(struct text *text, const struct match *match);
