/* The source files that debug data names. */
#pragma once

#include "binary/binary.h"

/* Larger ones are not read. */
#define SOURCE_FILE_LIMIT MIB(32)

/* Where sources have moved: each rule is "OLD=NEW", for the first folders of a path. */
struct source_map {
	const char *const *rules;
	size_t count;
};

/* After SOURCE_FITS come those with a text that may not be the compiled one. */
enum source_state {
	SOURCE_UNREAD,
	SOURCE_MISSING,
	SOURCE_FITS,
	SOURCE_NEWER,	/* than the binary, which has no checksum of it */
	SOURCE_DIFFERS, /* from its checksum */
	SOURCE_DOUBTED, /* it was one of these two when it was packed */
};

/*
 * Fills the empty `content` with the file of a source frame: from where the map leads, from the
 * binary's packed recording, from under --symfs or from its path. Debug data is untrusted, so only
 * text that is named like a source file is read.
 */
enum source_state binary_source_text(struct binary *binary, const struct name *path,
				     struct source_map map, struct text *content);
/* What is amiss, as the rest of a sentence that begins with the file. */
const char *source_state_words(enum source_state state);
