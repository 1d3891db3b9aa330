#include "format/trace_dat/clock.h"

enum { SHIFT_INTERPOLATES = 1 };

static int compare_corrections(const void *a, const void *b)
{
	const struct correction *left = a, *right = b;

	return COMPARE(left->time, right->time);
}

static struct error *read_corrections(struct corrections *corrections, struct cursor *option)
{
	size_t count = cursor_count(option, cursor_u32(option), 3 * sizeof(u64));
	struct words times = cursor_words(option, count);
	struct words offsets = cursor_words(option, count);
	struct words scales = cursor_words(option, count);

	for (size_t i = 0; i < count; i++)
		TRY_ALLOC(VECTOR_PUSH(corrections, (struct correction){words_at(&times, i),
								       words_at(&offsets, i),
								       words_at(&scales, i)}));
	return NULL;
}

struct error *trace_clock_read_shift(struct trace_clock *clock, struct cursor *option)
{
	trace_clock_free(clock);
	cursor_skip(option, sizeof(u64)); /* the host's trace id */
	clock->interpolates = cursor_u32(option) & SHIFT_INTERPOLATES;
	for (size_t left = cursor_count(option, cursor_u32(option), sizeof(u32)); left; left--) {
		TRY_ALLOC(VECTOR_PUSH(&clock->cpus, (struct corrections){0}));
		TRY(read_corrections(&VECTOR_LAST(&clock->cpus), option));
	}

	/* Later versions of trace-cmd append these. */
	bool has_fractions = cursor_left(option);

	VECTOR_EACH(&clock->cpus, corrections) {
		VECTOR_EACH(corrections, correction)
			correction->fraction_bits = has_fractions ? cursor_u64(option) % 64 : 0;
		VECTOR_SORT(corrections, compare_corrections);
	}
	if (option->overrun)
		trace_clock_free(clock);
	return NULL;
}

void trace_clock_free(struct trace_clock *clock)
{
	VECTOR_EACH(&clock->cpus, corrections)
		VECTOR_FREE(corrections);
	VECTOR_FREE(&clock->cpus);
}

/* a * b >> shift, with all 128 bits of the product. `shift` is below 64. */
static u64 multiply_and_shift(u64 a, u64 b, unsigned shift)
{
	u64 low = (a & UINT32_MAX) * (b & UINT32_MAX);
	u64 left = (a >> 32) * (b & UINT32_MAX) + (low >> 32);
	u64 right = (a & UINT32_MAX) * (b >> 32) + (left & UINT32_MAX);
	u64 high = (a >> 32) * (b >> 32) + (left >> 32) + (right >> 32);

	return shift ? high << (64 - shift) | (a * b) >> shift : a * b;
}

/* The first of the two corrections around `stamp`, or of the nearest two. */
static const struct correction *interval_of(const struct corrections *corrections, u64 stamp)
{
	size_t first = 0, last = corrections->count - 1;

	while (last - first > 1) {
		size_t middle = first + (last - first) / 2;

		*(corrections->items[middle].time <= stamp ? &first : &last) = middle;
	}
	return &corrections->items[first];
}

static u64 on_the_host(const struct corrections *corrections, bool interpolates, u64 stamp)
{
	if (corrections->count < 2)
		return corrections->count ? stamp + corrections->items[0].offset : stamp;

	const struct correction *from = interval_of(corrections, stamp), *to = from + 1;
	s64 span = (s64)(to->time - from->time);
	u64 offset = from->offset;

	if (interpolates && span > 0) {
		u64 drift = (stamp - from->time) * (to->offset - from->offset);

		offset += (u64)((s64)(drift + (u64)span / 2) / span);
	}
	return multiply_and_shift(stamp, from->scale, (unsigned)from->fraction_bits) + offset;
}

u64 trace_clock_convert(const struct trace_clock *clock, s32 cpu, u64 stamp)
{
	if ((size_t)cpu < clock->cpus.count)
		stamp = on_the_host(&clock->cpus.items[cpu], clock->interpolates, stamp);
	return clock->multiplier ? multiply_and_shift(stamp, clock->multiplier, clock->shift % 64)
				 : stamp;
}
