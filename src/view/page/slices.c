#include "view/page/slices.h"

#include "view/page/parts.h"

/* Finer times would only make the page larger. */
enum { MOST_SLICES = 2000000, MOST_SLICES_WHEN_JOINED = 2000 };

static void cut_time(struct slices *slices, const struct profile *profile, u64 most)
{
	u64 end = 0;

	VECTOR_EACH(&profile->samples, sample) {
		if (sample->time && (!slices->start || sample->time < slices->start))
			slices->start = sample->time;
		end = MAX(end, sample->time);
	}
	for (slices->length = 1; (end - slices->start) / slices->length > most;)
		slices->length *= 10;
}

static bool is_like(const void *item, const void *key)
{
	const struct timed_sample *a = item, *b = key;

	return a->tally == b->tally && a->displacement == b->displacement && a->cpu == b->cpu &&
	       a->thread->source == b->thread->source && a->thread->comm == b->thread->comm &&
	       a->thread->pid == b->thread->pid && a->thread->tid == b->thread->tid;
}

/* `in_slice` has the samples that were kept of the current slice. */
static struct error *join_or_keep(struct slices *slices, struct profile *profile,
				  struct table *in_slice, struct timed_sample sample)
{
	u64 hash = hash_pointer((u64)(u32)sample.thread->tid << 32 | sample.displacement,
				sample.tally);

	hash = hash_combine(hash, (u32)sample.cpu);

	struct timed_sample *kept = table_find(in_slice, hash, is_like, &sample);

	if (kept) {
		kept->period = add_saturating(kept->period, sample.period);
		slices->counts.items[kept - profile->samples.items]++;
		return NULL;
	}
	kept = &profile->samples.items[slices->counts.count];
	*kept = sample;
	TRY_ALLOC(VECTOR_PUSH(&slices->counts, 1) && table_add(in_slice, hash, kept));
	return NULL;
}

static struct error *join_samples(struct slices *slices, struct profile *profile,
				  const struct annotator *annotator, struct table *in_slice)
{
	u64 slice = 0;

	VECTOR_EACH(&profile->samples, sample) {
		u64 own = slice_of(slices, sample, slice);

		if (own != slice)
			table_free(in_slice);
		slice = own;
		if (!page_may_list(annotator, sample->tally))
			sample->displacement = 0;
		TRY(join_or_keep(slices, profile, in_slice, *sample));
	}
	profile->samples.count = slices->counts.count;
	return NULL;
}

struct error *slices_make(struct slices *slices, struct profile *profile,
			  const struct annotator *annotator, size_t most_apart)
{
	bool joins = profile->samples.count > most_apart;
	struct table in_slice = {0};

	cut_time(slices, profile, joins ? MOST_SLICES_WHEN_JOINED : MOST_SLICES);

	struct error *error = joins ? join_samples(slices, profile, annotator, &in_slice) : NULL;

	table_free(&in_slice);
	return error;
}

void slices_free(struct slices *slices)
{
	VECTOR_FREE(&slices->counts);
}
