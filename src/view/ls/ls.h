/* `ls`: a listing as a table, in full, as JSON or as bare paths. */
#pragma once

#include "base/output.h"
#include "files/list/summary.h"

enum ls_style { LS_TABLE, LS_LONG, LS_JSON, LS_PATHS };

/* A table is fitted to `width` columns of a terminal; 0 leaves it whole. */
MUST_CHECK struct error *ls_print(const struct summaries *listing, enum ls_style style,
				  size_t width, struct output *output);
