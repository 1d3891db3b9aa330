#include "base/pipeline.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/pool.h"

struct piece {
	size_t slot;
	bool done;
};

struct progress {
	const struct pipeline *pipeline;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	size_t made, begun, delivered; /* pieces so far */
	struct piece *pieces;	       /* a ring, from the oldest that is still needed */
	size_t *free_slots, free_count;
	unsigned threads;
	bool preparing, making, delivering, exhausted, stopped;
	struct error *error;
};

static struct piece *piece_at(const struct progress *progress, size_t number)
{
	return &progress->pieces[number % progress->pipeline->slot_count];
}

static void retire(struct progress *progress, size_t slot)
{
	progress->free_slots[progress->free_count++] = slot;
	progress->delivered++;
}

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
	size_t slot = progress->free_slots[--progress->free_count];
	bool made = false;

	progress->making = true;
	pthread_mutex_unlock(&progress->lock);

	struct error *error = pipeline->make(pipeline->context, slot, &made);

	made &= !error;
	finish_step(progress, error, false);
	progress->making = false;
	if (made)
		*piece_at(progress, progress->made++) = (struct piece){slot};
	progress->exhausted = !made;
}

static void pass_time(struct progress *progress, size_t worker)
{
	const struct pipeline *pipeline = progress->pipeline;
	bool more = false;

	progress->making = true;
	pthread_mutex_unlock(&progress->lock);
	finish_step(progress, pipeline->meanwhile(pipeline->context, worker, &more), true);
	progress->making = false;
	progress->preparing &= more;
}

static void work(struct progress *progress, size_t worker)
{
	const struct pipeline *pipeline = progress->pipeline;
	struct piece *piece = piece_at(progress, progress->begun++);
	size_t slot = piece->slot;

	pthread_mutex_unlock(&progress->lock);
	finish_step(progress, pipeline->work(pipeline->context, slot, worker), true);
	if (pipeline->deliver)
		piece->done = true;
	else
		retire(progress, slot);
}

static void deliver(struct progress *progress)
{
	const struct pipeline *pipeline = progress->pipeline;
	size_t slot = piece_at(progress, progress->delivered)->slot;

	progress->delivering = true;
	pthread_mutex_unlock(&progress->lock);
	finish_step(progress, pipeline->deliver(pipeline->context, slot), true);
	progress->delivering = false;
	retire(progress, slot);
}

/*
 * Making comes before working, so that the others find a piece ready. But making may wait for a
 * pipe, so a lone thread makes nothing ahead.
 */
static bool should_make(const struct progress *progress)
{
	size_t ahead = progress->threads > 1 ? progress->threads + 1 : 1;

	return !progress->making && !progress->exhausted &&
	       progress->made - progress->begun < ahead && progress->free_count;
}

static void take_steps(void *context, size_t worker)
{
	struct progress *progress = context;

	if (worker == 1 && progress->pipeline->prepare)
		progress->pipeline->prepare(progress->pipeline->context);
	pthread_mutex_lock(&progress->lock);
	progress->threads++;
	progress->preparing &= worker != 1;
	while (!progress->stopped &&
	       !(progress->exhausted && progress->delivered == progress->made)) {
		if (!progress->delivering && progress->delivered < progress->begun &&
		    piece_at(progress, progress->delivered)->done)
			deliver(progress);
		else if (progress->preparing && !progress->making)
			pass_time(progress, worker);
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
		.preparing = pipeline->jobs > 1 && pipeline->prepare && pipeline->meanwhile,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
		.pieces = calloc(pipeline->slot_count, sizeof(struct piece)),
		.free_slots = calloc(pipeline->slot_count, sizeof(size_t)),
	};

	if (progress.pieces && progress.free_slots) {
		for (; progress.free_count < pipeline->slot_count; progress.free_count++)
			progress.free_slots[progress.free_count] = progress.free_count;
		pool_run(pipeline->jobs, pipeline->jobs, take_steps, &progress);
	} else {
		progress.error = error_no_memory();
	}
	pthread_cond_destroy(&progress.changed);
	pthread_mutex_destroy(&progress.lock);
	free(progress.pieces);
	free(progress.free_slots);
	return progress.error;
}
