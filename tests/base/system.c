/* Errors, files and worker threads. */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/pool.h"
#include "support/scratch.h"

TEST(an_error_gathers_its_context_and_keeps_its_kind)
{
	errno = EPIPE;

	struct error *error = error_prefix(error_from_errno("cannot write"), "file %d", 2);

	error = error_first(error, error_new(ERROR_USAGE, "a later one"));
	assert_string_equal(error->message, "file 2: cannot write: Broken pipe");
	assert_int_equal(error->kind, ERROR_PIPE_CLOSED);
	error_free(error);
}

TEST(only_regular_files_are_opened)
{
	struct stat status;

	write_text("file", "text");
	REQUIRE(mkfifo("fifo", 0600) == 0 && symlink("file", "link") == 0);
	assert_int_equal(file_open_regular("fifo", 0, &status), -1);
	assert_int_equal(file_open_regular(".", 0, &status), -1);
	assert_int_equal(file_open_regular("link", O_NOFOLLOW, &status), -1);

	int fd = file_open_regular("link", 0, &status);
	char rest[8] = "";

	assert_int_equal(file_read_at(fd, rest, sizeof(rest), 1), 3);
	assert_string_equal(rest, "ext");
	close(fd);
}

TEST(a_temporary_file_is_private_and_has_no_name)
{
	struct stat status;
	int fd = file_open_temporary();

	REQUIRE(fstat(fd, &status) == 0);
	assert_int_equal(status.st_nlink, 0);
	assert_int_equal(status.st_mode & 077, 0);
	close(fd);
}

static void count_call(void *calls, size_t index)
{
	atomic_fetch_add((atomic_int *)calls + index, 1);
}

TEST(the_pool_runs_each_task_once)
{
	enum { TASKS = 1000 };
	static const unsigned jobs[] = {1, 2, 7, POOL_MAX_JOBS + 50};

	for (size_t i = 0; i < COUNT_OF(jobs); i++) {
		atomic_int calls[TASKS + 1] = {0};

		pool_run(jobs[i], TASKS, count_call, calls);
		for (size_t task = 0; task <= TASKS; task++)
			assert_int_equal(calls[task], task < TASKS);
	}
}
