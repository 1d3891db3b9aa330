#include "base/new_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/file.h"

static bool is_standard_output(const struct new_file *file)
{
	return strcmp(file->path, "-") == 0;
}

static struct error *failure_of(const struct new_file *file)
{
	return error_from_errno("cannot write %s",
				is_standard_output(file) ? "the output" : file->path);
}

static int open_beside_target(struct new_file *file, mode_t mode)
{
	int folder = (int)(basename(file->target) - file->target);
	u64 tag;

	if (getentropy(&tag, sizeof(tag)) < 0 ||
	    asprintf(&file->draft, "%.*s.anyperf-%" PRIx64, folder, file->target, tag) < 0) {
		file->draft = NULL;
		return -1;
	}

	char *folder_path = strndup(file->draft, (size_t)folder + strlen("."));
	int fd = folder_path ? open(folder_path, O_TMPFILE | O_RDWR | O_CLOEXEC, mode) : -1;

	free(folder_path);
	/* NFS and FAT have no files without a name, and only /proc can give one a name. */
	if (fd >= 0 && access("/proc/self/fd", X_OK) == 0)
		return fd;
	if (fd >= 0)
		close(fd);
	fd = open(file->draft, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
	file->has_draft = fd >= 0;
	return fd;
}

struct error *new_file_create(struct new_file *file, const char *path, mode_t mode)
{
	struct stat status;

	*file = (struct new_file){-1, path};

	bool exists = stat(path, &status) == 0;

	if (is_standard_output(file) ||
	    (exists && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)))
		file->fd = file_open_temporary();
	else if (exists && S_ISDIR(status.st_mode))
		errno = EISDIR;
	else if ((file->target = exists ? realpath(path, NULL) : strdup(path)))
		file->fd = open_beside_target(file, mode);
	return file->fd < 0 ? new_file_finish(file, failure_of(file)) : NULL;
}

static struct error *copy_out(const struct new_file *file)
{
	int fd = is_standard_output(file) ? dup(STDOUT_FILENO)
					  : open(file->path, O_WRONLY | O_CLOEXEC);
	off_t size = lseek(file->fd, 0, SEEK_END);
	struct error *error = fd >= 0 && size >= 0 && file_copy(fd, file->fd, (u64)size)
				      ? NULL
				      : failure_of(file);

	if (fd >= 0)
		close(fd);
	return error;
}

struct error *new_file_name_draft(struct new_file *file)
{
	char link[64];

	if (!file->target)
		return error_new(ERROR_USAGE, "this output needs a regular file; name one with -o");
	snprintf(link, sizeof(link), "/proc/self/fd/%d", file->fd);
	if (!file->has_draft &&
	    linkat(AT_FDCWD, link, AT_FDCWD, file->draft, AT_SYMLINK_FOLLOW) < 0)
		return failure_of(file);
	file->has_draft = true;
	return NULL;
}

static struct error *put_in_place(struct new_file *file)
{
	TRY(new_file_name_draft(file));

	/* Some file systems admit only now that they are full. */
	int closed = close(file->fd);

	file->fd = -1;
	if (closed < 0 || rename(file->draft, file->target) < 0)
		return failure_of(file);
	file->has_draft = false;
	return NULL;
}

struct error *new_file_finish(struct new_file *file, struct error *error)
{
	if (!error)
		error = file->draft ? put_in_place(file) : copy_out(file);
	if (file->fd >= 0)
		close(file->fd);
	if (file->draft && file->has_draft)
		unlink(file->draft);
	free(file->draft);
	free(file->target);
	*file = (struct new_file){-1};
	return error;
}
