#include "view/export/threads.h"

static int thread_compare(const struct tally *a, const struct tally *b)
{
	if (a->source != b->source)
		return COMPARE(a->source->index, b->source->index);
	return a->pid != b->pid ? COMPARE(a->pid, b->pid) : COMPARE(a->tid, b->tid);
}

static int by_thread(const void *left, const void *right)
{
	const struct tally *a = *(const struct tally *const *)left;
	const struct tally *b = *(const struct tally *const *)right;
	int order = thread_compare(a, b);

	return order ? order : COMPARE(a->index, b->index);
}

struct error *threads_gather(struct sampled_threads *threads, const struct profile *profile)
{
	size_t count = profile->tallies.count;

	if (!count)
		return NULL;

	const struct tally **tallies = arena_copy(&threads->arena, (void *)profile->tallies.items,
						  count * sizeof(const struct tally *));
	const struct timed_sample **room = arena_array(&threads->arena, profile->samples.count,
						       sizeof(const struct timed_sample *));
	size_t *thread_of = arena_array(&threads->arena, count, sizeof(size_t));

	TRY_ALLOC(tallies && room && thread_of);
	sort_items((void *)tallies, count, sizeof(const struct tally *), by_thread);
	for (size_t i = 0; i < count; i++) {
		if (!i || thread_compare(tallies[i - 1], tallies[i]))
			TRY_ALLOC(VECTOR_PUSH(threads,
					      (struct sampled_thread){tallies + i, 0, room}));
		VECTOR_LAST(threads).tally_count++;
		thread_of[tallies[i]->index] = threads->count - 1;
		room += tallies[i]->weight.samples;
	}
	VECTOR_EACH(&profile->samples, sample) {
		struct sampled_thread *thread = &threads->items[thread_of[sample->tally->index]];

		thread->samples[thread->sample_count++] = sample;
		thread->last = sample->tally;
	}
	return NULL;
}

void threads_free(struct sampled_threads *threads)
{
	VECTOR_FREE(threads);
	arena_free(&threads->arena);
}
