/* Small pieces of text that several of the describing views print. */
#pragma once

#include <time.h>

#include "base/escape.h"
#include "format/describe/census.h"

/* Of all types, once they have been read. */
u64 record_count(const struct recording *recording);

/* Escaped, and padded as by printf's `width`. */
void text_field(struct text *text, struct bytes raw, int width);
void text_build_id(struct text *text, const struct build_id *id);
/* A line of `buildid-list`. */
void text_file(struct text *text, const struct census_file *file);

enum time_style {
	TIME_IN_WORDS, /* Sat Jan  2 17:05:22 2027 */
	TIME_PLAIN,    /* 2027-01-02 17:05:22 */
	TIME_ZONED,    /* 2027-01-02 17:05:22 +0100 */
};

/* Seconds since 1970, in the local time zone. */
void text_local_time(struct text *text, enum time_style style, time_t seconds);
/* NULL for a clock that perf cannot sample with. */
const char *clock_name(u32 clockid);

/* The position after the event `first` and the members of the group that it leads. */
size_t group_end(const struct recording *recording, size_t first);
/* "NAME{a,b}" for the events from `first` up to `end`. */
void text_group(struct text *text, const struct recording *recording, size_t first, size_t end);

/* Its name; of a raw code, the decoded names and then the code. */
void text_event(struct text *text, const struct recording *recording, const struct event *event);
/* The fields of an attribute that are set, as "type: 1, size: 128" if `equals` is ": ". */
void text_attr(struct text *text, const struct recording *recording, const struct event *event,
	       const char *equals);
/* For one SAMPLE_ bit, such as "TID"; NULL for a bit that is newer than we are. */
const char *sample_field_name(u64 field);
