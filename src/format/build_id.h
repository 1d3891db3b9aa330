/* Build ids: the linker's fingerprint of a file. */
#pragma once

#include "format/record.h"

/* Recordings hold at most 20 bytes of an id. One of only zeros is none. */
struct build_id build_id_from(struct bytes bytes);
/* The id among a sequence of ELF notes, if there is one. */
struct build_id build_id_from_notes(struct cursor notes);
/* Of the ELF file that begins at `start` of `fd`, if it is one. Reads only headers and notes. */
struct build_id build_id_of_file(int fd, u64 start);
/* Old recordings pad short ids with zeros, so the sizes need not be equal. */
bool build_id_equal(const struct build_id *a, const struct build_id *b);

static inline struct bytes build_id_bytes(const struct build_id *id)
{
	return (struct bytes){id->bytes, id->size};
}
