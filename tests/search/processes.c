/* Files that only a living process leads to. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "search/built.h"

struct child {
	pid_t pid;
	int input;
};

/* The program writes a byte when it is ready, and ends with its input. */
static struct child start(const char *line)
{
	int input[2], output[2];
	char ready;

	REQUIRE(pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0);

	pid_t pid = fork();

	REQUIRE(pid >= 0);
	if (!pid) {
		dup2(input[0], STDIN_FILENO);
		dup2(output[1], STDOUT_FILENO);
		execlp("sh", "sh", "-c", line, NULL);
		_exit(127);
	}
	close(input[0]);
	close(output[1]);
	REQUIRE(read(output[0], &ready, 1) == 1);
	close(output[0]);
	return (struct child){pid, input[1]};
}

static void stop(struct child child)
{
	close(child.input);
	waitpid(child.pid, NULL, 0);
}

static void record(struct fake_mmap mmap, pid_t pid, const char *path)
{
	struct fake *fake = PROBE_HERE();

	mmap.pid = (u32)pid;
	mmap.path = path;
	map_built(fake, mmap);
	FAKE_SAMPLE(fake, .pid = mmap.pid, .time = mmap.time + 1,
		    .ip = address_of_wanted("any/debug"));
	fake_save(fake, "perf.data");
}

TEST(a_deleted_program_is_found_while_it_runs)
{
	build_and_record("app", "any/debug");

	struct child child = start("exec ./app");

	REQUIRE(unlink("app") == 0);
	record((struct fake_mmap){.build_id = ANOTHER_ID}, child.pid,
	       scratch_path("app (deleted)"));
	assert_refused(SCRIPT(), "another build id");
	record((struct fake_mmap){.build_id = AN_ID}, child.pid, scratch_path("app (deleted)"));
	check_has_line(LINES("--symbols=./any"));
	assert_contains(OUTPUT(ANYPERF("doctor", "--json")), formatted("/proc/%d/exe", child.pid));
	assert_status(ANYPERF("pack", "-o", "run.data", "--symbols=any"), 0);
	stop(child);
	assert_refused(SCRIPT(), "not found");
	check_has_line(LINES("-i", "run.data"));
}

TEST(a_memfd_is_known_by_its_inode_until_it_is_written)
{
	skip_if_emulated();
	build_and_record("app", "any/debug");

	struct bytes program = read_file("app");
	int fd = memfd_create("code", MFD_CLOEXEC);

	REQUIRE(write(fd, program.data, program.size) == (ssize_t)program.size);

	const char *link = formatted("/proc/self/fd/%d", fd);
	struct fake_mmap mmap = mapping_by_inode(link);

	set_age(link, 3600);
	record(mmap, getpid(), "/memfd:code (deleted)");
	check_has_line(LINES("--symbols=./any"));
	set_age(link, -3600);
	assert_refused(SCRIPT(), "has changed");
	set_age(link, 3600);
	mmap.inode++;
	record(mmap, getpid(), "/memfd:code (deleted)");
	assert_refused(SCRIPT(), "no longer the file");
	close(fd);
}

TEST(root_finds_a_deleted_file_that_is_only_mapped)
{
	build_and_record("app", "any/debug");

	int fd = open("app", O_RDONLY | O_CLOEXEC);
	char *mapped = mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fd, 0);

	REQUIRE(mapped != MAP_FAILED && close(fd) == 0 && unlink("app") == 0);
	record((struct fake_mmap){.build_id = AN_ID}, getpid(), scratch_path("app (deleted)"));

	bool may_open = !shell(formatted("head -c1 /proc/%d/map_files/%" PRIxPTR "-*", getpid(),
					 (uintptr_t)mapped))
				 .status;
	struct run run = LINES("--symbols=./any");

	munmap(mapped, 1);
	if (!may_open)
		test_skip("only root may open map_files");
	check_has_line(run);
}

TEST(a_container_is_entered_through_any_of_its_processes)
{
	if (shell("mkdir bin && unshare -rm mount --bind . bin").status)
		test_skip("mount namespaces are not allowed");
	build_and_record("image/app", "any/debug");
	TINY_ELF("bin/app", .build_id = ANOTHER_ID, .all = SYMBOLS(FUNCTION("host", 0, MIB(1))));

	struct child child =
		start("exec unshare -rm sh -c 'mount --bind image bin && echo && read -r line'");
	struct fake *fake = PROBE_HERE();
	enum { ENDED = INT32_MAX };

	FAKE_MMAP(fake, .pid = (u32)child.pid, .start = 0x1000, .size = 0x1000, .path = "/bin/sh");
	map_built(fake, (struct fake_mmap){
				.pid = ENDED, .path = scratch_path("bin/app"), .build_id = AN_ID});
	FAKE_SAMPLE(fake, .pid = ENDED, .time = 1, .ip = address_of_wanted("any/debug"));
	fake_save(fake, "perf.data");
	check_has_line(LINES("--symbols=./any"));
	stop(child);
	assert_refused(SCRIPT(), "another build id");
}
