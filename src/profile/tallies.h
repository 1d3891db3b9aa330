/* A set of tallies, in which samples that are alike add up. Not thread-safe. */
#pragma once

#include "base/table.h"
#include "profile/profile.h"

/* A zeroed one is ready. */
struct tallies {
	struct table table;
	struct arena arena;
	struct tally *key; /* room to describe a sample in */
	size_t key_capacity;
};

static inline size_t tally_size(size_t depth)
{
	return sizeof(struct tally) + depth * sizeof(const struct function *);
}

/* Whether all but the stack and the weight are the same. */
static inline bool same_origin(const struct tally *a, const struct tally *b)
{
	/* Side by side, pid and tid would be read as one word, which stalls after two writes. */
	return a->pid == b->pid && a->event == b->event && a->tid == b->tid && a->comm == b->comm &&
	       a->cpu == b->cpu && a->fields == b->fields;
}

/* These give NULL when memory runs out. The key has room for `depth` frames. */
struct tally *tallies_key(struct tallies *tallies, size_t depth);
/* Adds the weight of `key` to the tally that is like it, which is made if need be. */
struct tally *tallies_add(struct tallies *tallies, const struct tally *key);

/* The tallies of `from` stay in its arena. */
MUST_CHECK bool tallies_merge(struct tallies *into, const struct tallies *from);
/* Gives each tally of `into` the index of the one that is like it in `all`. */
void tallies_copy_indexes(struct tallies *into, const struct tallies *all);
/* Frees all but the arena. */
void tallies_finish(struct tallies *tallies);
