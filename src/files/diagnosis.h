/* What is known of one used binary, in words. */
#pragma once

#include "base/json.h"
#include "binary/search/findings.h"
#include "files/usage.h"

struct diagnosis {
	struct used_binary use; /* first, to be sorted by */
	struct findings findings;
	const char *problem, *remedy; /* NULL if all is well */
	const char *command;	      /* to run after the remedy; may be NULL */
};

struct diagnoses {
	VECTOR_MEMBERS(struct diagnosis);
	u64 samples;
	struct arena arena;
};

/* The session must keep the evidence of its search. */
MUST_CHECK struct error *diagnoses_make(const struct session *session, const struct usage *usage,
					struct diagnoses *diagnoses);
void diagnoses_free(struct diagnoses *diagnoses);

const char *standing_name(enum standing standing);
/* What came of looking in a place, without its path. */
void place_outcome(const struct refusal *place, struct text *text);
/* Members "samples" and "binaries" of an open object. */
void diagnoses_json(const struct diagnoses *diagnoses, bool with_places, struct json *json);
