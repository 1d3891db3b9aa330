/* Reads the regular files of a tar archive in any usual compression, through libarchive. */
#pragma once

#include "base/error.h"

struct tarball;

/* Fails unless the file begins like one. */
MUST_CHECK struct error *tarball_open(const char *path, struct tarball **result);
void tarball_close(struct tarball *tarball);

/* Moves on to the next file. Its name lasts until the next call, and is NULL after the last. */
MUST_CHECK struct error *tarball_next(struct tarball *tarball, const char **name);
/* The next piece of that file, valid until the next call; empty at its end. */
MUST_CHECK struct error *tarball_read(struct tarball *tarball, struct bytes *piece);
