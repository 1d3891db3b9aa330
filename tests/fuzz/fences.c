/*
 * The fuzzer is linked with these in the place of the real functions. They give bounds to mapped
 * files and to the pieces of arenas, where AddressSanitizer sees none, and hide this machine's
 * files.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/file.h"
#include "fuzz/target.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming) */
void __asan_poison_memory_region(const volatile void *start, size_t size);
__typeof__(mmap) __wrap_mmap64;
__typeof__(munmap) __wrap_munmap;
__typeof__(arena_alloc) __wrap_arena_alloc, __real_arena_alloc;
__typeof__(arena_array) __wrap_arena_array;
__typeof__(arena_copy) __wrap_arena_copy;
__typeof__(arena_string) __wrap_arena_string;
__typeof__(file_open_regular) __wrap_file_open_regular, __real_file_open_regular;

int __wrap_file_open_regular(const char *path, int flags, struct stat *status)
{
	return __real_file_open_regular(*path == '/' || strstr(path, "..") ? "" : path, flags,
					status);
}

void *__wrap_mmap64(void *hint UNUSED, size_t size, int protection UNUSED, int flags UNUSED, int fd,
		    off_t offset)
{
	void *memory;

	PROMISE(posix_memalign(&memory, (size_t)getpagesize(), size) == 0);
	/* A mapping that reaches past its file's end could raise SIGBUS. */
	PROMISE(fd < 0 || file_read_at(fd, memory, size, (u64)offset) == (ssize_t)size);
	return memory;
}

int __wrap_munmap(void *memory, size_t size UNUSED)
{
	free(memory);
	return 0;
}

void *__wrap_arena_alloc(struct arena *arena, size_t size)
{
	enum { FENCE = 16 };
	u8 *memory = __real_arena_alloc(arena, (size_t)add_saturating(size, FENCE));

	if (memory)
		__asan_poison_memory_region(memory + size, FENCE);
	return memory;
}

void *__wrap_arena_array(struct arena *arena, size_t count, size_t item_size)
{
	size_t size;

	PROMISE(!__builtin_mul_overflow(count, item_size, &size));
	return __wrap_arena_alloc(arena, size);
}

void *__wrap_arena_copy(struct arena *arena, const void *data, size_t size)
{
	void *copy = __wrap_arena_alloc(arena, size + 1);

	return copy && size ? memcpy(copy, data, size) : copy;
}

char *__wrap_arena_string(struct arena *arena, struct bytes text)
{
	return __wrap_arena_copy(arena, text.data, text.size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming) */
