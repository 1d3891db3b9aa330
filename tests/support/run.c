#include "support/run.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only so that a program that hangs fails its test. */
enum { SECONDS_ALLOWED = EMULATED ? 1200 : 120 };
enum { STATUS_MISSING = 127, STATUS_SIGNAL = 128, MAX_VARIABLES = 64 };

/* An emulated test starts programs as its real machine does, so the command needs a wrapper. */
const char *anyperf_path(void)
{
	return EMULATED ? BUILD_FOLDER "/emulated/anyperf" : BUILD_FOLDER "/anyperf";
}

static char **make_environment(const char *const *extra)
{
	static const char *const kept[] = {"PATH",	   "HOME",	    "TMPDIR",
					   "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"};
	char **variables = test_alloc((MAX_VARIABLES + 1) * sizeof(*variables));
	size_t count = 0;

	for (; extra && *extra; extra++) {
		REQUIRE(count < MAX_VARIABLES - COUNT_OF(kept));
		variables[count++] = formatted("%s", *extra);
	}
	for (size_t i = 0; i < COUNT_OF(kept); i++) {
		const char *value = getenv(kept[i]);

		if (value)
			variables[count++] = formatted("%s=%s", kept[i], value);
	}
	return variables;
}

static void set_limit(int resource, u64 limit)
{
	if (limit && setrlimit(resource, &(struct rlimit){limit, limit}) < 0)
		_exit(STATUS_MISSING);
}

/* `streams` become its standard input, output and error. */
static pid_t start(struct command command, char **environment, const int streams[3])
{
	pid_t pid = fork();

	REQUIRE(pid >= 0);
	if (pid)
		return pid;
	for (int fd = 0; fd < 3; fd++)
		dup2(streams[fd], fd);
	signal(SIGPIPE, SIG_DFL);
	alarm(SECONDS_ALLOWED);
	set_limit(RLIMIT_CPU, command.seconds * (IS_SANITIZED || EMULATED ? 10 : 1));
	set_limit(RLIMIT_AS, IS_SANITIZED || EMULATED ? 0 : command.memory);
	set_limit(RLIMIT_FSIZE, command.file_size);
	execvpe(command.arguments[0], (char *const *)command.arguments, environment);
	_exit(STATUS_MISSING);
}

static int finish(pid_t pid)
{
	int status;

	REQUIRE(waitpid(pid, &status, 0) == pid);
	return WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNAL + WTERMSIG(status);
}

/* Replaces `*input` by a pipe that a new process fills from it. */
static pid_t start_feeder(int *input)
{
	int ends[2];

	REQUIRE(pipe2(ends, O_CLOEXEC) == 0);

	pid_t pid = start((struct command){STRINGS("cat")}, environ,
			  (int[]){*input, ends[1], STDERR_FILENO});

	close(*input);
	close(ends[1]);
	*input = ends[0];
	return pid;
}

struct run run_command(struct command command)
{
	int input = open(command.input ? command.input : "/dev/null", O_RDONLY | O_CLOEXEC);
	int out = command.output ? open(command.output, O_WRONLY | O_CLOEXEC)
				 : memfd_create("out", MFD_CLOEXEC);
	int err = memfd_create("err", MFD_CLOEXEC);

	REQUIRE(input >= 0 && out >= 0 && err >= 0);

	pid_t feeder = command.piped ? start_feeder(&input) : 0;
	pid_t pid = start(command, make_environment(command.environment), (int[]){input, out, err});

	close(input);

	int status = finish(pid);
	struct bytes output = read_and_close(out);

	if (feeder)
		finish(feeder);
	return (struct run){(const char *)output.data, (const char *)read_and_close(err).data,
			    output.size, status};
}

struct run shell(const char *line)
{
	return run_command((struct command){STRINGS("sh", "-c", line),
					    STRINGS(formatted("ANYPERF=%s", anyperf_path()))});
}

bool have_program(const char *name)
{
	return shell(formatted("command -v %s", name)).status == 0;
}

const char *check_status(struct run run, int status, const char *file, int line)
{
	if (run.status != status)
		test_fail(file, line, "status %d instead of %d; standard error:\n%s", run.status,
			  status, run.err);
	return run.out;
}

void compile_c(const char *output, const char *source, const char *flags)
{
	write_text(formatted("%s.c", output), source);
	assert_status(shell(formatted("cc -o '%s' '%s.c' %s", output, output, flags)), 0);
}

void skip_without(const char *program)
{
	if (!have_program(program))
		test_skip(formatted("%s is not installed", program));
}

void skip_unless_x86_64(void)
{
	if (strcmp(OUTPUT(RUN("uname", "-m")), "x86_64\n") != 0)
		test_skip("the program is written for x86-64");
}

void skip_if_emulated(void)
{
	if (EMULATED)
		test_skip("this build is for another machine than the kernel, cc and perf");
}

/* qemu-user 7.2 cuts the offset of a 32-bit program's mmap() to 32 bits. */
void skip_without_mappings_past_4_gib(void)
{
	const off_t far = (off_t)1 << 32;
	int fd = memfd_create("far", MFD_CLOEXEC);

	REQUIRE(pwrite(fd, "x", 1, far) == 1);

	char *mapped = mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fd, far);

	REQUIRE(mapped != MAP_FAILED);

	bool works = *mapped == 'x';

	munmap(mapped, 1);
	close(fd);
	if (!works)
		test_skip("this emulator maps the wrong bytes of a file past 4 GiB");
}
