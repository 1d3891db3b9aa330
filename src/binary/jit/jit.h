/*
 * Generated code over time. A jitdump is a binary in which every function that was ever loaded has
 * offsets of its own, so only the step from an address to an offset depends on the time. All of
 * these are thread-safe, and load the dump if they need it.
 */
#pragma once

#include "binary/binary.h"

/* A runtime announces its dump by mapping it. */
bool binary_is_jitdump(const struct binary *binary);

/* The first and last times at which the dump's process has the code that it has at `time`. */
struct jit_span {
	u64 from, until;
};

struct jit_span jitdump_span(struct binary *dump, u64 time);

/* A process's code as of a time. A forked child keeps its parent's as of the fork. */
struct jit_view {
	struct binary *dump; /* NULL: none */
	u64 time;
	bool is_inherited;
};

/* Whether a dump may know better what such a mapping holds. */
bool binary_may_hold_generated_code(const struct binary *binary);
/* What lay at `address`, which is in a mapping of `mapped`. */
struct placement jitdump_place(const struct jit_view *view, struct placement mapped, u64 address);
