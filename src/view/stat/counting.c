#include "view/stat/counting.h"

#include <unistd.h>

#include "event/generic.h"

static struct error *add_event(struct recording *recording, const struct counted_event *counted)
{
	struct event *event = ARENA_NEW(&recording->arena, struct event);
	bool is_clock = generic_is_clock(&counted->attr);

	TRY_ALLOC(event);
	*event = (struct event){
		.attr = counted->attr,
		.name = arena_string(&recording->arena, bytes_of(counted->name)),
		.index = recording->events.count,
		.unit = is_clock ? "msec" : counted->choice->unit,
		.scale = is_clock ? 1e-6 : counted->choice->scale,
	};
	TRY_ALLOC(event->name && VECTOR_PUSH(&recording->events, event));
	return NULL;
}

struct error *counting_begin(struct counting *counting, const struct counters *counters)
{
	if (!counting->recording) {
		TRY_ALLOC(counting->recording = calloc(1, sizeof(*counting->recording)));
		VECTOR_EACH(counters, event)
			TRY(add_event(counting->recording, event));
	}
	counting->round.aggregation = STAT_TOTAL;
	counting->round.time = 0;
	counting->totals.count = 0;
	VECTOR_EACH(counters, event)
		for (size_t i = 0; i < event->counters.count; i++)
			TRY_ALLOC(VECTOR_PUSH(&counting->totals, (struct counter_reading){0}));
	return NULL;
}

static struct error *read_counter(struct counting *counting, const struct event *event,
				  const struct counter *counter)
{
	struct counter_reading *before = &counting->totals.items[counting->round.counts.count];
	struct counter_reading now = *before;

	/* A pinned counter that has lost its place gives no bytes, and so has counted nothing. */
	if (read(counter->fd, &now, sizeof(now)) < 0)
		return error_from_errno("cannot read the counter of %s", event->name);

	struct counter_reading change = {now.value - before->value, now.enabled - before->enabled,
					 now.running - before->running};

	*before = now;
	TRY_ALLOC(VECTOR_PUSH(&counting->round.counts,
			      (struct count){event, counter->cpu, counter->tid, "", change}));
	return NULL;
}

struct error *counting_read(struct counting *counting, const struct counters *counters, u64 time)
{
	struct count_round *round = &counting->round;

	round->length = time - round->time;
	round->time = time;
	round->counts.count = 0;
	for (size_t i = 0; i < counters->count; i++)
		VECTOR_EACH(&counters->items[i].counters, counter)
			TRY(read_counter(counting, counting->recording->events.items[i], counter));
	return NULL;
}

void counting_free(struct counting *counting)
{
	recording_close(counting->recording);
	VECTOR_FREE(&counting->round.counts);
	VECTOR_FREE(&counting->totals);
}
