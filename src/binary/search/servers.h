/* The debuginfod servers that DEBUGINFOD_URLS names. Without it, nothing here does anything. */
#pragma once

#include <pthread.h>

#include "base/notes.h"
#include "format/build_id.h"

enum served_kind { SERVED_PROGRAM, SERVED_DEBUG_FILE, SERVED_SOURCE };

struct servers {
	bool are_named;
	pthread_mutex_t lock; /* one request at a time, so that only one can stall */
	struct client *client;
	u64 wasted; /* nanoseconds, on requests that failed */
	bool given_up;
	struct notes notes;
};

void servers_init(struct servers *servers);
void servers_free(struct servers *servers);

/*
 * Sets `path` to a local copy, which is yet to be verified. False with errno; then `path` says what
 * was asked for, or is empty if nothing was. `source` is only for SERVED_SOURCE. Thread-safe.
 */
bool servers_fetch(struct servers *servers, enum served_kind kind, const struct build_id *id,
		   const char *source, struct text *path);
