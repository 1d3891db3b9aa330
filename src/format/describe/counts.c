#include "format/describe/counts.h"

#include "format/describe/event_index.h"
#include "format/describe/features.h"
#include "format/perf/types.h"

enum { TERM_AGGREGATION, TERM_INTERVAL, TERM_SCALE, TERM_CACHE_LEVEL };
enum { ROUND_INTERVAL };
enum { COMM_SIZE = 16 };

#define TOOL_PMU 0xfffffffeU
#define VERSION(major, minor) ((major)*1000UL + (minor))

struct counted_thread {
	s32 tid;
	const char *comm;
};

struct count_reader {
	struct recording *recording;
	struct error *(*visit)(void *context, const struct count_round *round);
	void *context;

	struct count_round round;
	size_t rounds;
	VECTOR(struct counted_thread) threads;
	VECTOR(s32) cpus;
	bool cpus_by_position;
	struct event_index index;
	struct table previous; /* the last reading of each counter */
	struct arena arena;
};

bool event_is_timer(const struct event *event)
{
	return event->attr.type == TOOL_PMU;
}

bool recording_holds_counts(const struct recording *recording)
{
	if (recording->features[FEATURE_STAT].data)
		return true;
	/* A pipe or an unfinished file has no such section, but its events take no samples. */
	VECTOR_EACH(&recording->events, event)
		if ((*event)->attr.sample_period ||
		    (*event)->attr.sample_type & ~(u64)SAMPLE_IDENTIFIER)
			return false;
	return recording->events.count;
}

static unsigned long recorder_version(const struct recording *recording)
{
	char *end;

	if (!recording->host.recorder_version)
		return 0;

	unsigned long major = strtoul(recording->host.recorder_version, &end, 10);

	return *end == '.' ? VERSION(major, strtoul(end + 1, NULL, 10)) : 0;
}

/*
 * perf stores an enum of its own, and has put new values into its middle: dies in 5.3, caches in
 * 6.5 and clusters in 6.9. Counts per cache or cluster are shown per processor.
 */
static enum stat_aggregation decode_aggregation(u64 mode, unsigned long version)
{
	static const enum stat_aggregation modes[] = {
		STAT_PER_CPU, STAT_TOTAL,    STAT_PER_SOCKET, STAT_PER_DIE, STAT_PER_CPU,
		STAT_PER_CPU, STAT_PER_CORE, STAT_PER_THREAD, STAT_TOTAL,   STAT_PER_NODE,
	};

	if (mode >= COUNT_OF(modes))
		return STAT_TOTAL;
	mode += version < VERSION(5, 3) && mode >= 3;
	mode += version < VERSION(6, 5) && mode >= 4;
	mode += version < VERSION(6, 9) && mode >= 4;
	return mode < COUNT_OF(modes) ? modes[mode] : STAT_TOTAL;
}

static void read_config(struct count_reader *reader, struct cursor *body)
{
	unsigned long version = recorder_version(reader->recording);
	bool has_caches = false;
	u64 mode = 1;

	for (size_t left = cursor_count(body, cursor_u64(body), 16); left; left--) {
		u64 term = cursor_u64(body);
		u64 value = cursor_u64(body);

		if (term == TERM_AGGREGATION)
			mode = value;
		else if (term == TERM_SCALE)
			reader->round.scaled = value;
		has_caches |= term == TERM_CACHE_LEVEL;
	}
	/* A pipe does not name the version. */
	if (!version)
		version = has_caches ? VERSION(6, 9) : VERSION(5, 3);
	reader->round.aggregation = decode_aggregation(mode, version);
}

static struct error *read_threads(struct count_reader *reader, struct cursor *body)
{
	reader->threads.count = 0;
	for (size_t left = cursor_count(body, cursor_u64(body), 8 + COMM_SIZE); left; left--) {
		struct counted_thread thread;

		thread.tid = (s32)cursor_u64(body);
		thread.comm = arena_string(&reader->arena, cursor_padded_text(body, COMM_SIZE));
		TRY_ALLOC(thread.comm && VECTOR_PUSH(&reader->threads, thread));
	}
	return NULL;
}

static struct error *read_cpu_list(struct count_reader *reader, struct cursor *body)
{
	for (size_t left = cursor_count(body, cursor_u16(body), 2); left; left--) {
		u16 cpu = cursor_u16(body);

		TRY_ALLOC(VECTOR_PUSH(&reader->cpus, cpu == UINT16_MAX ? -1 : cpu));
	}
	return NULL;
}

static struct error *read_cpu_mask(struct count_reader *reader, struct cursor *body)
{
	u16 words = cursor_u16(body);
	size_t size = cursor_u16(body) == 4 ? 4 : 8;

	cursor_skip(body, size - 4);
	for (size_t word = 0; word < words && !body->overrun; word++)
		for (u64 bits = cursor_sized(body, size); bits; bits &= bits - 1)
			TRY_ALLOC(VECTOR_PUSH(&reader->cpus,
					      (s32)(word * size * 8) + __builtin_ctzll(bits)));
	return NULL;
}

/* Only older perfs' counts need the map, and those perfs wrote no ranges. */
static struct error *read_cpus(struct count_reader *reader, struct cursor *body)
{
	u16 layout = cursor_u16(body);

	reader->cpus.count = 0;
	if (layout == CPU_MAP_LIST)
		return read_cpu_list(reader, body);
	return layout == CPU_MAP_MASK ? read_cpu_mask(reader, body) : NULL;
}

/* Older perfs give a position in the map, not a processor. The very first count shows which. */
static s32 counted_cpu(struct count_reader *reader, u32 cpu)
{
	if (!reader->previous.count)
		reader->cpus_by_position = cpu == 0;
	return reader->cpus_by_position && cpu < reader->cpus.count ? reader->cpus.items[cpu]
								    : (s32)cpu;
}

static u64 advance(u64 now, u64 before)
{
	return now - MIN(now, before);
}

static struct error *find_change(struct count_reader *reader, u64 key,
				 const struct counter_reading *total,
				 struct counter_reading *change)
{
	struct counter_reading *previous = table_get(&reader->previous, key);

	if (!previous) {
		previous = ARENA_NEW(&reader->arena, struct counter_reading);
		TRY_ALLOC(previous && table_set(&reader->previous, key, previous));
	}
	*change = (struct counter_reading){
		.value = advance(total->value, previous->value),
		.enabled = advance(total->enabled, previous->enabled),
		.running = advance(total->running, previous->running),
	};
	*previous = *total;
	return NULL;
}

static struct error *read_count(struct count_reader *reader, struct cursor *body)
{
	struct count count = {.tid = -1, .comm = ""};
	struct counter_reading total;
	u64 id = cursor_u64(body);
	u32 cpu = cursor_u32(body);
	u32 thread = cursor_u32(body);

	total.value = cursor_u64(body);
	total.enabled = cursor_u64(body);
	total.running = cursor_u64(body);
	TRY(event_index_update(&reader->index, reader->recording));
	count.event = event_index_find(&reader->index, id);
	if (!count.event || body->overrun)
		return NULL;
	count.cpu = counted_cpu(reader, cpu);
	if (thread < reader->threads.count) {
		count.tid = reader->threads.items[thread].tid;
		count.comm = reader->threads.items[thread].comm;
	}
	TRY(find_change(reader, hash_combine(hash_number(id), (u64)cpu << 32 | thread), &total,
			&count.change));
	TRY_ALLOC(VECTOR_PUSH(&reader->round.counts, count));
	return NULL;
}

static int compare_counts(const void *a, const void *b)
{
	const struct count *left = a, *right = b;

	if (left->event != right->event)
		return COMPARE(left->event->index, right->event->index);
	if (left->cpu != right->cpu)
		return COMPARE(left->cpu, right->cpu);
	return COMPARE(left->tid, right->tid);
}

static struct error *end_round(struct count_reader *reader, struct cursor *body)
{
	struct count_round *round = &reader->round;
	u64 type = cursor_u64(body);
	u64 time = cursor_u64(body);

	if (body->overrun)
		return NULL;
	round->interval = type == ROUND_INTERVAL;
	round->length = advance(time, round->time);
	round->time = time;
	VECTOR_SORT(&round->counts, compare_counts);
	reader->rounds++;
	TRY(reader->visit(reader->context, round));
	round->counts.count = 0;
	return NULL;
}

static struct error *decode(struct count_reader *reader, u32 type, struct cursor *body)
{
	switch (type) {
	case PERF_THREAD_MAP:
		return read_threads(reader, body);
	case PERF_CPU_MAP:
		return read_cpus(reader, body);
	case PERF_STAT:
		return read_count(reader, body);
	case PERF_STAT_ROUND:
		return end_round(reader, body);
	case PERF_STAT_CONFIG:
		read_config(reader, body);
		return NULL;
	default:
		return NULL;
	}
}

static struct error *read_record(void *context, const struct record *record)
{
	struct count_reader *reader = context;
	struct cursor body = cursor_over(record->body, reader->recording->big_endian);

	TRY(decode(reader, record->type, &body));
	if (!body.overrun)
		return NULL;
	return error_new(ERROR_FAILED, "%s: a %s record is shorter than its content says",
			 recording_label(reader->recording), perf_record_name(record->type));
}

struct error *counts_each_round(struct recording *recording,
				struct error *(*visit)(void *context,
						       const struct count_round *round),
				void *context)
{
	struct count_reader reader = {
		.recording = recording,
		.visit = visit,
		.context = context,
		.round = {.scaled = true, .aggregation = STAT_TOTAL},
	};
	struct error *error =
		recording_each_record(recording, BIT(RECORD_OTHER), read_record, &reader);

	VECTOR_FREE(&reader.round.counts);
	VECTOR_FREE(&reader.threads);
	VECTOR_FREE(&reader.cpus);
	event_index_free(&reader.index);
	table_free(&reader.previous);
	arena_free(&reader.arena);
	if (error || reader.rounds)
		return error;
	return error_new(ERROR_FAILED, "%s: %s", recording_label(recording),
			 recording_holds_counts(recording)
				 ? "it ends before its first round of counts is whole"
				 : "it holds samples, not the counts of `perf stat record`");
}
