/* Appends to a finished recording what its samples need: programs, kernel symbols, JIT code. */
#pragma once

#include "base/notes.h"
#include "record/mapped.h"
#include "record/sink.h"

/* Takes the files that are marked as used, counts them, and notes those that it cannot have. */
MUST_CHECK struct error *baggage_pack(struct sink *sink, struct mapped *mapped, bool with_kernel,
				      struct notes *notes, size_t *count);
