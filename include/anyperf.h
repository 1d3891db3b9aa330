/*
 * libanyperf: reads perf.data and trace.dat recordings from any machine.
 *
 * The library never prints or exits, and installs no signal handler. It maps its inputs, so one
 * that shrinks while it is being read raises SIGBUS. Any number of recordings may be open at once.
 * Each may be used by one thread at a time, and different ones by different threads.
 *
 * Strings are as recorded: they may hold any byte but NUL, so escape them before you show them.
 */
#ifndef ANYPERF_H
#define ANYPERF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* The library's version, as "MAJOR.MINOR.PATCH". The text is static. */
const char *anyperf_version(void);

/* Errors. A call that can fail gives NULL, or else an error that the caller frees. */

struct anyperf_error;

/* One line that names the file and the cause. It lives as long as the error. */
const char *anyperf_error_message(const struct anyperf_error *error);
/* Accepts NULL. */
void anyperf_error_free(struct anyperf_error *error);

/* Recordings. */

struct anyperf_recording;

/*
 * Set `size` to its sizeof, so that it can grow: a library that is too old for a member that is set
 * refuses it. Other members may be zero. Strings are copied.
 */
struct anyperf_options {
	size_t size;
	const char *symfs;    /* the folder that holds the recording machine's files */
	const char *kallsyms; /* a copy of its /proc/kallsyms */
	const char *vmlinux;
	const char *symbols;  /* a folder, file or tarball that is searched by build id */
	bool without_inlines; /* stacks have no frames for inlined functions */
	bool with_lines;      /* frames have their file and line */
};

/* `path` may be "-" for standard input, and `options` NULL. An error leaves `*result` NULL. */
struct anyperf_error *anyperf_open(const char *path, const struct anyperf_options *options,
				   struct anyperf_recording **result);
/* Accepts NULL. */
void anyperf_close(struct anyperf_recording *recording);

enum anyperf_fact {
	ANYPERF_HOST,	      /* the recording machine's name */
	ANYPERF_ARCHITECTURE, /* as from uname -m */
	ANYPERF_KERNEL,	      /* as from uname -r */
	ANYPERF_CPU,
	ANYPERF_RECORDER_VERSION,
};

/* The results of these live as long as the recording. NULL: not recorded, or past the last. */
const char *anyperf_fact(const struct anyperf_recording *recording, enum anyperf_fact fact);
const char *anyperf_command_word(const struct anyperf_recording *recording, size_t index);
/* A pipe or a trace.dat may bring more events while its samples are read. */
const char *anyperf_event_name(const struct anyperf_recording *recording, size_t index);
bool anyperf_is_big_endian(const struct anyperf_recording *recording);

/*
 * What the last reading found: damage, lost samples, and files that names are wanted from. Lines of
 * printable text, valid until the next reading. Damage is no error: all that is whole is read.
 */
const char *anyperf_notes(const struct anyperf_recording *recording);
bool anyperf_is_damaged(const struct anyperf_recording *recording);

/* Samples. A sample, and all that is got from it, lives until its visitor returns. */

struct anyperf_sample;

/* Returns false to end the reading early. */
typedef bool anyperf_visitor(const struct anyperf_sample *sample, void *context);

/*
 * Calls `visit` for each sample in time order, on the caller's thread. A file may be read any
 * number of times, by this and by anyperf_get_totals(); a pipe only once.
 */
struct anyperf_error *anyperf_each_sample(struct anyperf_recording *recording,
					  anyperf_visitor *visit, void *context);

const char *anyperf_sample_event(const struct anyperf_sample *sample);
uint64_t anyperf_sample_time(const struct anyperf_sample *sample); /* nanoseconds; 0 if unknown */
uint64_t anyperf_sample_period(const struct anyperf_sample *sample);
const char *anyperf_sample_comm(const struct anyperf_sample *sample);
/* These give -1 if it was not recorded. */
int32_t anyperf_sample_pid(const struct anyperf_sample *sample);
int32_t anyperf_sample_tid(const struct anyperf_sample *sample);
int32_t anyperf_sample_cpu(const struct anyperf_sample *sample);

struct anyperf_frame;

/* From the sampled address outwards; NULL past the last. There is always one. */
const struct anyperf_frame *anyperf_sample_frame(const struct anyperf_sample *sample, size_t index);
/* Whether the stack is known to end before its root. */
bool anyperf_sample_is_truncated(const struct anyperf_sample *sample);

uint64_t anyperf_frame_address(const struct anyperf_frame *frame);
const char *anyperf_frame_function(const struct anyperf_frame *frame); /* NULL if unnamed */
const char *anyperf_frame_binary(const struct anyperf_frame *frame);
bool anyperf_frame_is_inlined(const struct anyperf_frame *frame);
/* Only `with_lines`. NULL and 0 if unknown. */
const char *anyperf_frame_file(const struct anyperf_frame *frame);
uint32_t anyperf_frame_line(const struct anyperf_frame *frame);

enum anyperf_value_kind {
	ANYPERF_ABSENT, /* there is no such field, or the payload is too short for it */
	ANYPERF_SIGNED,
	ANYPERF_UNSIGNED,
	ANYPERF_ADDRESS,
	ANYPERF_STRING,
	ANYPERF_ARRAY, /* its bytes are in the recording's order */
};

struct anyperf_value {
	enum anyperf_value_kind kind;
	uint64_t number;   /* a signed one is extended to 64 bits */
	const char *bytes; /* of a string or an array; no NUL need follow */
	size_t size;
};

/* A tracepoint's fields. NULL past the last, and for other events. */
const char *anyperf_sample_field_name(const struct anyperf_sample *sample, size_t index);
struct anyperf_value anyperf_sample_field(const struct anyperf_sample *sample, const char *name);
/* A tracepoint as its kernel would print it, in printable text; "" for other events. */
const char *anyperf_sample_trace(const struct anyperf_sample *sample);

/* Totals. They are counted on all processors, and must be freed before the recording is closed. */

struct anyperf_totals;

/* Only the library makes these, so more members may follow. */
struct anyperf_total {
	const char *event;
	const char *function; /* NULL for all the unnamed addresses of a binary */
	const char *binary;   /* without its folder */
	uint64_t samples, period;
	uint64_t samples_with_callees, period_with_callees;
};

struct anyperf_error *anyperf_get_totals(struct anyperf_recording *recording,
					 struct anyperf_totals **result);
/* By event, and then by period with callees, the greatest first; NULL past the last. */
const struct anyperf_total *anyperf_total_at(const struct anyperf_totals *totals, size_t index);
/* Accepts NULL. */
void anyperf_totals_free(struct anyperf_totals *totals);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
