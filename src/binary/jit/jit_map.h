/* The names in a /tmp/perf-PID.map. */
#pragma once

#include "base/cursor.h"
#include "binary/symbols.h"

/* False with errno. `symbols` starts out zeroed, and must be freed either way. */
MUST_CHECK bool jit_map_parse(struct bytes text, struct symbols *symbols);
