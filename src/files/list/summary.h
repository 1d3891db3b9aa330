/* What a listing keeps of one recording. What is not known is NULL or 0. Nothing is escaped. */
#pragma once

#include "format/recording.h"

struct summary_event {
	const char *name;
	const char *decoded; /* what a raw code means on the recorded CPU; may be NULL */
};

struct summary {
	const char *path;
	bool is_recording;
	const char *failure; /* why the file could not be looked into */
	bool forbidden;	     /* the user may not read it */
	const char *damage;  /* as far as the description shows any */
	bool packed;

	const char *format, *form, *compression;
	const char *host, *machine, *release, *cpu;
	const struct arch *arch;
	u64 started, modified; /* nanoseconds since 1970 */
	bool timed;
	u64 duration;
	u64 size;
	VECTOR(struct summary_event) events;
	bool more_events; /* the unread records may show others */
	VECTOR(const char *) command_line;

	bool selected;
	bool out_of_memory;
	struct arena arena;
};

struct summaries {
	VECTOR_MEMBERS(struct summary);
	bool incomplete; /* a file that the user may read could not be looked into */
};

MUST_CHECK struct error *summaries_add(struct summaries *summaries, const char *path);
void summaries_free(struct summaries *summaries);

/* Fills in a summary that has only its path. */
void summary_read(struct summary *summary);
void summary_take_events(struct summary *summary, const struct recording *recording);
/* Keeps the message as the damage or the failure, and consumes `error`. */
void summary_take_error(struct summary *summary, struct error *error);
void summary_free(struct summary *summary);

/* The recorded start, or else the file's date. */
static inline u64 summary_date(const struct summary *summary)
{
	return summary->started ? summary->started : summary->modified;
}
