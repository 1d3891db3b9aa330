/* Worker threads. */
#pragma once

#include "base/types.h"

enum { POOL_MAX_JOBS = 256, JOB_ALIGNMENT = 128 };

/* One job for each processor that this process may use, up to the number that still helps. */
unsigned pool_default_jobs(void);

/*
 * Calls `task` for each index below `count`, on up to `jobs` threads including the caller's, and
 * returns when all are done. If threads cannot be started, fewer do the work.
 */
void pool_run(unsigned jobs, size_t count, void (*task)(void *context, size_t index),
	      void *context);

/* Before a structure's first member, keeps the copies of different threads off one cache line. */
#define PER_JOB _Alignas(JOB_ALIGNMENT)

/* A zeroed array of such structures, to be freed with free(). */
void *pool_alloc_per_job(unsigned jobs, size_t size);
