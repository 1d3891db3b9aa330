/* Work that is done once, by the first thread that needs it. Later threads take no lock. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/types.h"

/* Zeroed, it is still to do. */
struct once {
	atomic_bool done;
};

/* If true, the caller does the work and calls once_end(). */
static inline bool once_begin(struct once *once, pthread_mutex_t *lock)
{
	if (likely(once->done))
		return false;
	pthread_mutex_lock(lock);
	if (!once->done)
		return true;
	pthread_mutex_unlock(lock);
	return false;
}

static inline void once_end(struct once *once, pthread_mutex_t *lock)
{
	once->done = true;
	pthread_mutex_unlock(lock);
}
