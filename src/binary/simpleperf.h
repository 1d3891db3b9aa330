/* The symbols that simpleperf stores in a recording for each file that its samples hit. */
#pragma once

#include "base/table.h"
#include "binary/symbols.h"
#include "format/recording.h"

enum simpleperf_file_type { SIMPLEPERF_KERNEL, SIMPLEPERF_MODULE, SIMPLEPERF_ELF };

struct simpleperf_file {
	u32 type;
	u64 code_address; /* the lowest address of code, as in the symbols */
	u64 code_offset;  /* where that lies in the file, or in a module's mapping */
	bool has_code_offset;
};

/* A zeroed index is empty. */
struct simpleperf_index {
	struct table entries;
	struct arena arena;
};

/* Both give false when memory runs out. Damage costs the entries from there on. */
MUST_CHECK bool simpleperf_index_build(struct simpleperf_index *index,
				       const struct recording *recording);
/* Leaves `symbols` empty if the recording has none for `path`. */
MUST_CHECK bool simpleperf_read_symbols(const struct simpleperf_index *index, struct bytes path,
					struct simpleperf_file *file, struct symbols *symbols);
void simpleperf_index_free(struct simpleperf_index *index);
