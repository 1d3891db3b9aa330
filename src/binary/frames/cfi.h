/* Call frame information: the unwind tables in .eh_frame and .debug_frame. */
#pragma once

#include "arch/unwinding.h"
#include "base/vector.h"

/* Once it is indexed, any number of threads may use it. */
struct cfi {
	struct bytes bytes;
	u64 address; /* of the bytes, when loaded */
	bool big_endian;
	bool is_debug_frame;
	u8 word_size;

	/* The linker's index: pairs of 32-bit distances from `header_address`. */
	struct bytes pairs;
	u64 header_address;
	/* Or else ours. */
	VECTOR(struct cfi_start) starts;
};

struct cfi_start {
	u64 address;
	size_t offset;
};

/* The description of one function: an FDE with its CIE. */
struct cfi_entry {
	u64 start, size;
	u64 code_factor;
	s64 data_factor;
	u64 return_column;
	bool signal_frame;
	u8 pointer_encoding;
	struct cursor common_program, program;
};

/* Reads .eh_frame_hdr, which lies at `header_address`, and gives the address of .eh_frame or 0. */
u64 cfi_read_header(struct cfi *cfi, struct cursor header, u64 header_address);
/* Indexes the bytes, unless the header had an index. False when memory runs out. */
MUST_CHECK bool cfi_index(struct cfi *cfi);
void cfi_free(struct cfi *cfi);

bool cfi_find(const struct cfi *cfi, u64 address, struct cfi_entry *entry);
u64 cfi_pointer(const struct cfi *cfi, struct cursor *cursor, u8 encoding);

/* Runs the entry's programs up to `address`. False if they are damaged. */
bool cfi_rule(const struct cfi *cfi, const struct cfi_entry *entry,
	      const struct unwinding *unwinding, u64 address, struct unwind_rule *rule);
