/* The bytes of a recording as the user keeps it: in a file or a pipe, and maybe compressed whole.
 */
#pragma once

#include <sys/stat.h>

#include "format/decompress.h"

enum { INPUT_START_SIZE = 16 };

struct input {
	int fd;
	u64 birth_time;	    /* see file_birth_time() */
	struct stat status; /* of the file as given */
	/* Once it is set, `fd` holds `size` plain bytes and is read by offset. */
	bool seekable;
	u64 size;
	u8 start[INPUT_START_SIZE]; /* the first plain bytes, to tell the format by */
	size_t start_size;
	const char *compression; /* may be NULL */
	struct error *damage;	 /* why the compressed stream ended early; may be NULL */
	struct expansion expansion;
	struct input_stream *stream;
};

/* Takes over `fd`. Whatever the result, the input must be closed. */
MUST_CHECK struct error *input_open(struct input *input, int fd);
void input_close(struct input *input);
/* A second way into a seekable input. */
MUST_CHECK struct error *input_duplicate(const struct input *input, struct input *copy);

/* The next bytes of an input that is not seekable, from its first on; none at its end. */
MUST_CHECK struct error *input_read(struct input *input, u8 *buffer, size_t room, size_t *got);
/* Copies an unread stream to a temporary file, for formats whose description comes last. */
MUST_CHECK struct error *input_make_seekable(struct input *input);
/* Reads a range that lies within the size of a seekable input. */
MUST_CHECK struct error *input_read_at(const struct input *input, void *buffer, size_t size,
				       u64 offset);
/* Fails if a seekable input has become shorter since it was opened. */
MUST_CHECK struct error *input_check_size(const struct input *input);
