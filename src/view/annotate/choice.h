/* Which functions `annotate` shows: the one that the user names, or the hottest. */
#pragma once

#include "view/annotate/annotation.h"

struct choice {
	VECTOR_MEMBERS(const struct sampled_function *);
};

/* A part that the name of any function has that `symbol` may stand for; may be empty. */
struct bytes choice_name_part(const char *symbol);
/* Chooses one. If the symbol is unknown or ambiguous, `notes` get candidates. */
MUST_CHECK struct error *choose_symbol(const struct annotator *annotator, const char *symbol,
				       struct notes *notes, struct choice *choice);
/* Those that reach `percent_limit`; if that is 0, a few. */
MUST_CHECK struct error *choose_hottest(const struct annotator *annotator, double percent_limit,
					struct choice *choice);
