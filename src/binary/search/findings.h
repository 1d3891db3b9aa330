/* What the search has found for a binary. The store must have been told to keep its evidence. */
#pragma once

#include "binary/binary.h"
#include "binary/search/verdict.h"
#include "format/packed/packer.h"

enum standing {
	VERIFIED,
	UNVERIFIED, /* used on the user's word */
	MISMATCHED, /* a file was found, and refused */
	MISSING,
	WITHOUT_FILE, /* memory that no file could describe */
};

struct findings {
	enum standing standing;
	const struct recording *recording;
	bool is_kernel, is_generated;
	struct build_id build_id; /* as recorded, or else of the file that is used */
	/* Of a stripped file, the exported names are still known. */
	bool has_symbols, has_unwind_tables, has_lines;
	const char *debug_file; /* may be NULL */
	struct refusal refusal;
	const struct refusal *places; /* where it looked, in order; the last may be ACCEPTED */
	size_t place_count;
};

/* These two need no evidence. */
enum standing binary_standing(struct binary *binary);
bool binary_is_stripped(struct binary *binary);
struct findings binary_findings(struct binary *binary);

/* Adds the files that the binary has used. They are the store's, which must outlive the packer. */
MUST_CHECK struct error *binary_pack(struct binary *binary, bool with_debug, struct packer *packer);
/* Adds the dwz and .dwo files that any binary has used. */
MUST_CHECK struct error *binary_store_pack_companions(struct binary_store *store,
						      struct packer *packer);
