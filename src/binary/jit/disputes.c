#include "binary/jit/disputes.h"

static int by_rank(const void *left, const void *right)
{
	return COMPARE(((const struct symbol *)left)->rank, ((const struct symbol *)right)->rank);
}

static struct symbol *first_to_end(struct rivals *rivals)
{
	struct symbol *first = rivals->items;

	VECTOR_EACH(rivals, rival)
		if (symbol_end(rival) < symbol_end(first))
			first = rival;
	return first;
}

/* Whoever finds no room ends before all that did, so is not missed once they are few again. */
static void add_rival(struct rivals *rivals, struct symbol symbol, const struct arbiter *arbiter)
{
	struct symbol *place = NULL;

	VECTOR_EACH(rivals, rival)
		if (arbiter->agree(rival->item, symbol.item))
			place = rival;
	if (!place && rivals->count < COUNT_OF(rivals->items)) {
		rivals->items[rivals->count++] = symbol;
		return;
	}
	place = place ?: first_to_end(rivals);
	if (symbol_end(&symbol) > symbol_end(place))
		*place = symbol;
}

/* Covers what is disputed between two addresses, and drops the rivals that end there. */
static bool settle_disputes(struct symbols *symbols, struct rivals *rivals, u64 at, u64 until,
			    const struct arbiter *arbiter)
{
	while (rivals->count && at < until) {
		u64 end = MIN(symbol_end(first_to_end(rivals)), until);
		const void *item = NULL;

		qsort(rivals->items, rivals->count, sizeof(*rivals->items), by_rank);
		if (rivals->count > 1 && rivals->count <= MOST_RIVALS && arbiter->merge &&
		    !arbiter->merge(rivals, &symbols->arena, &item))
			return false;
		if (rivals->count > 1 && !symbols_add_item(symbols, at, end - at, item))
			return false;
		at = end;
		for (size_t i = rivals->count; i--;)
			if (symbol_end(&rivals->items[i]) == at)
				rivals->items[i] = rivals->items[--rivals->count];
	}
	return true;
}

bool symbols_finish_with_disputes(struct symbols *symbols, const struct arbiter *arbiter)
{
	struct symbols sorted = {0};
	struct rivals rivals = {0};
	bool ok = VECTOR_RESERVE(&sorted, symbols->count);

	for (; ok && sorted.count < symbols->count; sorted.count++)
		sorted.items[sorted.count] = symbols->items[sorted.count];
	ok = ok && symbols_sort_as_log(&sorted);
	for (size_t i = 0; ok && i < sorted.count; i++) {
		u64 next = i + 1 < sorted.count ? sorted.items[i + 1].start : UINT64_MAX;

		add_rival(&rivals, sorted.items[i], arbiter);
		ok = settle_disputes(symbols, &rivals, sorted.items[i].start, next, arbiter);
	}
	symbols_free(&sorted);
	return ok && symbols_finish_as_log(symbols);
}
