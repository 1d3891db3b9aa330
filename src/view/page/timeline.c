/* Each sample's time, thread and processor, by which the page filters. */
#include "view/page/parts.h"

struct numbered_thread {
	const struct tally *tally;
	size_t number;
};

struct thread_numbers {
	VECTOR(const struct tally *) in_order;
	struct table table;
	struct arena arena;
};

static bool is_of_thread(const void *item, const void *key)
{
	const struct tally *a = ((const struct numbered_thread *)item)->tally, *b = key;

	return a->source == b->source && a->pid == b->pid && a->tid == b->tid && a->comm == b->comm;
}

/* NULL when memory runs out. */
static const struct numbered_thread *number_thread(struct thread_numbers *numbers,
						   const struct tally *tally)
{
	u64 hash = hash_pointer(hash_pointer((u32)tally->tid, tally->comm), tally->source);
	struct numbered_thread *thread = table_find(&numbers->table, hash, is_of_thread, tally);

	if (thread || !(thread = ARENA_NEW(&numbers->arena, struct numbered_thread)))
		return thread;
	*thread = (struct numbered_thread){tally, numbers->in_order.count};
	return VECTOR_PUSH(&numbers->in_order, tally) && table_add(&numbers->table, hash, thread)
		       ? thread
		       : NULL;
}

static struct error *write_thread_column(const struct profile *profile,
					 struct thread_numbers *numbers, struct json *json)
{
	json_begin_array(json, "thread");
	VECTOR_EACH(&profile->samples, sample) {
		const struct numbered_thread *thread = number_thread(numbers, sample->thread);

		TRY_ALLOC(thread);
		json_unsigned(json, NULL, thread->number);
	}
	json_end_array(json);
	return NULL;
}

static void write_threads(const struct thread_numbers *numbers, struct json *json)
{
	json_begin_array(json, "threads");
	VECTOR_EACH(&numbers->in_order, each) {
		const struct tally *tally = *each;

		json_begin_object(json, NULL);
		json_string(json, "comm", tally->comm ? tally->comm->printable : "");
		json_signed(json, "pid", tally->pid);
		json_signed(json, "tid", tally->tid);
		json_unsigned(json, "source", tally->source->index);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_times(const struct profile *profile, const struct slices *slices,
			struct json *json)
{
	u64 now = 0;

	json_unsigned(json, "start", slices->start);
	json_unsigned(json, "tick", slices->length);
	json_begin_array(json, "step");
	VECTOR_EACH(&profile->samples, sample) {
		u64 then = slice_of(slices, sample, now);

		json_unsigned(json, NULL, then - now);
		now = then;
	}
	json_end_array(json);
}

struct error *page_timeline_json(const struct profile *profile, const struct slices *slices,
				 struct json *json)
{
	struct thread_numbers numbers = {0};

	json_begin_object(json, "timeline");
	write_times(profile, slices, json);
	if (slices->counts.count)
		JSON_COLUMN(json, "count", &slices->counts, count, *count);
	JSON_COLUMN(json, "tally", &profile->samples, sample, sample->tally->index);
	JSON_COLUMN(json, "period", &profile->samples, sample, sample->period);
	JSON_COLUMN(json, "cpu", &profile->samples, sample, (u32)sample->cpu + 1);

	struct error *error = write_thread_column(profile, &numbers, json);

	write_threads(&numbers, json);
	json_end_object(json);
	VECTOR_FREE(&numbers.in_order);
	table_free(&numbers.table);
	arena_free(&numbers.arena);
	return error;
}
