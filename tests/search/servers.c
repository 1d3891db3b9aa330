/* debuginfod: elfutils' own server on the loopback interface, and sockets that refuse or stall. */
#include <arpa/inet.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "search/built.h"

struct port {
	int fd;
	unsigned number;
};

/* Connections are refused until it listens. */
static struct port take_port(void)
{
	struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
	socklen_t size = sizeof(address);
	int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	REQUIRE(fd >= 0);
	REQUIRE(bind(fd, (struct sockaddr *)&address, size) == 0);
	REQUIRE(getsockname(fd, (struct sockaddr *)&address, &size) == 0);
	return (struct port){fd, ntohs(address.sin_port)};
}

static size_t count_connections(struct port port)
{
	size_t count = 0;

	for (int fd; (fd = accept(port.fd, NULL, NULL)) >= 0; count++)
		close(fd);
	return count;
}

static struct run with_server(struct port port, const char *line)
{
	return shell(
		formatted("export DEBUGINFOD_URLS=http://127.0.0.1:%u; %s", port.number, line));
}

static void wait_until_served(struct port port, const char *kind, const char *id)
{
	assert_status(
		with_server(port,
			    formatted("for try in $(seq 600); do rm -rf probe;"
				      "DEBUGINFOD_CACHE_PATH=probe debuginfod-find %s %s && exit;"
				      "sleep 0.1; done; exit 1",
				      kind, id)),
		0);
}

/* Serves the folder "served", which holds a program and debug data with AN_ID. */
static pid_t start_server(struct port port)
{
	/* The server of elfutils 0.188 cannot be told to stay on the loopback interface. */
	compile_c(
		"loopback.so",
		"#include <arpa/inet.h>\n#include <sys/syscall.h>\n#include <unistd.h>\n"
		"int bind(int fd, const struct sockaddr *to, socklen_t size) {"
		"if (to->sa_family == AF_INET)"
		"  inet_pton(AF_INET, \"127.0.0.1\", &((struct sockaddr_in *)to)->sin_addr);"
		"if (to->sa_family == AF_INET6)"
		"  inet_pton(AF_INET6, \"::ffff:127.0.0.1\", &((struct sockaddr_in6 *)to)->sin6_addr);"
		"return syscall(SYS_bind, fd, to, size); }",
		"-shared -fPIC");
	close(port.fd);

	pid_t pid = fork();

	REQUIRE(pid >= 0);
	if (!pid) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		execlp("sh", "sh", "-c",
		       formatted(
			       "unset DEBUGINFOD_URLS; LD_PRELOAD=./loopback.so exec debuginfod -p %u -d index -F served >log 2>&1",
			       port.number),
		       NULL);
		_exit(127);
	}
	wait_until_served(port, "executable", AN_ID);
	wait_until_served(port, "debuginfo", AN_ID);
	return pid;
}

static void stop_server(pid_t server)
{
	kill(server, SIGKILL);
	waitpid(server, NULL, 0);
}

static void record_three_missing_programs(void)
{
	struct fake *fake = PROBE();

	for (u32 i = 1; i <= 3; i++) {
		FAKE_MMAP(fake, .pid = i, .start = 0x1000, .size = 0x1000,
			  .path = formatted("/gone/%u", i), .build_id = formatted("%040u", i));
		FAKE_SAMPLE(fake, .pid = i, .time = i, .ip = 0x1000);
	}
	fake_save(fake, "perf.data");
}

TEST(programs_debug_files_and_sources_are_fetched_and_packed)
{
	skip_without("debuginfod");
	build_and_record("served/app", "served/app.debug");

	struct port port = take_port();
	pid_t server = start_server(port);

	assert_refused(SCRIPT(), "not found");
	check_has_line(with_server(port, "$ANYPERF script -F ip,sym,srcline"));
	assert_contains(OUTPUT(with_server(port, "$ANYPERF doctor --json")), AN_ID "/debuginfo");
	assert_status(
		with_server(port, "debuginfod-find source " AN_ID " \"$PWD/app.c\" && rm app.c"),
		0);
	assert_contains(OUTPUT(with_server(port, "$ANYPERF pack --sources -o run.data")), "app.c");
	check_has_line(LINES("-i", "run.data"));

	record_three_missing_programs();
	assert_lacks(with_server(port, "$ANYPERF script").err, "debuginfod:");
	stop_server(server);
}

TEST(a_vmlinux_is_fetched)
{
	skip_without("debuginfod");
	build_and_record_kernel("served/vmlinux");

	struct port port = take_port();
	pid_t server = start_server(port);

	check_has_line(with_server(port, "$ANYPERF script -F ip,sym,srcline"));
	stop_server(server);
}

TEST(a_dwz_file_is_fetched_and_packed)
{
	skip_without("debuginfod");
	skip_without("dwz");
	build_and_record("served/app", "served/app.debug");
	assert_status(
		shell("cp served/app.debug twin && dwz -m served/common -M /gone/common served/app.debug twin"),
		0);

	struct port port = take_port();
	pid_t server = start_server(port);
	const char *id = OUTPUT(shell("readelf -n served/common | awk '/Build ID/ { printf $3 }'"));

	assert_int_equal(strlen(id), strlen(AN_ID));
	wait_until_served(port, "debuginfo", id);
	assert_contains(OUTPUT(with_server(port, "$ANYPERF pack -o run.data")), id);
	stop_server(server);
	check_has_line(LINES("-i", "run.data"));
}

TEST(what_a_server_gave_is_verified)
{
	struct fake *fake = PROBE();
	struct port port = take_port();

	TINY_ELF(".cache/debuginfod_client/" AN_ID "/executable", .text = 0x1000,
		 .build_id = ANOTHER_ID, .all = SYMBOLS(FUNCTION("wrong", 0x1000, 8)));
	MAP_PROGRAM(fake, .path = "/gone/app", .build_id = AN_ID);
	sample_user(fake, LIST(MAPPED_TEXT));
	assert_names(with_server(port, "$ANYPERF script -F ip,sym"), "[unknown]");
	assert_contains(with_server(port, "$ANYPERF doctor --json").out, "another build id");
	close(port.fd);
}

TEST(a_server_that_is_down_is_noted_once)
{
	struct port port = take_port();

	record_three_missing_programs();

	struct run run = with_server(port, "$ANYPERF script");

	assert_lines(OUTPUT(run), 3);
	assert_int_equal(count_occurrences(run.err, "debuginfod: Connection refused"), 1);
	close(port.fd);
}

TEST(a_server_that_stalls_is_waited_for_once_in_a_run)
{
	struct port port = take_port();

	record_three_missing_programs();
	REQUIRE(listen(port.fd, 16) == 0);

	struct run run =
		with_server(port, "DEBUGINFOD_RETRY_LIMIT=0 DEBUGINFOD_TIMEOUT=1 $ANYPERF script");

	assert_lines(OUTPUT(run), 3);
	assert_int_equal(count_occurrences(run.err, "debuginfod: gave up after 1 s"), 1);
	assert_int_equal(count_connections(port), 1);
	/* An empty file would tell the next run that the server lacks the program. */
	assert_text(OUTPUT(shell("find . -name executable")), "");
	close(port.fd);
}

TEST(no_server_is_asked_for_what_is_here)
{
	struct port port = take_port();

	build_and_record("any/app", "any/app.debug");
	REQUIRE(listen(port.fd, 16) == 0);
	check_has_line(with_server(port, "$ANYPERF script -F ip,sym,srcline --symbols ./any"));
	assert_int_equal(count_connections(port), 0);
	close(port.fd);
}
