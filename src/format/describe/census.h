/* What one pass over the records finds out about each event and each mapped file. */
#pragma once

#include "format/describe/event_index.h"

struct event_census {
	/* An event that its group's leader reads has a sample each time that it has advanced. */
	u64 samples;
	u64 period;
	u64 lost_samples;
};

struct census_file {
	const char *path; /* not escaped */
	struct build_id build_id;
	bool kernel; /* the kernel itself */
};

struct census {
	VECTOR(struct event_census) events; /* parallel to the recording's */
	VECTOR(struct census_file *) files; /* those with a build id, by path */

	struct recording *recording;
	struct arena arena;
	struct event_index index;
	struct table files_by_name, readings;
};

enum { CENSUS_EVENTS = 1 << 0, CENSUS_FILES = 1 << 1 };

/* Reads the records for the `subjects` asked for. Free the census even after an error. */
MUST_CHECK struct error *census_take(struct census *census, struct recording *recording,
				     unsigned subjects);
void census_free(struct census *census);
