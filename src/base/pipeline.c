#include "base/pipeline.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/pool.h"

struct progress {
	const struct pipeline *pipeline;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	size_t made, begun, delivered; /* pieces so far */
	bool *done;		       /* by slot */
	unsigned threads;
	bool making, delivering, exhausted, stopped;
	struct error *error;
};

/* The steps are called with the lock held, and let go of it while they run. */
static void finish_step(struct progress *progress, struct error *error, bool fatal)
{
	pthread_mutex_lock(&progress->lock);
	progress->stopped |= error && fatal;
	progress->error = error_first(progress->error, error);
	pthread_cond_broadcast(&progress->changed);
}

static void make(struct progress *progress)
{
	const struct pipeline *pipeline = progress->pipeline;
	size_t slot = progress->made % pipeline->slot_count;
	bool made = false;

	progress->making = true;
	pthread_mutex_unlock(&progress->lock);

	struct error *error = pipeline->make(pipeline->context, slot, &made);

	made &= !error;
	finish_step(progress, error, false);
	progress->making = false;
	progress->made += made;
	progress->exhausted = !made;
}

static void work(struct progress *progress, size_t worker)
{
	const struct pipeline *pipeline = progress->pipeline;
	size_t slot = progress->begun++ % pipeline->slot_count;

	pthread_mutex_unlock(&progress->lock);
	finish_step(progress, pipeline->work(pipeline->context, slot, worker), true);
	progress->done[slot] = true;
}

static void deliver(struct progress *progress)
{
	const struct pipeline *pipeline = progress->pipeline;
	size_t slot = progress->delivered % pipeline->slot_count;

	progress->delivering = true;
	pthread_mutex_unlock(&progress->lock);
	finish_step(progress, pipeline->deliver(pipeline->context, slot), true);
	progress->delivering = false;
	progress->done[slot] = false;
	progress->delivered++;
}

/*
 * Making comes before working, so that the others find a piece ready. But making may wait for a
 * pipe, so a lone thread makes nothing ahead.
 */
static bool should_make(const struct progress *progress)
{
	size_t ahead = progress->threads > 1 ? progress->threads + 1 : 1;

	return !progress->making && !progress->exhausted &&
	       progress->made - progress->begun < ahead &&
	       progress->made - progress->delivered < progress->pipeline->slot_count;
}

static void take_steps(void *context, size_t worker)
{
	struct progress *progress = context;

	pthread_mutex_lock(&progress->lock);
	progress->threads++;
	while (!progress->stopped &&
	       !(progress->exhausted && progress->delivered == progress->made)) {
		if (!progress->delivering &&
		    progress->done[progress->delivered % progress->pipeline->slot_count])
			deliver(progress);
		else if (should_make(progress))
			make(progress);
		else if (progress->begun < progress->made)
			work(progress, worker);
		else
			pthread_cond_wait(&progress->changed, &progress->lock);
	}
	pthread_mutex_unlock(&progress->lock);
}

struct error *pipeline_run(const struct pipeline *pipeline)
{
	struct progress progress = {
		.pipeline = pipeline,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
		.done = calloc(pipeline->slot_count, sizeof(bool)),
	};

	TRY_ALLOC(progress.done);
	pool_run(pipeline->jobs, pipeline->jobs, take_steps, &progress);
	pthread_cond_destroy(&progress.changed);
	pthread_mutex_destroy(&progress.lock);
	free(progress.done);
	return progress.error;
}
