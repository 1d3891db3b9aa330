/* Makes a perf.data that stock perf reads out of any that we read. */
#pragma once

#include "profile/session.h"

/*
 * Writes the session's one recording to the empty regular file `fd`, in this machine's byte order,
 * and notes what it left out. `unwind` puts call chains in the place of stack copies and registers;
 * the session must then be one without inlined functions.
 */
MUST_CHECK struct error *convert(struct session *session, bool unwind, int fd, struct notes *notes);
