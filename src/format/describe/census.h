/* What one pass over the records finds out about each event and each mapped file. */
#pragma once

#include "base/table.h"
#include "format/recording.h"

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

/* For qsort: by path, and then by id. */
int census_file_compare(const void *a, const void *b);

/* For a caller that wants more from the same pass. See format/stream.h for the epochs. */
struct census_observer {
	struct error *(*change)(void *context, const struct record *record, u64 epoch);
	struct error *(*sample)(void *context, const struct record *record, u64 epoch);
	void *context;
};

struct census {
	VECTOR(struct event_census) events; /* parallel to the recording's */
	VECTOR(struct census_file) files;   /* those with a build id, by path */

	struct recording *recording;
	const struct census_observer *observer;
	struct arena arena;
	struct table files_by_name;
};

/* Reads the records. `observer` may be NULL. Free the census even after an error. */
MUST_CHECK struct error *census_take(struct census *census, struct recording *recording,
				     const struct census_observer *observer);
void census_free(struct census *census);
