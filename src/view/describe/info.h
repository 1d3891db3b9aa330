/* What `info` knows of a recording, and its two ways of saying it. */
#pragma once

#include "format/describe/census.h"
#include "view/describe/words.h"

struct info {
	const struct recording *recording;
	struct census census;
	const char *form;
	const char *machine;  /* as uname says it; may be NULL */
	const char *recorder; /* "perf", "simpleperf" or "trace-cmd" */
	const char *version;  /* of the recorder; may be NULL */
	bool compressed_records;
	bool timed; /* the samples carry times */
	u64 duration;
	u64 start; /* of the first sample, in nanoseconds since 1970; 0 if nothing tells */
	u64 throttles;
};

void info_text(struct text *text, const struct info *info);
void info_json(struct text *text, const struct info *info);
