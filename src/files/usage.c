#include "files/usage.h"

#include "profile/walk.h"

struct tally {
	struct binary_counts own, any;
	struct table sources; /* binaries, by the address of a path's name */
	VECTOR(struct used_source) source_list;
	u8 apart[64]; /* from the next worker's cache line */
};

static bool add_source(struct tally *tally, struct used_source source)
{
	return table_get(&tally->sources, (uintptr_t)source.path) ||
	       (table_set(&tally->sources, (uintptr_t)source.path, source.binary) &&
		VECTOR_PUSH(&tally->source_list, source));
}

static bool add_frame(struct tally *tally, const struct frame *frame)
{
	struct binary *binary = frame->function->binary;

	for (const struct source_frame *at = frame->source; at; at = at->outer)
		if (at->file && !add_source(tally, (struct used_source){at->file, binary}))
			return false;
	return binary_counts_add(&tally->any, binary);
}

/* Data and branch addresses are named too, and so are the kernel's addresses among a tracepoint's
 * fields. */
static bool add_other_addresses(struct tally *tally, const struct visit *visit)
{
	const struct sample *sample = &visit->record.sample;
	size_t words = sample->fields & SAMPLE_BRANCH_STACK ? sample->branches.count : 0;
	bool enough = true;

	for (size_t i = 0; i < words; i += 1 + i % 3) {
		struct frame frame = visit_locate(visit, words_at(&sample->branches, i));

		enough &= add_frame(tally, &frame);
	}
	if (sample->fields & SAMPLE_ADDR) {
		struct frame frame = visit_locate(visit, sample->addr);

		enough &= !function_is_named(frame.function) || add_frame(tally, &frame);
	}
	if (visit->record.event->format)
		enough &= binary_counts_add(
			&tally->any, binaries_unmapped(visit->thread->binaries, MODE_KERNEL));
	return enough;
}

static struct error *count_sample(void *context, size_t worker, const struct visit *visit,
				  UNUSED struct text *text)
{
	struct tally *tally = (struct tally *)context + worker;

	binary_counts_begin(&tally->own, 1);
	binary_counts_begin(&tally->any, 1);
	if (visit->record.sample.fields & SAMPLE_IP)
		TRY_ALLOC(binary_counts_add(&tally->own, visit->place.function->binary) &&
			  add_frame(tally, &visit->place));
	TRY_ALLOC(add_other_addresses(tally, visit));
	VECTOR_EACH(&visit->stack.frames, frame)
		TRY_ALLOC(add_frame(tally, frame));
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

static struct error *sum_up(const struct session *session, struct tally *tallies,
			    struct usage *usage)
{
	struct tally *all = &tallies[0];

	for (struct tally *tally = all + 1; tally < all + session->options.jobs; tally++) {
		TRY_ALLOC(binary_counts_merge(&all->own, &tally->own) &&
			  binary_counts_merge(&all->any, &tally->any));
		VECTOR_EACH(&tally->source_list, source)
			TRY_ALLOC(add_source(all, *source));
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
	VECTOR_EACH(&all->source_list, source)
		TRY_ALLOC(VECTOR_PUSH(&usage->sources, *source));
	VECTOR_SORT(&usage->binaries, used_binary_order);
	VECTOR_SORT(&usage->sources, by_path);
	return NULL;
}

struct error *usage_measure(struct session *session, bool with_lines, struct usage *usage)
{
	struct tally *tallies = calloc(session->options.jobs, sizeof(*tallies));

	TRY_ALLOC(tallies);

	struct error *error = session_walk(session, &(struct walk){.kinds = BIT(RECORD_SAMPLE),
								   .names = NAMES_NOW,
								   .lines = with_lines,
								   .stacks = true,
								   .visit = count_sample,
								   .context = tallies});

	if (!error)
		error = sum_up(session, tallies, usage);
	for (size_t i = 0; i < session->options.jobs; i++) {
		binary_counts_free(&tallies[i].own);
		binary_counts_free(&tallies[i].any);
		table_free(&tallies[i].sources);
		VECTOR_FREE(&tallies[i].source_list);
	}
	free(tallies);
	return error;
}

void usage_free(struct usage *usage)
{
	VECTOR_FREE(&usage->binaries);
	VECTOR_FREE(&usage->sources);
}
