/* One zstd stream. A program links either compressor.c or compressor_absent.c. */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct compressor;

MUST_CHECK struct error *compressor_create(int level, struct compressor **result);
void compressor_free(struct compressor *compressor);
/* Appends enough of the stream to give back all of `input`. */
MUST_CHECK struct error *compressor_add(struct compressor *compressor, struct bytes input,
					struct text *out);
