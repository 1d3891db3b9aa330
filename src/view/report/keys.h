/* The sort keys: what tells a report's rows apart, and how each of these things is shown. */
#pragma once

#include "base/json.h"
#include "view/report/task_names.h"

/* What a key finds. Names are interned, so equal values of different files merge. */
struct value {
	s64 number;
	const struct name *name;
	const struct name *place;   /* the binary that an unnamed address lies in */
	enum trace_value_kind kind; /* of a field */
};

/* Where a key looks. */
struct subject {
	const struct tally *tally;
	const struct function *function; /* one frame of the tally's stack */
	const struct name *event;
	const struct task_names *tasks;
	const struct key *key;
};

struct key {
	const char *name;
	const char *alias; /* may be NULL */
	const char *heading;
	bool of_frame; /* it looks at the subject's function, and at nothing else */
	struct profile_options needs;
	struct value (*value)(const struct subject *subject);
	void (*text)(struct text *text, const struct value *value);
	void (*json)(struct json *json, const char *key, const struct value *value);
	size_t field; /* its place among the tally's fields, if it is one */
};

enum { MAX_KEYS = 24 };

struct keys {
	const struct key *items[MAX_KEYS];
	size_t count;
	struct key fields[MAX_FIELDS];
	size_t field_count;
};

/* Reads the argument of --sort, which may be NULL. */
MUST_CHECK struct error *keys_parse(struct keys *keys, const char *list,
				    const struct session *session);
/* Once all events are known: fails if a key was taken for a field that none of them has. */
MUST_CHECK struct error *keys_check(const struct keys *keys, const struct session *session);
struct profile_options keys_needs(const struct keys *keys);
bool keys_begin_with_function(const struct keys *keys);
void keys_text(const struct keys *keys, size_t index, struct value value, struct text *text);
/* Whether the filters name a single thing that this key shows. */
bool key_is_pinned(const struct key *key, const struct filter_options *filter);

int value_compare(const struct value *a, const struct value *b);

/* A function as graphs show it: its name, or else "[unknown] in" and its binary's. */
void function_text(struct text *text, const struct function *function);
