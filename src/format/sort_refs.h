/* Puts records in time order. */
#pragma once

#include "format/reader.h"

/* Stable, and linear where the records are a few sorted runs, as those of ring buffers are. */
MUST_CHECK bool sort_refs(struct refs *refs, struct refs *scratch);
