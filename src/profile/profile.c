#include "profile/profile.h"

#include "base/pool.h"
#include "profile/walk.h"

/* One worker's share of the totals. */
struct counter {
	PER_JOB struct table tallies;
	struct arena arena;
	struct tally *key; /* the current sample, in the shape of a tally */
	size_t key_capacity;
};

struct counting {
	const struct profile_options *options;
	struct counter *counters;
};

static size_t tally_size(size_t depth)
{
	return sizeof(struct tally) + depth * sizeof(const struct function *);
}

static inline u64 tally_hash(const struct tally *tally)
{
	u64 hash = (uintptr_t)tally->event + 31 * (uintptr_t)tally->comm +
		   ((u64)(u32)(tally->tid + 1021 * tally->cpu) << 32 | (u32)tally->pid);

	for (u32 i = 0; i < tally->depth; i++)
		hash = hash_pointer(hash, tally->stack[i]);
	return hash_number(hash);
}

static inline bool tallies_alike(const void *item, const void *key)
{
	const struct tally *a = item, *b = key;

	if (a->event != b->event || a->comm != b->comm || a->pid != b->pid || a->tid != b->tid ||
	    a->cpu != b->cpu || a->depth != b->depth)
		return false;
	for (u32 i = 0; i < a->depth; i++)
		if (a->stack[i] != b->stack[i])
			return false;
	return true;
}

static void add_weight(struct weight *sum, struct weight weight)
{
	sum->samples += weight.samples;
	sum->period = add_saturating(sum->period, weight.period);
}

/* A sample that the filters exclude has no stack, and counts only towards its event's total. */
static void describe(struct tally *key, const struct profile_options *options,
		     const struct visit *visit)
{
	const struct record *record = &visit->record;
	const struct frame *frames = visit->stack.frames.items;
	size_t count = visit->stack.frames.count;

	*key = (struct tally){
		visit->source,
		record->event,
		options->by_comm ? visit->thread->comm : NULL,
		options->by_pid ? record->pid : -1,
		options->by_tid ? record->tid : -1,
		options->by_cpu ? record->cpu : -1,
		.weight = {1, record->sample.period},
	};
	if (visit->excluded)
		return;
	/* Not every kernel begins the chain with the sampled address. */
	if (!count || frames[0].function != visit->place.function)
		key->stack[key->depth++] = visit->place.function;
	for (size_t i = 0; i < count; i++)
		key->stack[key->depth + i] = frames[i].function;
	key->depth += (u32)count;
}

static struct error *count_sample(void *context, size_t worker, const struct visit *visit,
				  struct text *text)
{
	const struct counting *counting = context;
	struct counter *counter = &counting->counters[worker];
	size_t needed = tally_size(1 + visit->stack.frames.count);

	(void)text;
	if (unlikely(counter->key_capacity < needed)) {
		counter->key = vector_grow(counter->key, &counter->key_capacity, needed + 256, 1);
		TRY_ALLOC(counter->key_capacity >= needed);
	}

	struct tally *key = counter->key;

	describe(key, counting->options, visit);

	u64 hash = tally_hash(key);
	struct tally *tally = table_find(&counter->tallies, hash, tallies_alike, key);

	if (likely(tally)) {
		add_weight(&tally->weight, key->weight);
		return NULL;
	}
	tally = arena_alloc(&counter->arena, tally_size(key->depth));
	TRY_ALLOC(tally && table_add(&counter->tallies, hash, tally));
	memcpy(tally, key, tally_size(key->depth));
	return NULL;
}

static struct error *merge_into(struct table *all, const struct table *share)
{
	struct tally *tally;

	TABLE_EACH(share, tally) {
		u64 hash = tally_hash(tally);
		struct tally *known = table_find(all, hash, tallies_alike, tally);

		if (known)
			add_weight(&known->weight, tally->weight);
		else
			TRY_ALLOC(table_add(all, hash, tally));
	}
	return NULL;
}

static struct error *gather(struct profile *profile, const struct session *session,
			    const struct table *all, size_t *first_event)
{
	struct tally *tally;

	for (size_t i = 0; i < session->source_count; i++) {
		first_event[i] = profile->events.count;
		VECTOR_EACH(&session->recordings[i]->events, event)
			TRY_ALLOC(VECTOR_PUSH(&profile->events,
					      (struct event_total){&session->sources[i], *event}));
	}
	TRY_ALLOC(VECTOR_RESERVE(&profile->tallies, all->count));
	TABLE_EACH(all, tally) {
		size_t event = first_event[tally->source->index] + tally->event->index;

		add_weight(&profile->events.items[event].all, tally->weight);
		if (tally->depth)
			profile->tallies.items[profile->tallies.count++] = tally;
	}
	return NULL;
}

static struct error *count_all(struct profile *profile, struct session *session,
			       struct counting *counting)
{
	struct table *all = &counting->counters[0].tallies;

	TRY(session_walk(session, &(struct walk){
					  .kinds = BIT(RECORD_SAMPLE),
					  .names = true,
					  .stacks = counting->options->stacks,
					  .max_stack = counting->options->max_stack,
					  .with_excluded = true,
					  .visit = count_sample,
					  .context = counting,
				  }));
	for (size_t i = 1; i < session->options.jobs; i++)
		TRY(merge_into(all, &counting->counters[i].tallies));

	size_t *first_event = calloc(session->source_count, sizeof(*first_event));
	struct error *error =
		first_event ? gather(profile, session, all, first_event) : error_no_memory();

	free(first_event);
	return error;
}

struct error *profile_build(struct session *session, const struct profile_options *options,
			    struct profile **result)
{
	unsigned jobs = session->options.jobs;
	struct counting counting = {options, pool_alloc_per_job(jobs, sizeof(struct counter))};
	struct profile *profile = calloc(1, sizeof(*profile));

	if (!profile || !counting.counters || !VECTOR_RESERVE(&profile->arenas, jobs)) {
		free(counting.counters);
		profile_destroy(profile);
		return error_no_memory();
	}

	struct error *error = count_all(profile, session, &counting);

	for (size_t i = 0; i < jobs; i++) {
		profile->arenas.items[profile->arenas.count++] = counting.counters[i].arena;
		table_free(&counting.counters[i].tallies);
		free(counting.counters[i].key);
	}
	free(counting.counters);
	if (error)
		profile_destroy(profile);
	else
		*result = profile;
	return error;
}

void profile_destroy(struct profile *profile)
{
	if (!profile)
		return;
	VECTOR_EACH(&profile->arenas, arena)
		arena_free(arena);
	VECTOR_FREE(&profile->arenas);
	VECTOR_FREE(&profile->tallies);
	VECTOR_FREE(&profile->events);
	free(profile);
}
