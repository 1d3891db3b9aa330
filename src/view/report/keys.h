/* The sort keys: what tells a report's rows apart, and how each of these things is shown. */
#pragma once

#include "base/json.h"
#include "view/report/task_names.h"

/* What a key finds. Names are interned, so equal values of different files merge. */
struct value {
	s64 number;
	const struct name *name;
	const struct name *place; /* the binary that an unnamed address lies in */
};

/* Where a key looks. */
struct subject {
	const struct tally *tally;
	const struct function *function; /* one frame of the tally's stack */
	const struct name *event;
	const struct task_names *tasks;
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
};

enum { MAX_KEYS = 16 };

struct keys {
	const struct key *items[MAX_KEYS];
	size_t count;
};

/* Reads the argument of --sort, which may be NULL. */
MUST_CHECK struct error *keys_parse(struct keys *keys, const char *list);
struct profile_options keys_needs(const struct keys *keys);
bool keys_begin_with_function(const struct keys *keys);
void keys_text(const struct keys *keys, size_t index, struct value value, struct text *text);
/* Whether the filters name a single thing that this key shows. */
bool key_is_pinned(const struct key *key, const struct filter_options *filter);

int value_compare(const struct value *a, const struct value *b);

/* A function as graphs show it: its name, or else "[unknown] in" and its binary's. */
void function_text(struct text *text, const struct function *function);
