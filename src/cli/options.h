/* Options as tables. Parsing and --help are both made from them. */
#pragma once

#include "base/error.h"
#include "base/vector.h"

struct strings {
	VECTOR_MEMBERS(const char *);
};

/* What an option stores at its offset. */
enum option_type {
	OPTION_FLAG,	 /* bool */
	OPTION_CHOICE,	 /* an enum, set to `value`; of several options, the last wins */
	OPTION_STRING,	 /* const char * */
	OPTION_OPTIONAL, /* const char *, which is "" if no argument follows */
	OPTION_LIST,	 /* struct strings; may be repeated */
	OPTION_SEQUENCE, /* the same, shared by options whose order matters: name, value, ... */
	OPTION_NUMBER,	 /* unsigned, from 1 to `value` */
	OPTION_PERCENT,	 /* double, from 0 to 100 */
	OPTION_ALWAYS,	 /* nothing: it asks for what anyperf does anyway */
};

struct option_spec {
	const char *name;
	char letter; /* may be 0 */
	enum option_type type;
	size_t offset;	      /* in the command's arguments */
	const char *argument; /* its name in the help; NULL if the option takes none */
	const char *help;     /* may have several lines */
	int value;
	const char *alias; /* a second name */
	/*
	 * Whether a word is meant for it: for OPTION_OPTIONAL, even if a file has that name; for
	 * others, even if an earlier option has the same long name.
	 */
	bool (*claims)(const char *word);
};

/* One of perf's flags that is not implemented. */
struct refused_flag {
	const char *name;
	char letter;
};

struct option_group {
	const char *title;
	const struct option_spec *options; /* ended by one without a name */
};

struct syntax {
	const struct option_group *const *groups; /* ended by NULL */
	const struct refused_flag *refused;	  /* ended by one without a name; may be NULL */
	bool takes_command; /* the first operand ends the options; a NULL follows the last */
};

/* A shared option has no letter in a command where perf gives that letter another meaning. */
char option_letter(const struct syntax *syntax, const struct option_spec *option);

/* Skips `words[0]`. Stores the options in `arguments`, and adds all other words to `operands`. */
MUST_CHECK struct error *options_parse(const struct syntax *syntax, int count, char **words,
				       void *arguments, struct strings *operands);
/* Frees the lists in `arguments`. */
void options_free(const struct syntax *syntax, void *arguments);
