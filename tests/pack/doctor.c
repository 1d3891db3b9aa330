/* doctor, and --strict. */
#include "pack/scene.h"

#define DOCTOR(...) squeezed(OUTPUT(ANYPERF("doctor", ##__VA_ARGS__)))

TEST(each_file_has_its_standing)
{
	SCENE();
	assert_contains(DOCTOR(SCENE_FLAGS), "25.00% 25.00% 0.00% verified yes no no /app\n");
	assert_contains(DOCTOR(SCENE_FLAGS), "0.00% unverified yes no no /lib.so\n");
	assert_contains(DOCTOR(SCENE_FLAGS), "Every address has a name.");
	assert_contains(DOCTOR(SCENE_FLAGS, "-v"), "looked at root/app: used");
	assert_contains(DOCTOR(), "25.00% 25.00% 25.00% missing - - - /app\n");
	assert_lacks(DOCTOR(), "Every address");
	write_program("root/app", "rebuilt", ANOTHER_ID);
	assert_contains(DOCTOR(SCENE_FLAGS), "25.00% mismatched - - - /app\n");
	assert_contains(DOCTOR(SCENE_FLAGS), "root/app: it has another build id");
}

TEST(packing_does_not_make_a_file_verified)
{
	scene_pack();
	assert_contains(DOCTOR("run.data"), " verified yes no no /app\n");
	assert_contains(DOCTOR("run.data"), " unverified yes no no /lib.so\n");
	assert_contains(DOCTOR("run.data", "-v"), "run.data(elf/" AN_ID "): used");
}

TEST(the_command_mends_and_keeps_what_was_given)
{
	SCENE();
	assert_shell(
		"mv root 'my root' && mv kallsyms FILE && mv perf.data mended.data && "
		"anyperf() { $ANYPERF \"$@\"; } && "
		"eval \"$(anyperf doctor mended.data --symfs 'my root' | sed -n 's/^ *then run//p')\"");
	assert_names(SCRIPT("mended2.data"), SCENE_NAMES);
}

TEST(the_command_repeats_every_symbols_path)
{
	SCENE();
	assert_shell("mkdir a 'b c'");
	assert_contains(DOCTOR("--symbols", "a", "--symbols", "b c"),
			"-o mended.data --symbols a --symbols 'b c' --symbols DIR");
}

TEST(json_has_the_same_facts)
{
	SCENE();
	assert_text(
		OUTPUT(shell(
			"$ANYPERF doctor --json --symfs root | python3 -c '"
			"import json, sys\n"
			"for b in json.load(sys.stdin)[\"binaries\"]:\n"
			"  print(*map(b.get, \"path status percent unnamed_samples build_id command\".split()))'")),
		"/app verified 25.0 0 " AN_ID " None\n"
		"/lib.so unverified 25.0 0 None None\n"
		"/tmp/perf-7.map unverified 25.0 0 None None\n"
		"[kernel.kallsyms] missing 25.0 1 None anyperf pack -i perf.data -o mended.data --symfs root --kallsyms FILE\n");
}

TEST(a_file_is_listed_once_however_it_was_mapped)
{
	struct fake *fake = PROBE();

	write_program("root/app", "in_app", AN_ID);
	MAP_PROGRAM(fake, .path = "/app", .inode = 5);
	FAKE_SAMPLE(fake, .pid = PID, .time = 1, .ip = MAPPED_TEXT);
	MAP_PROGRAM(fake, .time = 2, .path = "/app", .inode = 5, .generation = 9);
	sample_user(fake, LIST(MAPPED_TEXT));
	assert_text(lines_with(DOCTOR("--symfs", "root"), "/app"),
		    "100.00% 100.00% 0.00% unverified yes no no /app\n");
	assert_lines(lines_with(OUTPUT(ANYPERF("pack", "-o", "run.data")), "/app"), 1);
	assert_lines(
		lines_with(OUTPUT(ANYPERF("pack", "-o", "run.data", "--symfs", "root")), "/app"),
		1);
}

TEST(events_without_addresses_lack_nothing)
{
	assert_contains(DOCTOR(fixture("armhf/stat.data")), "no file is needed");
	assert_lacks(DOCTOR(fixture("armhf/trace-v7.dat.xz")), "[unknown]");
}

TEST(strict_fails_for_want_of_a_file)
{
	SCENE();
	for (const char *const *command =
		     STRINGS("script", "report", "doctor", "pack -o out", "convert -o out");
	     *command; command++) {
		struct run run =
			shell(formatted("rm -f out; $ANYPERF %s --strict --symfs root", *command));

		assert_status(run, 1);
		assert_contains(run.err, "for want of [kernel.kallsyms]");
		assert_shell("! test -e out");
		assert_shell(formatted("$ANYPERF %s --strict --symfs root --kallsyms kallsyms",
				       *command));
	}
}

TEST(strict_allows_what_no_file_would_name)
{
	struct fake *fake = PROBE();

	write_program("root/app", "in_app", AN_ID);
	MAP_PROGRAM(fake, .path = "/app", .build_id = AN_ID);
	sample_user(fake, LIST(0x10, MAPPED_TEXT + 0x100));
	assert_names(SCRIPT("--strict", "--symfs", "root"), "[unknown] [unknown]");
}
