#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* One thread finds the records for all the others; beyond this many, it is the limit. */
enum { MAX_DEFAULT_JOBS = 12 };

unsigned pool_default_jobs(void)
{
	cpu_set_t usable;

	if (sched_getaffinity(0, sizeof(usable), &usable) < 0)
		return MAX_DEFAULT_JOBS;

	int count = CPU_COUNT(&usable);

	return (unsigned)MIN(count, MAX_DEFAULT_JOBS);
}

struct work {
	void (*task)(void *context, size_t index);
	void *context;
	size_t count;
	atomic_size_t next;
	cpu_set_t usable;
};

static void *take_tasks(void *argument)
{
	struct work *work = argument;

	for (size_t index; (index = atomic_fetch_add(&work->next, 1)) < work->count;)
		work->task(work->context, index);
	return NULL;
}

static void *help(void *argument)
{
	struct work *work = argument;

	sched_setaffinity(0, sizeof(work->usable), &work->usable);
	return take_tasks(work);
}

/*
 * The kernel often starts a thread on its maker's processor and takes 10 ms to part them, which is
 * a tenth of a whole report. So a helper starts elsewhere, and then frees itself.
 */
static void start_elsewhere(pthread_attr_t *attributes, cpu_set_t *usable)
{
	int here = sched_getcpu();

	if (here < 0 || sched_getaffinity(0, sizeof(*usable), usable) < 0 || CPU_COUNT(usable) < 2)
		return;

	cpu_set_t others = *usable;

	CPU_CLR((size_t)here, &others);
	pthread_attr_setaffinity_np(attributes, sizeof(others), &others);
}

void pool_run(unsigned jobs, size_t count, void (*task)(void *context, size_t index), void *context)
{
	struct work work = {task, context, count, 0};
	pthread_t helpers[POOL_MAX_JOBS];
	pthread_attr_t attributes;
	size_t started = 0;

	pthread_attr_init(&attributes);
	start_elsewhere(&attributes, &work.usable);
	while (started + 1 < MIN(jobs, count) && started < COUNT_OF(helpers) &&
	       pthread_create(&helpers[started], &attributes, help, &work) == 0)
		started++;
	pthread_attr_destroy(&attributes);
	take_tasks(&work);
	while (started)
		pthread_join(helpers[--started], NULL);
}

void *pool_alloc_per_job(unsigned jobs, size_t size)
{
	void *memory = aligned_alloc(JOB_ALIGNMENT, jobs * size);

	return memory ? memset(memory, 0, jobs * size) : NULL;
}
