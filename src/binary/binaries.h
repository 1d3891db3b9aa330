/* One recording's set of binaries, and the build ids that it gives for them. */
#pragma once

#include "binary/state.h"

/* Sets the identity's path. These give NULL when memory runs out. */
struct binary *binaries_find_or_add(struct binaries *binaries, struct identity identity,
				    struct bytes path, u64 file_offset);
/* A new binary that no later mapping will find. The caller holds the store's lock. */
struct binary *binaries_add(struct binaries *binaries, const struct identity *identity);
/* The module "[name]" that only kallsyms knows of. */
struct binary *binaries_unmapped_module(struct binaries *binaries, struct bytes name);

MUST_CHECK struct error *binaries_list_build_id(struct binaries *binaries, struct bytes path,
						const struct build_id *recorded);
struct search binaries_begin_search(struct binary *binary);

/* Whether a mapping or a build id with this path is of the kernel itself. */
bool is_kernel_path(struct bytes path);
