/* Which fields `script` prints for an event: perf's defaults, and what -F makes of them. */
#pragma once

#include "profile/session.h"

enum field {
	FIELD_COMM = 1 << 0,
	FIELD_PID = 1 << 1,
	FIELD_TID = 1 << 2,
	FIELD_CPU = 1 << 3,
	FIELD_TIME = 1 << 4,
	FIELD_PERIOD = 1 << 5,
	FIELD_EVENT = 1 << 6,
	FIELD_TRACE = 1 << 7,
	FIELD_IP = 1 << 8,
	FIELD_SYM = 1 << 9,
	FIELD_SYMOFF = 1 << 10,
	FIELD_DSO = 1 << 11,
	FIELD_DSOFF = 1 << 12,
	FIELD_ADDR = 1 << 13,
	FIELD_DATA_SRC = 1 << 14,
	FIELD_WEIGHT = 1 << 15,
	FIELD_INS_LAT = 1 << 16,
	FIELD_RETIRE_LAT = 1 << 17,
	FIELD_IREGS = 1 << 18,
	FIELD_UREGS = 1 << 19,
	FIELD_BRSTACK = 1 << 20,
	FIELD_BRSTACKSYM = 1 << 21,
	FIELD_PHYS_ADDR = 1 << 22,
	FIELD_DATA_PAGE_SIZE = 1 << 23,
	FIELD_CODE_PAGE_SIZE = 1 << 24,
	FIELD_SRCLINE = 1 << 25,
};

/* perf lets -F choose for each type of event. */
struct field_choice {
	struct field_change {
		bool replaces_defaults;
		u32 added, removed;
	} by_type[EVENT_BREAKPOINT + 2]; /* the last is for all other types */
};

/* Applies one argument of -F, such as "comm,ip", "+addr,-dso" or "sw:time". */
MUST_CHECK struct error *field_choice_parse(struct field_choice *choice, const char *list);
/* Fails if a field that was asked for is in no event's samples. */
MUST_CHECK struct error *field_choice_check(const struct field_choice *choice,
					    const struct session *session);
/* The chosen fields that the event's samples have. */
u32 fields_of_event(const struct field_choice *choice, const struct event *event, bool with_stacks);
