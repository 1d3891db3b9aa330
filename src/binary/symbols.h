/* A table of named address ranges: filled once, then searched by any number of threads. */
#pragma once

#include "base/arena.h"
#include "base/vector.h"

enum { SYMBOL_MAX_SIZE = INT32_MAX };

/* Of the symbols at one address, the one with the highest rank is kept. */
enum symbol_rank {
	RANK_GLOBAL = 1,
	RANK_NOT_WEAK = 2,
	RANK_TYPED = 4,
	RANK_SIZED = 8, /* without this, `size` is a limit: the symbol ends at the next one */
};

struct symbol {
	u64 start;
	union {
		const char *name; /* borrowed; NULL only marks where the symbol before it ends */
		const void *item; /* in a log of other things than names */
	};
	u32 size : 31;
	u32 is_plt_stub : 1;
	union {
		u32 rank;    /* while the table is filled */
		u32 skipped; /* afterwards: if another symbol splits this one, the bytes before */
	};
};

struct symbols {
	VECTOR_MEMBERS(struct symbol);
	char suffix_mark; /* a name ends at this character, if it is not NUL */
	struct arena arena;

	/* For each equal part of the addresses from `base`, the symbols that start before it. */
	u32 *buckets;
	size_t bucket_count;
	u64 base;
	unsigned shift;
};

/* A `size` of 0 adds nothing. These return false when memory runs out. */
MUST_CHECK bool symbols_add(struct symbols *symbols, u64 start, u64 size, const char *name,
			    u32 rank);
/* Sorts, picks among aliases, and lets an inner symbol interrupt the one around it. */
MUST_CHECK bool symbols_finish(struct symbols *symbols);
/* For code that was replaced over time: what was added later hides what was added before. */
MUST_CHECK bool symbols_finish_as_log(struct symbols *symbols);
/* Only its first step: by address, and each ranked by when it was added. */
MUST_CHECK bool symbols_sort_as_log(struct symbols *symbols);
void symbols_free(struct symbols *symbols);

struct bytes symbol_name(const struct symbols *symbols, const struct symbol *symbol);

static inline u64 symbol_end(const struct symbol *symbol)
{
	return symbol->start + symbol->size;
}

static inline size_t symbols_bucket(const struct symbols *symbols, u64 address)
{
	u64 bucket = address < symbols->base ? 0 : (address - symbols->base) >> symbols->shift;

	return (size_t)MIN(bucket, symbols->bucket_count - 1);
}

/* The symbol that covers `address`, or NULL. */
static inline const struct symbol *symbols_find(const struct symbols *symbols, u64 address)
{
	if (!symbols->buckets)
		return NULL;

	const u32 *bucket = &symbols->buckets[symbols_bucket(symbols, address)];
	size_t first = bucket[0] - (bucket[0] > 0);
	const struct symbol *symbol = &symbols->items[first];

	for (size_t count = bucket[1] - first; count > 1; count -= count / 2)
		symbol += symbol[count / 2].start <= address ? count / 2 : 0;
	return address - symbol->start < symbol->size ? symbol : NULL;
}

/* A table that is finished as a log never reads its names, so it can map addresses to anything. */
MUST_CHECK static inline bool symbols_add_item(struct symbols *symbols, u64 start, u64 size,
					       const void *item)
{
	return symbols_add(symbols, start, size, item, 0);
}

static inline const void *symbols_find_item(const struct symbols *symbols, u64 address)
{
	const struct symbol *symbol = symbols_find(symbols, address);

	return symbol ? symbol->item : NULL;
}
