/*
 * A target hands any bytes to one family of parsers. It runs in a folder that its seeds_ function
 * has furnished, and aborts if the library breaks a promise.
 */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct target {
	const char *name;
	/* Gives the size of what it made of the input, which is 0 if it understood nothing. */
	size_t (*read)(struct bytes input, unsigned way);
	unsigned ways;
};

extern const struct target target_perf_data, target_trace_dat, target_formats, target_packed,
	target_jit, target_kallsyms, target_elf, target_code, target_events;

const struct target *target_named(const char *name);
/* The input's last byte chooses the way in which the rest is read. */
size_t target_run(const struct target *target, struct bytes input);

/* For the targets. */

_Noreturn void promise_broken(const char *promise, const char *file, int line);

#define PROMISE(condition) ((condition) ? (void)0 : promise_broken(#condition, __FILE__, __LINE__))

/* Frees the error, which must say something. */
bool succeeds(struct error *error);
/* The text must be safe on a terminal. Frees it, and gives its length. */
size_t shown(struct text *text);
/* A copy without slack, and for the next function with a NUL. The caller frees it. */
u8 *exact_copy(struct bytes bytes);
char *string_copy(struct bytes bytes);
