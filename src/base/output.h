/* Where a view's text goes: a buffer in front of a file descriptor that the caller owns. */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct output {
	struct text text; /* views append here */
	int fd;
	bool colour;
};

/* Writes and empties the buffer. Fails too if the buffer ran out of memory. */
MUST_CHECK struct error *output_flush(struct output *output);
/* The same, but only once enough has gathered. Views call it between rows. */
MUST_CHECK struct error *output_drain(struct output *output);
/* Writes and empties `text`, after whatever the buffer holds. */
MUST_CHECK struct error *output_write(struct output *output, struct text *text);
