/*
 * The kernel's description of its tracing, as perf's TRACING_DATA section and trace.dat store it:
 * a start, and then parts. They follow each other, except in version 7 of trace.dat.
 */
#pragma once

#include "format/recording.h"

#define TRACING_MAGIC "\x17\x08\x44tracing"

enum tracing_part {
	TRACING_PAGE_LAYOUT,
	TRACING_FTRACE_FORMATS,
	TRACING_EVENT_FORMATS,
	TRACING_KALLSYMS,
	TRACING_PRINTK_FORMATS,
	TRACING_COMMAND_NAMES,
	TRACING_PART_COUNT,
};

struct tracing_header {
	struct recording *recording;
	const char *version;
	bool big_endian;
	u8 long_size; /* the recorder's, until the page layout gives the kernel's */
	u32 page_size;
	u32 page_data_offset;	    /* where the events of a ring-buffer page begin */
	struct bytes command_names; /* lines of "PID NAME" */
};

bool tracing_recognise(struct bytes start);

/*
 * These give ERROR_DAMAGED for bad input, and keep what came before it. Formats and kallsyms go to
 * the recording, which borrows the cursor's bytes. The start sets the cursor's byte order.
 */
MUST_CHECK struct error *tracing_read_start(struct tracing_header *header, struct cursor *cursor);
MUST_CHECK struct error *tracing_read_part(struct tracing_header *header, enum tracing_part part,
					   struct cursor *cursor);
/* Reads the first `count` parts in a row. */
MUST_CHECK struct error *tracing_read_parts(struct tracing_header *header, unsigned count,
					    struct cursor *cursor);

/* Takes the formats of a perf.data from its TRACING_DATA section. */
MUST_CHECK struct error *tracing_apply_section(struct recording *recording, struct bytes section);
