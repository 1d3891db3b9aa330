/* From an address to its source line, through the functions that were inlined there. */
#pragma once

#include "binary/binary.h"

/*
 * Lives as long as the store. Its function may be the same for all addresses of one inlined
 * routine, but the frame itself is not interned.
 */
struct source_frame {
	/* Has `inlined` set. That of the last frame is NULL, and stands for the symbol's. */
	const struct function *function;
	const struct name *file; /* the full path; NULL if unknown or not asked for */
	u32 line;		 /* in an outer frame, that of the call; 0 if unknown */
	const struct source_frame *outer;
};

/*
 * The innermost frame at `offset`, or NULL if the debug data tells nothing. Without `with_lines`,
 * no line table is read, and an address in no inlined function gives NULL. Thread-safe, and cheap
 * when asked again. Debug data is loaded only as far as addresses hit it.
 */
const struct source_frame *binary_source_at(struct binary *binary, u64 offset, bool with_lines);
/* The MD5 of a frame's file as the compiler saw it, or NULL. */
const u8 *binary_source_checksum(struct binary *binary, const struct name *path);
