#include "files/usage.h"

#include "base/pool.h"
#include "profile/walk.h"

struct counter {
	PER_JOB struct table namers; /* binaries, by the address of a path's name */
	VECTOR(const struct name *) paths;
	struct binary_counts own, any;
};

static void counter_free(struct counter *counter)
{
	binary_counts_free(&counter->own);
	binary_counts_free(&counter->any);
	table_free(&counter->namers);
	VECTOR_FREE(&counter->paths);
}

static struct used_source source_at(const struct counter *counter, const struct name *path)
{
	return (struct used_source){path, table_get(&counter->namers, (uintptr_t)path)};
}

/* A source is judged by its binary, so which one that is must not depend on the threads. */
static bool add_source(struct counter *counter, struct used_source source)
{
	const struct binary *known = source_at(counter, source.path).binary;

	if (known && known->index <= source.binary->index)
		return true;
	return table_set(&counter->namers, (uintptr_t)source.path, source.binary) &&
	       (known || VECTOR_PUSH(&counter->paths, source.path));
}

static bool add_frame(struct counter *counter, const struct frame *frame)
{
	struct binary *binary = frame->function->binary;

	for (const struct source_frame *at = frame->source; at; at = at->outer)
		if (at->file && !add_source(counter, (struct used_source){at->file, binary}))
			return false;
	return binary_counts_add(&counter->any, binary);
}

/* Data and branch addresses are named too, as are the kernel's among a tracepoint's fields. */
static bool add_other_addresses(struct counter *counter, const struct visit *visit)
{
	const struct sample *sample = &visit->record.sample;
	size_t words = sample->fields & SAMPLE_BRANCH_STACK ? sample->branches.count : 0;
	bool enough = true;

	for (size_t i = 0; i < words; i += 1 + i % 3) {
		struct frame frame = visit_locate(visit, words_at(&sample->branches, i));

		enough &= add_frame(counter, &frame);
	}
	if (sample->fields & SAMPLE_ADDR) {
		struct frame frame = visit_locate(visit, sample->addr);

		enough &= !function_is_named(frame.function) || add_frame(counter, &frame);
	}
	if (visit->record.event->format)
		enough &= binary_counts_add(
			&counter->any, binaries_unmapped(visit->thread->binaries, MODE_KERNEL));
	return enough;
}

static struct error *count_sample(void *context, size_t worker, const struct visit *visit,
				  UNUSED struct text *text)
{
	struct counter *counter = (struct counter *)context + worker;

	binary_counts_begin(&counter->own, 1);
	binary_counts_begin(&counter->any, 1);
	if (visit->record.sample.fields & SAMPLE_IP)
		TRY_ALLOC(binary_counts_add(&counter->own, visit->place.function->binary) &&
			  add_frame(counter, &visit->place));
	TRY_ALLOC(add_other_addresses(counter, visit));
	VECTOR_EACH(&visit->stack.frames, frame)
		TRY_ALLOC(add_frame(counter, frame));
	return NULL;
}

static u64 count_of(const struct binary_counts *counts, const struct binary *binary)
{
	return binary->index < counts->by_binary.count
		       ? counts->by_binary.items[binary->index].samples
		       : 0;
}

int used_binary_order(const void *left, const void *right)
{
	const struct used_binary *a = left, *b = right;

	if (a->own_samples != b->own_samples)
		return COMPARE(b->own_samples, a->own_samples);
	if (a->samples != b->samples)
		return COMPARE(b->samples, a->samples);

	int order = strcmp(a->binary->path->raw, b->binary->path->raw);

	return order ? order : COMPARE(a->binary->index, b->binary->index);
}

static int by_path(const void *left, const void *right)
{
	return strcmp(((const struct used_source *)left)->path->raw,
		      ((const struct used_source *)right)->path->raw);
}

static struct error *sum_up(const struct session *session, struct counter *counters, size_t number,
			    struct usage *usage)
{
	struct counter *all = &counters[0];

	for (struct counter *counter = all + 1; counter < all + number; counter++) {
		TRY_ALLOC(binary_counts_merge(&all->own, &counter->own) &&
			  binary_counts_merge(&all->any, &counter->any));
		VECTOR_EACH(&counter->paths, path)
			TRY_ALLOC(add_source(all, source_at(counter, *path)));
	}
	usage->samples = all->any.samples;
	VECTOR_EACH(&all->any.by_binary, count)
		if (count->samples)
			TRY_ALLOC(VECTOR_PUSH(
				&usage->binaries,
				(struct used_binary){count->binary,
						     count_of(&all->own, count->binary),
						     count->samples,
						     count_of(&session->unnamed, count->binary)}));
	VECTOR_EACH(&all->paths, path)
		TRY_ALLOC(VECTOR_PUSH(&usage->sources, source_at(all, *path)));
	VECTOR_SORT(&usage->binaries, used_binary_order);
	VECTOR_SORT(&usage->sources, by_path);
	return NULL;
}

struct error *usage_measure(struct session *session, bool with_lines, struct usage *usage)
{
	struct counter *counters = pool_alloc_per_job(session->options.jobs, sizeof(*counters));

	TRY_ALLOC(counters);

	struct error *error = session_walk(session, &(struct walk){.kinds = BIT(RECORD_SAMPLE),
								   .names = NAMES_NOW,
								   .lines = with_lines,
								   .stacks = true,
								   .visit = count_sample,
								   .context = counters});

	if (!error)
		error = sum_up(session, counters, session->options.jobs, usage);
	for (size_t i = 0; i < session->options.jobs; i++)
		counter_free(&counters[i]);
	free(counters);
	return error;
}

static struct error *count_tallies(struct counter *counter, const struct session *session,
				   const struct profile *profile)
{
	VECTOR_EACH(&profile->tallies, each) {
		const struct tally *tally = *each;

		binary_counts_begin(&counter->own, tally->weight.samples);
		binary_counts_begin(&counter->any, tally->weight.samples);
		if (!(tally->event->attr.sample_type & SAMPLE_IP))
			continue;
		TRY_ALLOC(binary_counts_add(&counter->own, tally->stack[0]->binary));
		for (u32 i = 0; i < tally->depth; i++)
			if (tally->stack[i] != &session->truncated)
				TRY_ALLOC(
					binary_counts_add(&counter->any, tally->stack[i]->binary));
	}
	return NULL;
}

struct error *usage_of_profile(const struct session *session, const struct profile *profile,
			       struct usage *usage)
{
	struct counter counter = {0};
	struct error *error = count_tallies(&counter, session, profile);

	if (!error)
		error = sum_up(session, &counter, 1, usage);
	counter_free(&counter);
	return error;
}

void usage_free(struct usage *usage)
{
	VECTOR_FREE(&usage->binaries);
	VECTOR_FREE(&usage->sources);
}
