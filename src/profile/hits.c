#include "profile/hits.h"

/* Fresh memory is dear, so only a long recording gets the large cache. */
enum { SMALL_CACHE_BITS = 10, LARGE_CACHE_BITS = 16 };
enum { NAMED_TOGETHER = 64 };

static struct hit *place_of(const struct hits *hits, const struct hit *hit)
{
	u64 hash = (hit->offset + (uintptr_t)hit->origin) * GOLDEN_RATIO;

	return &hits->cache[hash >> (64 - hits->cache_bits)];
}

/* In two passes, since the cache misses of short and like steps overlap. */
static bool name_some(const struct hit *hits, size_t count, struct tally *key,
		      struct tallies *tallies, struct addresses *addresses)
{
	struct frame places[NAMED_TOGETHER];

	for (size_t i = 0; i < count; i++)
		if (hits[i].origin)
			places[i].function =
				binary_function_at(hits[i].origin->stack[0]->binary, hits[i].offset,
						   &places[i].displacement);
	for (size_t i = 0; i < count; i++) {
		if (!hits[i].origin)
			continue;
		places[i].offset = hits[i].offset;
		*key = *hits[i].origin;
		key->weight = hits[i].weight;
		key->stack[0] = places[i].function;
		if (!tallies_add(tallies, key) ||
		    (addresses && !addresses_add(addresses, key->event, &places[i], key->weight)))
			return false;
	}
	return true;
}

static bool name_each(const struct hit *hits, size_t count, struct tallies *tallies,
		      struct addresses *addresses)
{
	struct tally *key = tallies_key(tallies, 1);

	for (size_t i = 0; key && i < count; i += NAMED_TOGETHER)
		if (!name_some(&hits[i], MIN(count - i, NAMED_TOGETHER), key, tallies, addresses))
			return false;
	return key;
}

static inline bool settle(struct hits *hits, const struct hit *hit)
{
	struct hit *place = place_of(hits, hit);

	if (likely(place->offset == hit->offset && place->origin == hit->origin)) {
		add_weight(&place->weight, hit->weight);
		return true;
	}
	if (place->origin && !VECTOR_PUSH(&hits->unnamed, *place))
		return false;
	*place = *hit;
	return true;
}

static bool resize_cache(struct hits *hits, unsigned bits)
{
	struct hit *old = hits->cache, *cache = calloc(BIT(bits), sizeof(*cache));
	size_t old_size = old ? BIT(hits->cache_bits) : 0;
	bool enough = cache;

	if (!cache)
		return false;
	hits->cache = cache;
	hits->cache_bits = bits;
	for (size_t i = 0; i < old_size; i++)
		enough &= !old[i].origin || settle(hits, &old[i]);
	free(old);
	return enough;
}

static bool name_evicted(struct hits *hits, struct tallies *tallies)
{
	size_t count = hits->unnamed.count;

	hits->unnamed.count = 0;
	return name_each(hits->unnamed.items, count, tallies, hits->addresses);
}

static bool make_room(struct hits *hits, struct tallies *tallies)
{
	if (!hits->cache || hits->cache_bits == SMALL_CACHE_BITS)
		return resize_cache(hits, hits->cache ? LARGE_CACHE_BITS : SMALL_CACHE_BITS);
	return name_evicted(hits, tallies);
}

bool hits_add(struct hits *hits, struct tallies *tallies, const struct tally *origin, u64 offset,
	      u64 period)
{
	struct hit *hit = &hits->in_flight[hits->count++ % HITS_IN_FLIGHT];

	if (unlikely(hits->unnamed.count >= 2 * BIT(hits->cache_bits) || !hits->cache) &&
	    !make_room(hits, tallies))
		return false;
	if (hit->origin && !settle(hits, hit))
		return false;
	*hit = (struct hit){origin, offset, {1, period}};
	__builtin_prefetch(place_of(hits, hit), 1);
	return true;
}

bool hits_name_all(struct hits *hits, struct tallies *tallies)
{
	return !hits->cache ||
	       (name_each(hits->in_flight, HITS_IN_FLIGHT, tallies, hits->addresses) &&
		name_each(hits->cache, BIT(hits->cache_bits), tallies, hits->addresses) &&
		name_evicted(hits, tallies));
}

void hits_free(struct hits *hits)
{
	free(hits->cache);
	VECTOR_FREE(&hits->unnamed);
}
