/*
 * Errors are values. A function that can fail returns NULL on success and otherwise an error,
 * which the caller passes on or frees.
 */
#pragma once

#include "base/types.h"

enum error_kind {
	ERROR_FAILED,	   /* the system refused, or the input cannot be used at all */
	ERROR_NO_MEMORY,   /* says nothing of the input, so no caller goes on without it */
	ERROR_USAGE,	   /* the request makes no sense */
	ERROR_DAMAGED,	   /* part of the input is bad; a caller may go on without that part */
	ERROR_PIPE_CLOSED, /* the reader of the output has left */
};

struct error {
	enum error_kind kind;
	const char *message; /* one line, not yet escaped */
};

/* None of these returns NULL. */
#define ERROR_MAKER __attribute__((returns_nonnull, cold)) MUST_CHECK

ERROR_MAKER struct error *error_new(enum error_kind kind, const char *format, ...)
	PRINTF_LIKE(2, 3);
/* Appends the text of errno. */
ERROR_MAKER struct error *error_from_errno(const char *format, ...) PRINTF_LIKE(1, 2);
ERROR_MAKER struct error *error_no_memory(void);
/* Puts "PREFIX: " before the message. Consumes `error`. */
ERROR_MAKER struct error *error_prefix(struct error *error, const char *format, ...)
	PRINTF_LIKE(2, 3);
void error_free(struct error *error);

/* For a step that may fail: frees its error and gives NULL, unless memory ran out. */
MUST_CHECK struct error *error_forgive(struct error *error);

/* Returns the earlier of two results that may both be errors, and frees the other. */
MUST_CHECK struct error *error_first(struct error *first, struct error *second);

/* Returns from the calling function if `call` fails. */
#define TRY(call)                               \
	do {                                    \
		struct error *failure = (call); \
		if (unlikely(failure))          \
			return failure;         \
	} while (0)

/* Returns from the calling function if an allocation gave NULL or false. */
#define TRY_ALLOC(result)                         \
	do {                                      \
		if (unlikely(!(result)))          \
			return error_no_memory(); \
	} while (0)
