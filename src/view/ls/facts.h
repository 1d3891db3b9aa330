/* The facts of a listing in words, for the table and the long form. */
#pragma once

#include "view/ls/ls.h"

enum fact {
	FACT_FILE,
	FACT_WHEN,
	FACT_HOST,
	FACT_ARCH,
	FACT_KERNEL,
	FACT_DURATION,
	FACT_SIZE,
	FACT_STATE,
	FACT_EVENTS,
	FACT_COMMAND,
	FACT_COUNT,
};

#define UNKNOWN_FACT "-"

const char *fact_name(enum fact fact);
/* Escaped. `brief` leaves out what tells least, for a terminal. */
void text_fact(struct text *text, const struct summary *summary, enum fact fact, bool brief);

MUST_CHECK struct error *ls_table(const struct summaries *listing, size_t width,
				  struct output *output);
