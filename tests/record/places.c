/* Recording in containers, as other users, and with the static program. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scene.h"

#define CONTAINED "unshare --map-root-user --mount --pid --fork "
#define AS_NOBODY "setpriv --reuid=65534 --regid=65534 --clear-groups "

static void prepare_container(void)
{
	prepare();
	if (shell("mkdir inside && " CONTAINED "mount -t tmpfs none inside").status)
		test_skip("this machine does not allow user namespaces");
}

static void prepare_nobody(void)
{
	prepare();
	if (shell(AS_NOBODY "true").status)
		test_skip("only root can become another user");
	OUTPUT(shell("cp $ANYPERF anyperf && chmod a+rwx . anyperf app"));
}

TEST(a_program_that_only_its_container_sees_is_packed)
{
	prepare_container();
	OUTPUT(shell(RECORD CONTAINED
		     "sh -c 'mount -t tmpfs none inside && mv app inside && inside/app 300'"));
	assert_true(samples_in("first_work", 0) >= 60);
}

TEST(a_containers_jit_map_is_packed_from_its_own_tmp)
{
	prepare_container();
	compile_c("jit", jit_source, "");
	assert_text(
		OUTPUT(shell(RECORD CONTAINED "sh -c 'mount -t tmpfs none /tmp && exec ./jit'")),
		"/tmp/perf-1.map\n");
	OUTPUT(RUN("grep", "-q", "[0-9a-f] 10 generated$", "perf.data"));
}

TEST(a_disk_too_small_for_packing_keeps_the_whole_recording)
{
	prepare_container();

	struct run run = shell(
		CONTAINED "sh -c 'mount -t tmpfs -o size=128k none inside; " RECORD
			  "-o inside/perf.data ./app 100; s=$?; cp inside/perf.data .; exit $s'");

	assert_status(run, 1);
	assert_contains(run.err, "is whole, but cannot be packed: No space left");
	assert_true(samples_in("first_work", 0) >= 20);
}

TEST(without_privilege_user_space_is_recorded_and_that_is_said)
{
	prepare_nobody();
	if (strtol(OUTPUT(RUN("cat", "/proc/sys/kernel/perf_event_paranoid")), NULL, 10) != 2)
		test_skip("kernel.perf_event_paranoid is not 2");

	struct run run = shell(AS_NOBODY "./anyperf record -e cpu-clock -g ./app 100 && rm app");

	assert_status(run, 0);
	assert_contains(run.err, "only user space is measured");
	assert_contains(OUTPUT(ANYPERF("evlist")), "cpu-clock:u");
	assert_true(samples_in("first_work", 0) >= 20);
	run = shell(AS_NOBODY "./anyperf record -e cpu-clock:k true");
	assert_status(run, 1);
	assert_contains(run.err, "sysctl kernel.perf_event_paranoid=1");
}

TEST(another_users_jit_map_is_not_packed)
{
	prepare_nobody();
	compile_c("jit", jit_source, "");
	assert_contains(shell("chmod a+rx jit && rm $(" RECORD AS_NOBODY "./jit)").err,
			"it belongs to another user");
	assert_status(RUN("grep", "-q", "[0-9a-f] 10 generated$", "perf.data"), 1);
}

TEST(the_static_recorder_is_small_and_records)
{
	struct stat status;

	prepare();
	skip_without("make");
	if (shell("echo 'int main(void) {}' | cc -static -x c -").status)
		test_skip("there is no static libc");
	OUTPUT(RUN("make", "-C", fixture("../.."), "anyperf-record",
		   formatted("RECORDER=%s", scratch_path("recorder"))));
	REQUIRE(stat("recorder", &status) == 0);
	assert_in_range(status.st_size, 1, 1500000);
	assert_lacks(OUTPUT(RUN("readelf", "-l", "recorder")), "INTERP");
	OUTPUT(shell("./recorder -e cpu-clock:u --call-graph dwarf ./app 100 && rm app"));
	assert_true(samples_in("first_work", 0) >= 20);
	assert_true(samples_in(" _start\n", 0) >= 20);
}
