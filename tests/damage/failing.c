/*
 * Preloaded, it counts the calls that ask for memory or threads, and lets some of them fail:
 *
 *	FAIL_FROM=N FAIL_COUNT=M	calls N to N + M - 1, counting from 1
 *	FAIL_THREADS=1			every pthread_create()
 *	CALLS_FILE=PATH			gets the number of calls when the program exits
 */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static atomic_long calls;
static long fail_from, fail_count;

static long setting(const char *name)
{
	const char *value = getenv(name);

	return value ? strtol(value, NULL, 10) : 0;
}

__attribute__((constructor)) static void begin(void)
{
	fail_from = setting("FAIL_FROM");
	fail_count = setting("FAIL_COUNT");
	calls = 0;
}

__attribute__((destructor)) static void end(void)
{
	const char *path = getenv("CALLS_FILE");
	long total = calls;
	FILE *file = path ? fopen(path, "we") : NULL;

	if (file && (fprintf(file, "%ld\n", total) < 0 || fclose(file)))
		abort();
}

static bool fails(void)
{
	long number = ++calls;

	if (number < fail_from || number - fail_from >= fail_count)
		return false;
	errno = ENOMEM;
	return true;
}

/* The function that ours stands in for. */
#define REAL(name)                                      \
	({                                              \
		static __typeof__(name) *_Atomic real;  \
		if (!real)                              \
			real = dlsym(RTLD_NEXT, #name); \
		atomic_load(&real);                     \
	})

/* NOLINTBEGIN(readability-*-parameter*): libc has declared them. */
void *malloc(size_t size)
{
	return fails() ? NULL : REAL(malloc)(size);
}

void *calloc(size_t count, size_t size)
{
	return fails() ? NULL : REAL(calloc)(count, size);
}

void *realloc(void *memory, size_t size)
{
	return fails() ? NULL : REAL(realloc)(memory, size);
}

void *reallocarray(void *memory, size_t count, size_t size)
{
	size_t total;

	return __builtin_mul_overflow(count, size, &total) ? NULL : realloc(memory, total);
}

void *aligned_alloc(size_t alignment, size_t size)
{
	return fails() ? NULL : REAL(aligned_alloc)(alignment, size);
}

void *mmap64(void *address, size_t size, int protection, int flags, int fd, off64_t offset)
{
	return fails() ? MAP_FAILED : REAL(mmap64)(address, size, protection, flags, fd, offset);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
		   void *argument)
{
	return setting("FAIL_THREADS") || fails()
		       ? EAGAIN
		       : REAL(pthread_create)(thread, attributes, body, argument);
}
/* NOLINTEND(readability-*-parameter*) */
