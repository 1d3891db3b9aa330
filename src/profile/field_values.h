/* The values that chosen fields have in a sample, each combination stored once. Not thread-safe. */
#pragma once

#include "profile/profile.h"
#include "profile/walk.h"

/* A zeroed one is ready. */
struct field_reader {
	struct table by_event, combinations;
	struct text key;
};

/*
 * Gives an array with a value for each of the options' fields, which lives in `arena`. NULL when
 * memory runs out.
 */
const struct field_value *field_reader_read(struct field_reader *reader, struct arena *arena,
					    struct names *names,
					    const struct profile_options *options,
					    const struct visit *visit);
void field_reader_free(struct field_reader *reader);
