#include "view/stat/sums.h"

#include "event/generic.h"

#define EXCLUSIONS                                                                  \
	(BIT(ATTR_EXCLUDE_USER) | BIT(ATTR_EXCLUDE_KERNEL) | BIT(ATTR_EXCLUDE_HV) | \
	 BIT(ATTR_EXCLUDE_IDLE) | BIT(ATTR_EXCLUDE_HOST))

static struct error *lacks(const struct stat_sums *sums, const char *what)
{
	return error_new(ERROR_FAILED, "%s: it does not record %s",
			 recording_label(sums->recording), what);
}

static struct error *place_in_topology(const struct stat_sums *sums, size_t cpu, s32 *numbers)
{
	if (cpu >= sums->topology.cpu_count)
		return lacks(sums, "which core and socket each processor is in");

	struct cpu_place place = cpu_topology_place(&sums->topology, cpu);

	numbers[0] = place.socket;
	numbers[1] = sums->aggregation == STAT_PER_SOCKET ? 0 : place.die;
	numbers[2] = sums->aggregation == STAT_PER_CORE ? place.core : 0;
	return NULL;
}

static struct error *place(const struct stat_sums *sums, const struct count *count, s32 *numbers)
{
	if (sums->aggregation == STAT_TOTAL)
		return NULL;
	if (sums->aggregation == STAT_PER_THREAD) {
		numbers[0] = count->tid;
		return count->tid < 0 ? lacks(sums, "counts for each thread") : NULL;
	}
	if (count->cpu < 0)
		return lacks(sums, "counts for each processor");
	if (sums->aggregation == STAT_PER_CPU)
		numbers[0] = count->cpu;
	else if (sums->aggregation == STAT_PER_NODE)
		numbers[0] = (s32)numa_node_of(sums->recording, (u32)count->cpu);
	else
		return place_in_topology(sums, (size_t)count->cpu, numbers);
	return NULL;
}

static struct error *find_unit(struct stat_sums *sums, const struct count *count,
			       struct stat_unit **result)
{
	struct stat_unit wanted = {.comm = count->comm};

	TRY(place(sums, count, wanted.numbers));

	u64 key = hash_bytes(wanted.numbers, sizeof(wanted.numbers));

	*result = table_get(&sums->units_by_number, key);
	if (*result)
		return NULL;
	*result = arena_copy(&sums->arena, &wanted, sizeof(wanted));
	TRY_ALLOC(*result && table_set(&sums->units_by_number, key, *result) &&
		  VECTOR_PUSH(&sums->units, *result));
	return NULL;
}

static u64 event_key(const struct stat_unit *unit, const struct event *event)
{
	return hash_pointer(hash_pointer(0, unit), event);
}

/* Hardware events compare only on one PMU and for the same privileges; time compares with all. */
static u64 kind_key(const struct stat_sum *sum, u32 type, u64 config)
{
	const struct attr *attr = &sum->event->attr;
	u64 key = hash_combine(hash_combine(hash_pointer(0, sum->unit), type), config);

	if (type == EVENT_SOFTWARE)
		return key;
	return hash_combine(hash_combine(key, generic_pmu(attr)), attr->flags & EXCLUSIONS);
}

/* NULL when memory runs out. */
static struct stat_sum *find_sum(struct stat_sums *sums, const struct stat_unit *unit,
				 const struct event *event)
{
	struct stat_sum *sum = table_get(&sums->by_event, event_key(unit, event));

	if (sum)
		return sum;
	sum = arena_copy(&sums->arena, &(struct stat_sum){unit, event}, sizeof(*sum));
	if (!sum)
		return NULL;

	u64 kind = kind_key(sum, event->attr.type, generic_config(&event->attr));
	bool filed = table_set(&sums->by_event, event_key(unit, event), sum) &&
		     table_set(&sums->by_kind, kind, sum) &&
		     table_set(&sums->counted_events, event->index, sum);

	return filed ? sum : NULL;
}

/* What the counter would have reached if it had run all the time. */
static u64 scaled_up(const struct counter_reading *reading)
{
	if (!reading->running || reading->running >= reading->enabled)
		return reading->value;

	double value = (double)reading->value * (double)reading->enabled / (double)reading->running;

	return value < (double)UINT64_MAX ? (u64)value : UINT64_MAX;
}

static struct error *add_count(struct stat_sums *sums, const struct count *count, bool scaled)
{
	const struct counter_reading *part = &count->change;
	struct stat_unit *unit;
	struct stat_sum *sum;

	TRY(find_unit(sums, count, &unit));
	TRY_ALLOC(sum = find_sum(sums, unit, count->event));
	sum->parts++;
	sum->reading.value =
		add_saturating(sum->reading.value, scaled ? scaled_up(part) : part->value);
	sum->reading.enabled = add_saturating(sum->reading.enabled, part->enabled);
	sum->reading.running = add_saturating(sum->reading.running, part->running);
	return NULL;
}

static int compare_units(const void *a, const void *b)
{
	const struct stat_unit *left = *(struct stat_unit *const *)a;
	const struct stat_unit *right = *(struct stat_unit *const *)b;

	for (size_t i = 0; i < COUNT_OF(left->numbers); i++)
		if (left->numbers[i] != right->numbers[i])
			return COMPARE(left->numbers[i], right->numbers[i]);
	return 0;
}

struct error *stat_sums_create(struct stat_sums *sums, const struct recording *recording,
			       const struct count_round *round, enum stat_aggregation aggregation)
{
	struct cursor section = section_cursor(recording, FEATURE_CPU_TOPOLOGY);

	*sums = (struct stat_sums){.aggregation = aggregation, .recording = recording};
	cpu_topology_decode(&sums->topology, &section, recording->host.cpus_available);
	/* Even if nothing could be counted, there is a total to say so. */
	if (aggregation == STAT_TOTAL)
		TRY(find_unit(sums, &(struct count){0}, &(struct stat_unit *){NULL}));
	VECTOR_EACH(&round->counts, count)
		TRY(add_count(sums, count, round->scaled));
	VECTOR_SORT(&sums->units, compare_units);
	return NULL;
}

void stat_sums_free(struct stat_sums *sums)
{
	VECTOR_FREE(&sums->units);
	table_free(&sums->units_by_number);
	table_free(&sums->by_event);
	table_free(&sums->by_kind);
	table_free(&sums->counted_events);
	arena_free(&sums->arena);
}

bool stat_sums_include(const struct stat_sums *sums, const struct event *event)
{
	return table_get(&sums->counted_events, event->index);
}

const struct stat_sum *stat_sum_of(const struct stat_sums *sums, const struct stat_unit *unit,
				   const struct event *event)
{
	return table_get(&sums->by_event, event_key(unit, event));
}

const struct stat_sum *stat_sum_beside(const struct stat_sums *sums, const struct stat_sum *sum,
				       enum event_type type, u64 config)
{
	return table_get(&sums->by_kind, kind_key(sum, type, config));
}
