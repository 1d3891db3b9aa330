#include "support/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"

enum { OPEN_FOLDERS = 16 };

static char folder[PATH_MAX];

bool scratch_enter(void)
{
	char name[] = "/tmp/anyperf-test-XXXXXX";

	return mkdtemp(name) && realpath(name, folder) && chdir(folder) == 0 &&
	       setenv("HOME", folder, 1) == 0 && setenv("TMPDIR", folder, 1) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
	(void)status, (void)kind, (void)walk;
	return remove(path);
}

bool scratch_leave(void)
{
	return chdir("/") == 0 &&
	       nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) == 0;
}

char *scratch_path(const char *name)
{
	return formatted("%s/%s", folder, name);
}

char *fixture(const char *name)
{
	return formatted("%s/tests/fixtures/%s", SOURCE_FOLDER, name);
}

char *build_path(const char *name)
{
	return formatted("%s/%s", BUILD_FOLDER, name);
}

static void make_parents(const char *path)
{
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
		mkdir(formatted("%.*s", (int)(slash - path), path), 0755);
}

void write_file(const char *path, const void *data, size_t size)
{
	make_parents(path);

	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);

	if (fd < 0 || !file_write(fd, data, size) || close(fd) < 0)
		FAIL("cannot write %s: %s", path, strerror(errno));
}

void write_text(const char *path, const char *text)
{
	write_file(path, text, strlen(text));
}

void copy_file(const char *from, const char *to)
{
	struct bytes content = read_file(from);

	write_file(to, content.data, content.size);
}

struct bytes read_and_close(int fd)
{
	struct stat status;

	REQUIRE(fstat(fd, &status) == 0);

	size_t size = (size_t)status.st_size;
	u8 *data = test_alloc(size + 1);

	REQUIRE(file_read_at(fd, data, size, 0) == (ssize_t)size);
	close(fd);
	return (struct bytes){data, size};
}

struct bytes read_file(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		FAIL("cannot read %s: %s", path, strerror(errno));
	return read_and_close(fd);
}

const char *read_text(const char *path)
{
	return (const char *)read_file(path).data;
}
