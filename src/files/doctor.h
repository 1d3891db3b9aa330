/* Says of each binary that the samples need whether it is at hand, and what would mend it. */
#pragma once

#include "profile/session.h"

/* The session must keep the evidence of its search. `verbose` details healthy binaries too. */
MUST_CHECK struct error *doctor_print(struct session *session, bool json, bool verbose,
				      struct text *text);
