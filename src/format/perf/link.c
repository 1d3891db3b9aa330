/*
 * Samples that need other records. One that reads its group's counters stands for a sample of each
 * member that has counted since the last reading. One whose user stack was deferred gets it from
 * a record that the kernel writes when the thread returns to user space.
 */
#include "base/put.h"
#include "format/perf/private.h"
#include "format/perf/sample.h"

/* A thread may sleep for ever, or its record may be lost: after this much, stop waiting. */
#define PATIENCE_BYTES MIB(256)

struct deferred_chain {
	u64 first_order, asked_at; /* of the earliest sample that awaits it */
	struct words chain;	   /* its data is NULL until it has come */
	u64 order;		   /* of the record that brought it */
};

struct last_value {
	u64 id;
	s32 tid;
	u64 value;
};

static u64 chain_key(s32 tid, u64 cookie)
{
	return hash_combine(hash_number((u32)tid), cookie);
}

static bool awaits_chain(const struct record *record, u64 *key)
{
	const struct words *chain = &record->sample.chain;

	if (record->kind != RECORD_SAMPLE || !(record->sample.fields & SAMPLE_CALLCHAIN) ||
	    !chain_is_deferred(chain))
		return false;
	*key = chain_key(record->tid, words_at(chain, chain->count - 1));
	return true;
}

static bool brings_chain(const struct record *record, bool big_endian, u64 *key,
			 struct words *chain)
{
	struct cursor body = cursor_over(record->body, big_endian);

	if (record->type != PERF_CALLCHAIN_DEFERRED)
		return false;
	*key = chain_key(record->tid, cursor_u64(&body));
	*chain = cursor_words(&body, cursor_u64(&body));
	return !body.overrun;
}

static void forget_chain(struct perf_reader *reader, u64 key)
{
	struct table_slot *slot = table_slot(&reader->deferred_chains, key, NULL, NULL);

	if (slot) {
		free(slot->item);
		table_remove(&reader->deferred_chains, slot);
	}
}

static struct error *keep_chain(struct perf_reader *reader, u64 key, struct deferred_chain entry)
{
	size_t size = 8 * entry.chain.count;
	struct deferred_chain *kept = malloc(sizeof(*kept) + size);

	forget_chain(reader, key);
	if (!kept || !table_add(&reader->deferred_chains, key, kept)) {
		free(kept);
		return error_no_memory();
	}
	*kept = entry;
	if (entry.chain.data)
		kept->chain.data = memcpy(kept + 1, entry.chain.data, size);
	return NULL;
}

struct error *link_note_deferred(struct perf_reader *reader, const u8 *bytes)
{
	struct deferred_chain entry = {reader->order, reader->base.bytes_scanned};
	struct record record;
	u64 key;

	if (!decode_record(reader->layout, bytes, &record))
		return NULL;

	bool brings = brings_chain(&record, reader->layout->big_endian, &key, &entry.chain);

	if (!brings && !awaits_chain(&record, &key))
		return NULL;

	struct deferred_chain *known = table_find(&reader->deferred_chains, key, NULL, NULL);

	if (known)
		entry.first_order = known->first_order = MIN(known->first_order, reader->order);
	else
		TRY_ALLOC(VECTOR_PUSH(&reader->awaited_chains, key));
	entry.order = reader->order;
	return known && !brings ? NULL : keep_chain(reader, key, entry);
}

/* A sample must wait for its chain, and for the mappings up to the chain's time. */
u64 link_horizon(struct perf_reader *reader)
{
	u64 horizon = ORDER_END;
	size_t kept = 0;

	VECTOR_EACH(&reader->awaited_chains, key) {
		struct deferred_chain *entry =
			table_find(&reader->deferred_chains, *key, NULL, NULL);

		if (!entry || (entry->chain.data &&
			       (entry->order < reader->settled || !reader->layout->timed)))
			continue;
		if (!entry->chain.data &&
		    reader->base.bytes_scanned - entry->asked_at > PATIENCE_BYTES) {
			forget_chain(reader, *key);
			continue;
		}
		horizon = MIN(horizon, entry->first_order);
		reader->awaited_chains.items[kept++] = *key;
	}
	reader->awaited_chains.count = kept;
	return horizon;
}

static bool same_counter(const void *item, const void *key)
{
	const struct last_value *a = item, *b = key;

	return a->id == b->id && a->tid == b->tid;
}

/* An inherited counter counts for each thread on its own, under one id. */
static struct last_value *last_value_of(struct perf_reader *reader, const struct record *record,
					u64 id)
{
	struct last_value key = {id,
				 attr_has(&record->event->attr, ATTR_INHERIT) ? record->tid : -1};
	u64 hash = hash_combine(hash_number(id), (u32)key.tid);
	struct last_value *last = table_find(&reader->counters, hash, same_counter, &key);

	if (last)
		return last;
	last = arena_copy(&reader->counter_arena, &key, sizeof(key));
	return last && table_add(&reader->counters, hash, last) ? last : NULL;
}

/* How far the counter has come since its last reading. */
static bool take_reading(struct perf_reader *reader, const struct record *record,
			 struct counter counter, u64 *period)
{
	struct last_value *last = last_value_of(reader, record, counter.id);

	if (!last)
		return false;
	/* A value below the last is that of a new thread with an old number. */
	*period = counter.value - (counter.value >= last->value ? last->value : 0);
	last->value = counter.value;
	return true;
}

static u64 *sum_of(struct perf_reader *reader, u64 id)
{
	u64 *sum = table_get(&reader->counter_sums, id);

	if (sum)
		return sum;
	sum = ARENA_NEW(&reader->counter_arena, u64);
	return sum && table_set(&reader->counter_sums, id, sum) ? sum : NULL;
}

/* Gives the sample's counters with the values that they have reached over all threads. */
static bool sum_counters(struct perf_reader *reader, const struct record *record,
			 struct words *result, struct arena *arena)
{
	*result = record->sample.counters;

	u8 *words = arena_copy(arena, result->data, 8 * result->count);

	for (size_t i = 0; words && i < sample_counter_count(record); i++) {
		struct counter counter = sample_counter(record, i);
		u64 period, *sum = sum_of(reader, counter.id);

		if (!sum || !take_reading(reader, record, counter, &period))
			return false;
		*sum += period;
		store_sized(words + 8 * counter.place, *sum, 8, result->big_endian);
	}
	result->data = words;
	return words;
}

static bool add_linked(struct refs *refs, struct ref ref, const struct link *link,
		       struct arena *arena)
{
	ref.link = arena_copy(arena, link, sizeof(*link));
	return ref.link && VECTOR_PUSH(refs, ref);
}

static bool add_members(struct perf_reader *reader, const struct ref *ref,
			const struct record *record, struct link link, struct refs *refs,
			struct arena *arena)
{
	for (size_t i = 0; i < sample_counter_count(record); i++) {
		struct counter counter = sample_counter(record, i);

		link.event = layout_event_by_id(ref->extent->layout, counter.id);
		if (!link.event)
			continue;
		if (!take_reading(reader, record, counter, &link.period))
			return false;
		if (link.period && !add_linked(refs, *ref, &link, arena))
			return false;
	}
	return true;
}

bool link_record(struct reader *base, const struct ref *ref, struct refs *refs, struct arena *arena)
{
	struct perf_reader *reader = (struct perf_reader *)base;
	struct link link = {0};
	struct record record;
	u64 key;

	if (!decode_ref(ref, &record))
		return VECTOR_PUSH(refs, *ref);
	if (brings_chain(&record, base->recording->big_endian, &key, &link.deferred_chain))
		forget_chain(reader, key);
	if (record.kind != RECORD_SAMPLE)
		return VECTOR_PUSH(refs, *ref);

	const struct deferred_chain *entry =
		awaits_chain(&record, &key) ? table_find(&reader->deferred_chains, key, NULL, NULL)
					    : NULL;

	if (entry && entry->chain.data) {
		link.deferred_order = entry->order;
		link.deferred_chain = entry->chain;
		link.deferred_chain.data =
			arena_copy(arena, entry->chain.data, 8 * entry->chain.count);
		if (!link.deferred_chain.data)
			return false;
	}
	if (sample_counter_count(&record)) {
		if (!reader->sums_counters)
			return add_members(reader, ref, &record, link, refs, arena);
		if (!sum_counters(reader, &record, &link.counters, arena))
			return false;
	}
	return add_linked(refs, *ref, &link, arena);
}

void link_free(struct perf_reader *reader)
{
	struct deferred_chain *entry;

	TABLE_EACH(&reader->deferred_chains, entry)
		free(entry);
	table_free(&reader->deferred_chains);
	VECTOR_FREE(&reader->awaited_chains);
	table_free(&reader->counters);
	table_free(&reader->counter_sums);
	arena_free(&reader->counter_arena);
}
