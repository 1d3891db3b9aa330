#include "binary/symbols.h"

#include <string.h>

#include "base/heap.h"

bool symbols_add(struct symbols *symbols, u64 start, u64 size, const char *name, u32 rank)
{
	size = MIN(size, SYMBOL_MAX_SIZE);
	size = MIN(size, UINT64_MAX - start);
	if (!size)
		return true;
	return symbols->count < INT32_MAX &&
	       VECTOR_PUSH(symbols, (struct symbol){start, {name}, (u32)size, .rank = rank});
}

void symbols_free(struct symbols *symbols)
{
	free(symbols->items);
	free(symbols->buckets);
	arena_free(&symbols->arena);
	*symbols = (struct symbols){0};
}

struct bytes symbol_name(const struct symbols *symbols, const struct symbol *symbol)
{
	const char *end = strchrnul(symbol->name, symbols->suffix_mark);

	return (struct bytes){(const u8 *)symbol->name, (size_t)(end - symbol->name)};
}

static void replace_items(struct symbols *symbols, struct symbol *items, size_t count)
{
	free(symbols->items);
	symbols->items = items;
	symbols->count = symbols->capacity = count;
}

enum { RADIX_BITS = 11, RADIX = 1 << RADIX_BITS };

static void sort_by_digit(const struct symbol *from, struct symbol *to, size_t count,
			  unsigned shift)
{
	u32 places[RADIX + 1] = {0};

	for (size_t i = 0; i < count; i++)
		places[(from[i].start >> shift) % RADIX + 1]++;
	for (size_t digit = 1; digit < RADIX; digit++)
		places[digit] += places[digit - 1];
	for (size_t i = 0; i < count; i++)
		to[places[(from[i].start >> shift) % RADIX]++] = from[i];
}

/* A stable radix sort, over only those bits in which the addresses differ. */
static bool sort(struct symbols *symbols)
{
	u64 differing = 0;
	bool sorted = true;

	for (size_t i = 1; i < symbols->count; i++) {
		differing |= symbols->items[i].start ^ symbols->items[0].start;
		sorted &= symbols->items[i - 1].start <= symbols->items[i].start;
	}
	if (sorted)
		return true;

	struct symbol *spare = reallocarray(NULL, symbols->count, sizeof(*spare));

	if (!spare)
		return false;
	while (differing) {
		unsigned shift = (unsigned)__builtin_ctzll(differing);
		struct symbol *unsorted = symbols->items;

		sort_by_digit(unsorted, spare, symbols->count, shift);
		symbols->items = spare;
		spare = unsorted;
		differing &= ~((u64)(RADIX - 1) << shift);
	}
	symbols->capacity = symbols->count;
	free(spare);
	return true;
}

/* As in perf: by rank, then fewer leading underscores, then the longer name, then the first. */
static bool is_better_alias(const struct symbol *later, const struct symbol *earlier)
{
	if (later->rank != earlier->rank || !later->name || !earlier->name)
		return later->rank > earlier->rank;

	const char *a = later->name, *b = earlier->name;

	while (*a == '_' && *b == '_') {
		a++;
		b++;
	}
	if (*a == '_' || *b == '_')
		return *b == '_';
	return strlen(a) > strlen(b);
}

/* Leaves one symbol for each address, with its true size. A label inside a function goes. */
static void settle_aliases_and_sizes(struct symbols *symbols)
{
	struct symbol *items = symbols->items;
	size_t kept = 0;
	u64 covered_until = 0;

	for (size_t i = 0; i < symbols->count;) {
		struct symbol best = items[i];

		for (i++; i < symbols->count && items[i].start == best.start; i++) {
			/* Identical code folding leaves thousands of names at one address. */
			__builtin_prefetch(items[MIN(i + 8, symbols->count - 1)].name);
			if (is_better_alias(&items[i], &best))
				best = items[i];
		}
		if (best.rank & RANK_SIZED)
			covered_until = MAX(covered_until, symbol_end(&best));
		else if (best.start < covered_until)
			continue;
		else if (i < symbols->count && items[i].start < symbol_end(&best))
			best.size = (u32)(items[i].start - best.start);
		if (best.name)
			items[kept++] = best;
	}
	symbols->count = kept;
}

static bool add_piece(struct symbols *pieces, const struct symbol *whole, u64 start, u64 end)
{
	struct symbol piece = *whole;

	piece.start = start;
	piece.size = (u32)(end - start);
	piece.skipped = (u32)(start - whole->start);
	return VECTOR_PUSH(pieces, piece);
}

/* Gives each address to the covering symbol of the highest rank. */
static bool split_overlaps(struct symbols *symbols)
{
	struct symbol *next = symbols->items, *end = next + symbols->count;
	struct heap open = {0}; /* those that have begun, the highest rank first */
	struct symbols pieces = {0};
	bool ok = VECTOR_RESERVE(&pieces, symbols->count + symbols->count / 8);

	for (u64 at = 0; ok && (next < end || open.count);) {
		const struct symbol *top = open.count ? open.items[0].item : NULL;

		if (!top || (next < end && next->start == at)) {
			at = next->start;
			ok = heap_push(&open,
				       (struct heap_entry){UINT32_MAX - next->rank, 0, next});
			next++;
		} else if (symbol_end(top) <= at) {
			heap_pop(&open);
		} else {
			u64 until = MIN(symbol_end(top), next < end ? next->start : UINT64_MAX);

			ok = add_piece(&pieces, top, at, until);
			at = until;
		}
	}
	free(open.items);
	replace_items(symbols, pieces.items, pieces.count);
	return ok;
}

static bool make_disjoint(struct symbols *symbols)
{
	for (size_t i = 1; i < symbols->count; i++)
		if (symbol_end(&symbols->items[i - 1]) > symbols->items[i].start)
			return split_overlaps(symbols);
	VECTOR_EACH(symbols, symbol)
		symbol->skipped = 0;
	return true;
}

static bool build_buckets(struct symbols *symbols)
{
	if (!symbols->count)
		return true;

	/* A few far-off symbols must not make the buckets wide: they share the outermost ones. */
	size_t outliers = symbols->count / 64;

	symbols->base = symbols->items[outliers].start;

	u64 span = symbols->items[symbols->count - 1 - outliers].start - symbols->base;

	while (span >> symbols->shift > 2 * symbols->count)
		symbols->shift++;
	symbols->bucket_count = (size_t)(span >> symbols->shift) + 1;
	symbols->buckets = calloc(symbols->bucket_count + 1, sizeof(*symbols->buckets));
	if (!symbols->buckets)
		return false;
	VECTOR_EACH(symbols, symbol)
		symbols->buckets[symbols_bucket(symbols, symbol->start) + 1]++;
	for (size_t i = 0; i < symbols->bucket_count; i++)
		symbols->buckets[i + 1] += symbols->buckets[i];
	return true;
}

static void rank_by_position(struct symbols *symbols)
{
	for (size_t i = 0; i < symbols->count; i++)
		symbols->items[i].rank = (u32)i;
}

bool symbols_finish(struct symbols *symbols)
{
	if (!sort(symbols))
		return false;
	settle_aliases_and_sizes(symbols);
	rank_by_position(symbols);
	return make_disjoint(symbols) && build_buckets(symbols);
}

bool symbols_sort_as_log(struct symbols *symbols)
{
	rank_by_position(symbols);
	return sort(symbols);
}

bool symbols_finish_as_log(struct symbols *symbols)
{
	return symbols_sort_as_log(symbols) && make_disjoint(symbols) && build_buckets(symbols);
}
