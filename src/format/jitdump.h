/* The log of generated code that perf's jitdump-specification.txt describes. */
#pragma once

#include "base/cursor.h"
#include "base/text.h"

struct jitdump {
	u32 elf_machine, pid;
	bool has_arch_times;   /* they count the processor's cycles, and not nanoseconds */
	struct cursor rest;    /* has `overrun` once a record was cut or damaged */
	bool may_lack_a_block; /* it ends where a buffer would, and has not been closed */
	u64 last_time;	       /* the greatest so far, that of a cut record included */
};

enum jitdump_kind { JITDUMP_LOAD, JITDUMP_MOVE, JITDUMP_LINES, JITDUMP_UNWINDING = 4 };

/* Lines and unwind tables come before the load that they belong to. */
struct jitdump_record {
	enum jitdump_kind kind;
	u64 time;
	u32 pid;		  /* of a load or a move */
	u64 address, size, index; /* of the code; a move has its new address */
	const char *name;
	struct bytes fields; /* all that was parsed, but for the code */
	struct bytes code;   /* may be left out */
	struct bytes lines;  /* for jitdump_next_line() */
	struct bytes eh_frame;
};

struct jitdump_line {
	u64 address;
	u32 line;
	const char *file; /* NULL: that of the line before */
};

/* The PID of a path that ends in "/jit-PID.dump"; otherwise 0. */
u32 jitdump_pid_in_path(struct bytes path);

/* False if this is no jitdump. Records borrow from `content`. */
bool jitdump_open(struct jitdump *dump, struct bytes content);
/* Skips records of other kinds. False at the end, or where the file is cut or damaged. */
bool jitdump_next(struct jitdump *dump, struct jitdump_record *record);
bool jitdump_next_line(struct cursor *lines, struct jitdump_line *line);

/* Writes out the header and the parsed records of `content`, and nothing else. */
void jitdump_copy(struct text *out, struct bytes content);
