/* An open recording and what it says of itself. Its records come through format/stream.h. */
#pragma once

#include <sys/stat.h>

#include "arch/arch.h"
#include "base/arena.h"
#include "base/error.h"
#include "base/notes.h"
#include "base/vector.h"
#include "event/attr.h"
#include "format/perf/types.h"
#include "format/record.h"
#include "tracepoint/tracepoint.h"

struct event {
	struct attr attr;
	const char *name; /* as stored, or else made from the attribute; not escaped */
	size_t index;	  /* in recording.events */
	const struct trace_format *format; /* of its samples' raw data; may be NULL */
	enum call_role call_role;
	VECTOR(u64) ids;
	const struct event *leader; /* of its group, itself included; NULL if in none */
	const char *group_name;	    /* of a leader; may be NULL */
	const char *unit;	    /* of its counts; may be NULL */
	double scale;		    /* from counts to that unit; 0 if not recorded */
	/* Known once the records are read: the recorder's own closing count of lost samples. */
	u64 lost_samples;
};

/*
 * The kernel left the user's part out of these chains, so any that is there was unwound from a
 * stack copy that is gone. It is sound, and its addresses lie in the calls and not after them.
 */
static inline bool event_has_unwound_chains(const struct event *event)
{
	return attr_has(&event->attr, ATTR_EXCLUDE_CALLCHAIN_USER) &&
	       !attr_has(&event->attr, ATTR_DEFER_CALLCHAIN) &&
	       !(event->attr.sample_type & SAMPLE_STACK_USER);
}

/* The recording machine. What was not recorded is NULL or 0. Nothing is escaped. */
struct host {
	const char *name, *release, *machine; /* as from uname */
	const char *recorder_version;
	const char *cpu_description, *cpu_id;
	u32 cpus_online, cpus_available;
	u64 memory_kib;
	VECTOR(const char *) command_line;
};

/* One instant on the clock of the samples and on the wall. */
struct clock_reference {
	u32 clockid;
	u64 sample_time;
	u64 wall_time; /* nanoseconds since 1970; 0 if not recorded */
};

struct recorded_build_id {
	const char *path;
	struct build_id build_id;
	enum cpu_mode mode;
	s32 pid;
};

enum recording_form { FORM_FILE, FORM_PIPE, FORM_DIRECTORY };

enum { COUNTED_RECORD_TYPES = 128 };

/* What reading the records has found. Look only when the reading is over. */
struct recording_totals {
	u64 by_type[COUNTED_RECORD_TYPES]; /* the last one also counts all higher types */
	u64 samples;
	u64 first_time, last_time; /* of the samples */
	u64 lost_records;	   /* the sum of the RECORD_LOST records */
	u64 lost_samples;	   /* the best count, with no loss counted twice */
	u64 aux_bytes;		   /* hardware trace, which is skipped */
};

struct recording {
	const char *path; /* as given; "-" for standard input */
	/* Of the file as given, even if compressed; of `data` in a directory; maybe of a pipe. */
	struct stat status;
	enum recording_form form;
	bool is_trace_dat;	 /* and not a perf.data */
	const char *compression; /* of the whole file, such as "gzip"; may be NULL */
	bool big_endian;
	bool foreign_memory;	 /* see recording_machine_is_big_endian() */
	u8 word_size;		 /* 4 or 8; 0 if nothing tells */
	const struct arch *arch; /* NULL if unknown */
	struct host host;
	struct clock_reference clock;
	u64 first_sample_time, last_sample_time; /* as stored; see recording_time_span() */
	VECTOR(struct event *) events;		 /* see recording_may_add_events() */
	s64 time_offset; /* the user's, for merging and showing; records come without it */
	VECTOR(struct recorded_build_id) build_ids;

	/* perf.data's layout and raw feature sections. An absent section's `data` is NULL. */
	unsigned header_version;
	u64 data_offset, data_size;
	struct bytes features[FEATURE_LIMIT];
	/* A cut or unfinished file: it announces feature sections that are not there. */
	bool features_lost;
	struct bytes embedded_kallsyms; /* the text that simpleperf and trace-cmd store */

	u64 sections_end;	 /* in file mode, unless its records are cut; otherwise 0 */
	struct archive *archive; /* the packed files that follow there; may be NULL */

	u64 parts_size; /* of a directory's data.N files */

	struct trace_formats *trace_formats; /* may be NULL */
	bool description_only;		     /* see recording_open_description() */

	struct recording_totals totals;
	struct arena arena;    /* owns the strings and sections above */
	struct reader *reader; /* the format's own state */
};

/* Binaries and stack copies keep the machine's byte order when a recording is converted. */
static inline bool recording_machine_is_big_endian(const struct recording *recording)
{
	return recording->big_endian != recording->foreign_memory;
}

/* Opens a file, a directory or, for "-", standard input, and reads its description. */
MUST_CHECK struct error *recording_open(const char *path, struct recording **result);
/* The same, but what comes through a pipe or a decompressor goes to a temporary file first. */
MUST_CHECK struct error *recording_open_to_read_again(const char *path, struct recording **result);
/*
 * Reads only what tells the machine, the command line, the times and the events' names; the records
 * must be left alone. A file without a recording's magic gives NULL and no error, and one that is
 * too damaged to tell anything gives ERROR_DAMAGED.
 */
MUST_CHECK struct error *recording_open_description(const char *path, struct recording **result);
/* The records once more, without packed files. The input must be seekable, and stay open. */
MUST_CHECK struct error *recording_open_again(const struct recording *recording,
					      struct recording **result);
void recording_close(struct recording *recording);
/* What messages call it: its path, or "standard input". */
const char *recording_label(const struct recording *recording);
/* uname's word for the architecture, or else ours; NULL if nothing tells. */
const char *recording_machine(const struct recording *recording);
const char *recording_form_name(const struct recording *recording);

typedef struct error *record_visitor(void *context, const struct record *record);

/*
 * Calls `visit` for each record of the kinds in the mask `kinds`, in file order, on the caller's
 * thread, and fills in the totals. A sample that carries a group's counters comes once. The
 * records of a recording can be read only once, through this or through a stream.
 */
MUST_CHECK struct error *recording_each_record(struct recording *recording, u32 kinds,
					       record_visitor *visit, void *context);
/* The same, but the records' bytes stay in place until the next call of `release`. */
MUST_CHECK struct error *recording_lend_records(struct recording *recording, u32 kinds,
						record_visitor *visit,
						struct error *(*release)(void *context),
						void *context);

/*
 * The times of the first and the last sample. If they are not stored, this walks the file on its
 * own, which is safe while other threads read it. `last` is 0 for a pipe, or without timed samples.
 */
MUST_CHECK struct error *recording_time_span(const struct recording *recording, u64 *first,
					     u64 *last);

/* The same without reading on: they are stored, or opening the file has read all its records. */
bool recording_known_time_span(const struct recording *recording, u64 *first, u64 *last);
/* When it began, in nanoseconds since 1970; 0 if not recorded. `first_sample_time` may be 0. */
u64 recording_start_on_the_wall(const struct recording *recording, u64 first_sample_time);

/*
 * A recorder creates its file before the first sample. A file that was written in less time than
 * its samples span is a copy with a time of its own, and the recording may be much older.
 */
bool recording_is_copy(const struct recording *recording, u64 span);

static inline u64 shifted_time(u64 time, s64 offset)
{
	return offset < 0 ? time - MIN(time, -(u64)offset) : add_saturating(time, (u64)offset);
}

/* Whether reading on can add to `events`. */
bool recording_may_add_events(const struct recording *recording);

/* Says what was damaged, lost or skipped in as much of the recording as has been read. */
void recording_add_notes(const struct recording *recording, struct notes *notes);
