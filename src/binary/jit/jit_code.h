/* The functions in a jitdump, and where each lay when. */
#pragma once

#include "binary/jit/jit.h"
#include "binary/source.h"
#include "binary/state.h"
#include "format/jitdump.h"

struct jit_function {
	u64 address; /* where it was loaded, which its lines refer to */
	u64 offset;  /* in the binary */
	u32 size;
	struct bytes code, lines, eh_frame; /* each may be empty */
	size_t last_stay;		    /* while the dump is read */
};

/* A function's time at one address. Later stays may hide it before it has moved on. */
struct jit_stay {
	u64 address;
	u64 from, moved_at;
	const struct jit_function *function;
};

/* A stay covers a few aligned blocks whose sizes are powers of two. */
struct jit_block {
	u64 key;
	size_t stay;
};

struct jit_code {
	struct text content; /* unless the dump is packed */
	const struct arch *arch;
	bool big_endian;
	bool is_timed;	    /* its clock is that of the samples */
	bool is_shared;	    /* other processes have written to it too */
	u64 known_until;    /* later records are lost */
	struct arena arena; /* holds the functions */

	VECTOR(struct jit_stay) stays;	 /* by time */
	struct symbols functions;	 /* by offset */
	struct symbols sole_stays;	 /* by address; without an item where there are several */
	VECTOR(struct jit_block) blocks; /* by key and stay; empty if no stays overlap */

	struct once lines_read;
	struct symbols lines; /* source frames, by offset */
};

/* Fills `code`, and `names` by offset. Both borrow from the dump. False when memory runs out. */
MUST_CHECK bool jit_code_read(struct jit_code *code, struct jitdump dump, struct symbols *names);
void jit_code_free(struct jit_code *code);

/* These take any loaded binary, and give NULL unless it is a jitdump that tells. */
const struct jit_function *jit_function_at(const struct binary *binary, u64 offset);
const struct source_frame *jit_source_at(struct binary *binary, u64 offset);
