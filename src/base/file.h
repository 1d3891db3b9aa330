/* File calls that finish their job across short transfers. They fail as libc does, with errno. */
#pragma once

#include <errno.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "base/clock.h"
#include "base/text.h"

/* File times advance only with the kernel's tick. */
#define FILE_TIME_GRAIN (NS_PER_SECOND / 100)

static inline bool file_is_same(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Gives a call that fails only for want of memory an errno too. */
static inline bool or_no_memory(bool ok)
{
	if (!ok)
		errno = ENOMEM;
	return ok;
}

/*
 * Opens a path that a recording named. Anything but a regular file fails with EINVAL and is never
 * opened, since opening a device can act and opening a FIFO can block. `flags`: 0 or O_NOFOLLOW.
 */
int file_open_regular(const char *path, int flags, struct stat *status);
/* A file without a name in $TMPDIR, or else /tmp. */
int file_open_temporary(void);
/* When the file was created, in nanoseconds since 1970; 0 if its file system does not say. */
u64 file_birth_time(int fd);

/* Gives fewer than `size` bytes only at the end of the file. */
ssize_t file_read_at(int fd, void *buffer, size_t size, u64 offset);
/* Appends the rest of the file. */
MUST_CHECK bool file_read_all(int fd, struct text *content);
MUST_CHECK bool file_write(int fd, const void *data, size_t size);
/* Writes the first `size` bytes of the regular file `from`. If it has fewer, errno is ENODATA. */
MUST_CHECK bool file_copy(int to, int from, u64 size);
/* Maps a range for reading. It need not begin with a page, and may be empty. */
MUST_CHECK bool file_map(int fd, u64 offset, u64 size, struct bytes *result);
void file_unmap(struct bytes mapped);
