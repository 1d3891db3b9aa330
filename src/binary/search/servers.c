#include "binary/search/servers.h"

#include <elfutils/debuginfod.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/library.h"

enum { DEFAULT_PATIENCE = 10 }; /* seconds */

/* clang-format off */
#define FUNCTIONS(F)                                                                     \
	F(debuginfod_begin) F(debuginfod_end) F(debuginfod_set_progressfn)               \
	F(debuginfod_find_executable) F(debuginfod_find_debuginfo) F(debuginfod_find_source)
/* clang-format on */

struct client {
	struct {
		FUNCTIONS(LIBRARY_POINTER)
	} call;
	debuginfod_client *handle;
};

/* The library calls back on the thread that asks. */
static _Thread_local struct transfer {
	u64 patience, last_progress;
	long count;
	bool stalled;
} transfer;

static const char *const kind_names[] = {"executable", "debuginfo", "source"};

void servers_init(struct servers *servers)
{
	const char *urls = getenv(DEBUGINFOD_URLS_ENV_VAR);

	*servers = (struct servers){.are_named = urls && urls[strspn(urls, " ")]};
	pthread_mutex_init(&servers->lock, NULL);
}

void servers_free(struct servers *servers)
{
	if (servers->client && servers->client->handle)
		servers->client->call.debuginfod_end(servers->client->handle);
	free(servers->client);
	text_free(&servers->notes.lines);
	pthread_mutex_destroy(&servers->lock);
}

/* To the library, a timeout that is not positive means none. */
static u64 patience(void)
{
	const char *timeout = getenv(DEBUGINFOD_TIMEOUT_ENV_VAR);
	long seconds = timeout ? strtol(timeout, NULL, 10) : DEFAULT_PATIENCE;

	return seconds > 0 ? (u64)MIN(seconds, INT32_MAX) * NS_PER_SECOND : UINT64_MAX;
}

/* `count` is of bytes, but until a server answers, it is of these calls. */
static int watch(UNUSED debuginfod_client *handle, long count, UNUSED long total)
{
	if (count > transfer.count + 1)
		transfer.last_progress = monotonic_time();
	transfer.count = count;
	transfer.stalled |= monotonic_time() - transfer.last_progress >= transfer.patience;
	return transfer.stalled;
}

static struct error *start_client(struct servers *servers)
{
	struct client *client = servers->client = calloc(1, sizeof(*client));

	TRY_ALLOC(client);
	TRY(library_load(DEBUGINFOD_SONAME, "libdebuginfod1", LIBRARY_NAMES(FUNCTIONS),
			 &client->call));
	TRY_ALLOC(client->handle = client->call.debuginfod_begin());
	client->call.debuginfod_set_progressfn(client->handle, watch);
	return NULL;
}

static void put_request(struct text *text, enum served_kind kind, const struct build_id *id)
{
	text_hex_bytes(text, build_id_bytes(id));
	text_printf(text, "/%s", kind_names[kind]);
}

/* The size of what the library keeps for a request, or -1. See debuginfod-client-config(7). */
static off_t look_in_cache(enum served_kind kind, const struct build_id *id, struct text *path)
{
	static const char *const places[][2] = {
		{DEBUGINFOD_CACHE_PATH_ENV_VAR, ""},
		{"HOME", "/.debuginfod_client_cache"},
		{"XDG_CACHE_HOME", "/debuginfod_client"},
		{"HOME", "/.cache/debuginfod_client"},
	};
	struct stat status;

	for (size_t i = 0; i < COUNT_OF(places); i++) {
		const char *root = getenv(places[i][0]);

		if (!root)
			continue;
		path->length = 0;
		text_printf(path, "%s%s/", root, places[i][1]);
		put_request(path, kind, id);
		if (stat(text_string(path), &status) == 0)
			return status.st_size;
	}
	return -1;
}

static void note_failure(struct servers *servers, int problem)
{
	servers->wasted += monotonic_time() - transfer.last_progress;
	servers->given_up = servers->wasted >= transfer.patience;
	servers->notes.lines.length = 0;
	if (servers->given_up)
		notes_add(&servers->notes,
			  "debuginfod: gave up after %" PRIu64
			  " s without an answer; set DEBUGINFOD_TIMEOUT to wait longer",
			  transfer.patience / NS_PER_SECOND);
	else
		notes_add(&servers->notes, "debuginfod: %s; check DEBUGINFOD_URLS",
			  strerror(problem));
}

/* Returns an errno, or 0. */
static int ask(struct servers *servers, enum served_kind kind, const struct build_id *id,
	       const char *source, struct text *path)
{
	const struct client *client = servers->client;
	char *copy = NULL;
	int fd;

	transfer = (struct transfer){patience(), monotonic_time()};
	if (kind == SERVED_PROGRAM)
		fd = client->call.debuginfod_find_executable(client->handle, id->bytes, id->size,
							     &copy);
	else if (kind == SERVED_DEBUG_FILE)
		fd = client->call.debuginfod_find_debuginfo(client->handle, id->bytes, id->size,
							    &copy);
	else
		fd = client->call.debuginfod_find_source(client->handle, id->bytes, id->size,
							 source, &copy);
	if (fd >= 0) {
		text_put(path, copy);
		free(copy);
		close(fd);
		return 0;
	}
	/* The library takes a cancelled request for "not found", and would remember that. */
	if (transfer.stalled && look_in_cache(kind, id, path) == 0)
		unlink(text_string(path));

	int problem = transfer.stalled ? ETIMEDOUT : -fd;

	if (problem != ENOENT)
		note_failure(servers, problem);
	return problem;
}

bool servers_fetch(struct servers *servers, enum served_kind kind, const struct build_id *id,
		   const char *source, struct text *path)
{
	int problem = ECANCELED;

	path->length = 0;
	if (!servers->are_named || !id->size)
		return false;
	pthread_mutex_lock(&servers->lock);

	struct error *error = servers->client || servers->given_up ? NULL : start_client(servers);

	if (error) {
		notes_add(&servers->notes, "debuginfod is not used: %s", error->message);
		servers->given_up = true;
		error_free(error);
	}
	if (!servers->given_up)
		problem = ask(servers, kind, id, source, path);
	else if (look_in_cache(kind, id, path) > 0)
		problem = 0;
	pthread_mutex_unlock(&servers->lock);
	if (problem) {
		path->length = 0;
		text_put(path, "debuginfod's buildid/");
		put_request(path, kind, id);
	}
	errno = problem;
	return !problem;
}
