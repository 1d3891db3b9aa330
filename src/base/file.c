#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int file_open_regular(const char *path, int flags, struct stat *status)
{
	if (fstatat(AT_FDCWD, path, status, flags & O_NOFOLLOW ? AT_SYMLINK_NOFOLLOW : 0) < 0)
		return -1;
	if (S_ISREG(status->st_mode)) {
		int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | flags);

		/* The path may have come to mean another file meanwhile. */
		if (fd < 0 || (fstat(fd, status) == 0 && S_ISREG(status->st_mode)))
			return fd;
		close(fd);
	}
	errno = EINVAL;
	return -1;
}

int file_open_temporary(void)
{
	const char *folder = getenv("TMPDIR");
	char *path;

	if (asprintf(&path, "%s/anyperf-XXXXXX", folder && *folder ? folder : "/tmp") < 0)
		return -1;

	int fd = mkostemp(path, O_CLOEXEC);

	if (fd >= 0)
		unlink(path);
	free(path);
	return fd;
}

u64 file_birth_time(int fd)
{
	struct statx status;

	if (statx(fd, "", AT_EMPTY_PATH, STATX_BTIME, &status) < 0 ||
	    !(status.stx_mask & STATX_BTIME) || status.stx_btime.tv_sec < 0)
		return 0;
	return (u64)status.stx_btime.tv_sec * NS_PER_SECOND + status.stx_btime.tv_nsec;
}

ssize_t file_read_at(int fd, void *buffer, size_t size, u64 offset)
{
	size_t done = 0;

	while (done < size) {
		ssize_t got = TEMP_FAILURE_RETRY(
			pread(fd, (u8 *)buffer + done, size - done, (off_t)(offset + done)));

		if (got < 0)
			return -1;
		if (!got)
			break;
		done += (size_t)got;
	}
	return (ssize_t)done;
}

bool file_read_all(int fd, struct text *content)
{
	while (text_reserve(content, KIB(64))) {
		ssize_t got = TEMP_FAILURE_RETRY(read(fd, content->data + content->length,
						      content->capacity - content->length - 1));

		if (got <= 0)
			return got == 0;
		content->length += (size_t)got;
	}
	errno = ENOMEM;
	return false;
}

bool file_write(int fd, const void *data, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t put = TEMP_FAILURE_RETRY(write(fd, (const u8 *)data + done, size - done));

		if (put < 0)
			return false;
		done += (size_t)put;
	}
	return true;
}

bool file_copy(int to, int from, u64 size)
{
	for (u64 done = 0; done < size;) {
		struct stat status;
		struct bytes piece;

		if (fstat(from, &status) < 0)
			return false;
		errno = ENODATA;
		if ((u64)status.st_size < size ||
		    !file_map(from, done, MIN(size - done, MIB(4)), &piece))
			return false;

		bool written = file_write(to, piece.data, piece.size);

		file_unmap(piece);
		if (!written)
			return false;
		done += piece.size;
	}
	return true;
}

bool file_map(int fd, u64 offset, u64 size, struct bytes *result)
{
	size_t lead = (size_t)(offset % (u64)getpagesize());

	*result = (struct bytes){(const u8 *)"", 0};
	if (!size)
		return true;
	if (size > SIZE_MAX / 2) {
		errno = EFBIG;
		return false;
	}

	u8 *start =
		mmap(NULL, lead + (size_t)size, PROT_READ, MAP_PRIVATE, fd, (off_t)(offset - lead));

	if (start != MAP_FAILED)
		*result = (struct bytes){start + lead, (size_t)size};
	return start != MAP_FAILED;
}

void file_unmap(struct bytes mapped)
{
	size_t lead = (uintptr_t)mapped.data % (size_t)getpagesize();

	if (mapped.size)
		munmap((void *)(mapped.data - lead), lead + mapped.size);
}
