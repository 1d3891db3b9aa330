#include "profile/profile.h"

#include <pthread.h>

#include "base/pool.h"
#include "profile/field_values.h"
#include "profile/hits.h"
#include "profile/order.h"

enum { RECENT_ORIGINS = 64 };

/* The copies of functions that carry a line. All workers must use the same ones. */
struct shared_lines {
	pthread_mutex_t lock;
	struct table table;
};

/* One worker's share of the totals. */
struct counter {
	PER_JOB struct tallies tallies;
	struct hits hits;
	struct addresses addresses;
	struct shared_lines *shared_lines;
	struct table lines; /* those of them that it has met */
	struct field_reader field_reader;
	const struct field_value *fields;		    /* of the current sample */
	const struct tally *recent_origins[RECENT_ORIGINS]; /* by binary */
	bool out_of_memory;
};

struct counting {
	struct profile_options options;
	const struct session *session;
	struct counter *counters;
	struct text timed_samples;
	struct shared_lines lines;
};

/* All of a sample's tally but its stack and weight. */
static inline struct tally origin_of(const struct counter *counter,
				     const struct profile_options *options,
				     const struct visit *visit)
{
	const struct record *record = &visit->record;

	return (struct tally){
		visit->source,
		record->event,
		options->by_comm ? visit->thread->comm : NULL,
		counter->fields,
		options->by_pid ? record->pid : -1,
		options->by_tid ? record->tid : -1,
		options->by_cpu ? record->cpu : -1,
	};
}

static bool same_line(const void *item, const void *key)
{
	const struct function *a = item, *b = key;

	return a->name == b->name && a->binary == b->binary && a->inlined == b->inlined &&
	       a->file == b->file && a->line == b->line;
}

static struct function *share_line(struct counter *counter, u64 hash, const struct function *key)
{
	struct shared_lines *shared = counter->shared_lines;

	pthread_mutex_lock(&shared->lock);

	struct function *copy = table_find(&shared->table, hash, same_line, key);

	if (!copy) {
		copy = arena_copy(&counter->tallies.arena, key, sizeof(*key));
		if (copy && !table_add(&shared->table, hash, copy))
			copy = NULL;
	}
	pthread_mutex_unlock(&shared->lock);
	return copy;
}

/* The function as a copy that carries its line. NULL when memory runs out. */
static const struct function *function_at_line(struct counter *counter,
					       const struct function *function,
					       const struct source_frame *source)
{
	if (!source || !source->file)
		return function;

	struct function key = *function;
	u64 hash = hash_pointer(hash_pointer(source->line, function), source->file);

	key.file = source->file;
	key.line = source->line;
	key.original = function;

	struct function *copy = table_find(&counter->lines, hash, same_line, &key);

	if (copy)
		return copy;
	copy = share_line(counter, hash, &key);
	return copy && table_add(&counter->lines, hash, copy) ? copy : NULL;
}

/* The sampled function gets the line of the sampled instruction, even if that was inlined into it.
 */
static bool add_lines(struct counter *counter, struct tally *key, const struct visit *visit,
		      size_t first_frame, bool lines_of_calls)
{
	for (size_t i = 0; i < first_frame + visit->stack.frames.count; i++) {
		const struct source_frame *source =
			i == key->inlined && !(i && lines_of_calls)
				? visit->place.source
				: visit->stack.frames.items[i - first_frame].source;

		key->stack[i] = function_at_line(counter, key->stack[i], source);
		if (!key->stack[i])
			return false;
	}
	return true;
}

static bool describe_stack(struct counter *counter, const struct counting *counting,
			   struct tally *key, const struct visit *visit)
{
	const struct frame *frames = visit->stack.frames.items;
	size_t count = visit->stack.frames.count, inlined = 0;

	while (inlined < count && frames[inlined].function->inlined)
		inlined++;
	/* Not every kernel begins the chain with the sampled address. */
	if (inlined < count && frames[inlined].function == visit->place.function)
		key->inlined = (u32)inlined;
	else
		key->stack[key->depth++] = visit->place.function;

	size_t first_frame = key->depth;

	for (size_t i = 0; i < count; i++)
		key->stack[first_frame + i] = frames[i].function;
	key->depth += (u32)count;
	if (stack_is_truncated(&visit->stack))
		key->stack[key->depth++] = &counting->session->truncated;
	return !counting->options.by_line ||
	       add_lines(counter, key, visit, first_frame, counting->options.lines_of_calls);
}

/* A sample that the filters exclude has no stack, and counts only towards its event's total. */
static struct tally *tally_sample(struct counter *counter, const struct counting *counting,
				  const struct visit *visit, struct weight weight)
{
	struct tally *key = tallies_key(&counter->tallies, visit->stack.frames.count + 2);

	if (!key)
		return NULL;
	*key = origin_of(counter, &counting->options, visit);
	key->weight = weight;
	if (visit->state != VISIT_EXCLUDED && !describe_stack(counter, counting, key, visit))
		return NULL;
	return tallies_add(&counter->tallies, key);
}

static bool count_by_offset(struct counter *counter, const struct counting *counting,
			    const struct visit *visit)
{
	const struct function *unnamed = visit->place.function;
	const struct tally **recent =
		&counter->recent_origins[unnamed->binary->index % RECENT_ORIGINS];
	struct tally origin = origin_of(counter, &counting->options, visit);

	if (unlikely(!*recent || (*recent)->stack[0] != unnamed ||
		     !same_origin(*recent, &origin))) {
		*recent = tally_sample(counter, counting, visit, (struct weight){0});
		/* Now the other threads have work to do meanwhile. At the end they would not. */
		binary_load_early(unnamed->binary);
	}
	return *recent && hits_add(&counter->hits, &counter->tallies, *recent, visit->place.offset,
				   visit->record.sample.period);
}

static const struct bytes *keep_payload(struct arena *arena, struct bytes payload)
{
	if (payload.size && !(payload.data = arena_copy(arena, payload.data, payload.size)))
		return NULL;
	return arena_copy(arena, &payload, sizeof(payload));
}

/* It weighs nothing. NULL when memory runs out. */
static const struct tally *thread_of(struct counter *counter, const struct visit *visit)
{
	static const struct profile_options by_thread = {
		.by_comm = true, .by_pid = true, .by_tid = true};
	const struct tally key = origin_of(counter, &by_thread, visit);

	return tallies_add(&counter->tallies, &key);
}

static bool count_with_time(struct counter *counter, const struct counting *counting,
			    const struct visit *visit, struct text *samples)
{
	const struct record *record = &visit->record;
	struct timed_sample sample = {
		record->time, record->sample.period,
		tally_sample(counter, counting, visit, (struct weight){1, record->sample.period}),
		record->cpu, (u32)MIN(visit->place.displacement, UINT32_MAX)};

	if (visit->state == VISIT_EXCLUDED)
		return sample.tally;
	if (counting->options.payloads && record->event->format &&
	    !(sample.payload = keep_payload(&counter->tallies.arena, visit_payload(visit))))
		return false;
	if (counting->options.timed_threads && !(sample.thread = thread_of(counter, visit)))
		return false;
	text_add(samples, &sample, sizeof(sample));
	return sample.tally;
}

/* A sample that is still unnamed is counted when its hit is named. */
static bool count_addresses(struct counter *counter, const struct visit *visit,
			    struct weight weight)
{
	const struct record *record = &visit->record;

	if (visit->state == VISIT_NAMED &&
	    !addresses_add(&counter->addresses, record->event, &visit->place, weight))
		return false;
	return visit->state == VISIT_EXCLUDED || !(record->sample.fields & SAMPLE_BRANCH_STACK) ||
	       addresses_add_branches(&counter->addresses, visit);
}

static struct error *count_sample(void *context, size_t worker, const struct visit *visit,
				  struct text *text)
{
	const struct counting *counting = context;
	struct counter *counter = &counting->counters[worker];
	struct weight weight = {1, visit->record.sample.period};

	if (counting->options.field_count)
		TRY_ALLOC(counter->fields = field_reader_read(
				  &counter->field_reader, &counter->tallies.arena,
				  counting->session->names, &counting->options, visit));
	if (counting->options.by_address)
		TRY_ALLOC(count_addresses(counter, visit, weight));
	if (counting->options.timed)
		TRY_ALLOC(count_with_time(counter, counting, visit, text));
	else if (visit->state != VISIT_UNNAMED)
		TRY_ALLOC(tally_sample(counter, counting, visit, weight));
	else
		TRY_ALLOC(count_by_offset(counter, counting, visit));
	return NULL;
}

static void name_hits(void *context, size_t worker)
{
	struct counter *counter = &((struct counting *)context)->counters[worker];

	counter->out_of_memory = !hits_name_all(&counter->hits, &counter->tallies);
}

static struct error *count_all(struct session *session, struct counting *counting)
{
	unsigned jobs = session->options.jobs;

	for (size_t i = 0; i < jobs; i++)
		counting->counters[i].shared_lines = &counting->lines;
	for (size_t i = 0; counting->options.by_address && i < jobs; i++) {
		struct counter *counter = &counting->counters[i];

		counter->addresses.arena = &counter->tallies.arena;
		counter->addresses.name_part = counting->options.name_part;
		counter->hits.addresses = &counter->addresses;
	}
	TRY(session_walk(
		session,
		&(struct walk){
			.kinds = BIT(RECORD_SAMPLE),
			.names = counting->options.timed ? NAMES_UNCOUNTED : NAMES_LATER,
			.lines = counting->options.by_line,
			.stacks = counting->options.stacks,
			.max_stack = counting->options.max_stack,
			.with_excluded = true,
			.visit = count_sample,
			.context = counting,
			.gathered = counting->options.timed ? &counting->timed_samples : NULL,
		}));
	pool_run(jobs, jobs, name_hits, counting);
	for (size_t i = 0; i < jobs; i++) {
		struct counter *counter = &counting->counters[i];

		TRY_ALLOC(!counter->out_of_memory);
		TRY_ALLOC(!i || tallies_merge(&counting->counters[0].tallies, &counter->tallies));
	}
	return binary_store_check(session->store);
}

static struct error *keep_tally(struct profile *profile, struct session *session,
				struct tally *tally)
{
	if (!tally->depth || !tally->weight.samples)
		return NULL;
	binary_counts_begin(&session->unnamed, tally->weight.samples);
	/* An event without an address lacks no name. */
	for (u32 i = 0; i < tally->depth && tally->event->attr.sample_type & SAMPLE_IP; i++)
		TRY_ALLOC(unnamed_check(&session->unnamed, tally->stack[i]));
	TRY_ALLOC(VECTOR_PUSH(&profile->tallies, tally));
	return NULL;
}

static struct error *gather(struct profile *profile, struct session *session,
			    const struct table *all, struct table *totals)
{
	struct tally *tally;

	for (size_t i = 0; i < session->source_count; i++)
		VECTOR_EACH(&session->recordings[i]->events, event)
			TRY_ALLOC(VECTOR_PUSH(&profile->events,
					      (struct event_total){&session->sources[i], *event}));
	VECTOR_EACH(&profile->events, total)
		TRY_ALLOC(table_set(totals, (uintptr_t)total->event, total));
	TABLE_EACH(all, tally) {
		struct event_total *total = table_get(totals, (uintptr_t)tally->event);

		if (total)
			add_weight(&total->all, tally->weight);
		TRY(keep_tally(profile, session, tally));
	}
	return NULL;
}

/*
 * Each worker's samples point to its own tallies, of which only one of each kind is kept. That one
 * is left with the number of its first sample as its index.
 */
static struct error *keep_samples(struct profile *profile, struct counting *counting)
{
	struct text *gathered = &counting->timed_samples;
	u32 *firsts = calloc(profile->tallies.count + 1, sizeof(*firsts));

	TRY_ALLOC(firsts);
	profile_number_tallies(profile);
	for (size_t i = 1; i < counting->session->options.jobs; i++)
		tallies_copy_indexes(&counting->counters[i].tallies,
				     &counting->counters[0].tallies);
	profile->samples.items = (void *)gathered->data;
	profile->samples.count = gathered->length / sizeof(struct timed_sample);
	*gathered = (struct text){0};
	for (size_t i = profile->samples.count; i-- > 0;) {
		struct timed_sample *sample = &profile->samples.items[i];

		firsts[sample->tally->index] = (u32)i;
		sample->tally = profile->tallies.items[sample->tally->index];
	}
	for (size_t i = 0; i < profile->tallies.count; i++)
		profile->tallies.items[i]->index = firsts[i];
	free(firsts);
	return NULL;
}

struct error *profile_build(struct session *session, const struct profile_options *options,
			    struct profile **result)
{
	unsigned jobs = session->options.jobs;
	struct counting counting = {*options, session,
				    pool_alloc_per_job(jobs, sizeof(struct counter)),
				    .lines = {PTHREAD_MUTEX_INITIALIZER}};
	struct profile *profile = calloc(1, sizeof(*profile));
	struct table totals = {0};

	if (!profile || !counting.counters || !VECTOR_RESERVE(&profile->arenas, jobs)) {
		free(counting.counters);
		profile_destroy(profile);
		return error_no_memory();
	}

	struct error *error = count_all(session, &counting);

	if (!error)
		error = gather(profile, session, &counting.counters[0].tallies.table, &totals);
	if (!error && options->timed)
		error = keep_samples(profile, &counting);
	if (!error && (options->ordered || options->timed))
		error = profile_put_in_order(profile, jobs);
	text_free(&counting.timed_samples);
	for (size_t i = 0; i < jobs; i++) {
		if (!error && !addresses_hand_over(&counting.counters[i].addresses, profile))
			error = error_no_memory();
		table_free(&counting.counters[i].addresses.counts);
		profile->arenas.items[profile->arenas.count++] = counting.counters[i].tallies.arena;
		tallies_finish(&counting.counters[i].tallies);
		field_reader_free(&counting.counters[i].field_reader);
		table_free(&counting.counters[i].lines);
		hits_free(&counting.counters[i].hits);
	}
	table_free(&totals);
	table_free(&counting.lines.table);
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
	VECTOR_FREE(&profile->samples);
	VECTOR_FREE(&profile->events);
	table_free(&profile->addresses);
	free(profile);
}
