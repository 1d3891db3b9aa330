/* Samples a target into a perf.data, and packs what is needed to read it elsewhere. */
#pragma once

#include "base/notes.h"
#include "event/parse.h"
#include "record/target.h"

enum call_graph { CALL_GRAPH_NONE, CALL_GRAPH_FP, CALL_GRAPH_DWARF, CALL_GRAPH_LBR };

enum { DEFAULT_FREQUENCY = 4000, DEFAULT_STACK_SIZE = 8192, LARGEST_STACK_SIZE = 65528 };

/* Zero means the default throughout. */
struct record_options {
	struct target_request target;
	const char *output; /* "-" for standard output */
	u64 duration;	    /* nanoseconds */
	size_t ring_size;   /* bytes for each processor: a power of two, and at least a page */
	int compression;    /* a level of zstd */
	bool no_pack, no_inherit;

	u64 frequency, period; /* at most one of them; a frequency is cut to the kernel's limit */
	enum call_graph call_graph;
	u32 stack_size; /* for CALL_GRAPH_DWARF */
	u16 max_stack;	/* for CALL_GRAPH_FP */
	bool has_clock;
	int clock;
	bool data_addresses, branches, sample_cpu, raw_samples, periods, switch_events;
	bool only_user, only_kernel;
};

struct record_result {
	u64 samples, lost;
	bool overflowed;     /* a ring did; the kernel also counts other losses */
	u64 size;	     /* of the whole output */
	size_t packed_files; /* 0 if it is not packed */
	int status;	     /* as from target_close(), also after an error */
};

/*
 * Completes the attributes of `choices`, which stand for cycles if there are none, and records
 * until the target ends. See record/target.h for what this does with signals.
 */
MUST_CHECK struct error *recorder_run(const struct record_options *options,
				      struct event_choices *choices, struct notes *notes,
				      struct record_result *result);
