/* A packed file appears whole or not at all, and harms nothing else. */
#include "pack/scene.h"

#define PACK "$ANYPERF pack --symfs root --kallsyms kallsyms"

TEST(it_is_private_even_in_place_of_a_public_file)
{
	SCENE();
	assert_text(OUTPUT(shell("umask 0 && touch run.data && " PACK
				 " -q -o run.data && stat -c %a run.data")),
		    "600\n");
}

TEST(an_input_is_refused_as_the_output)
{
	SCENE();
	assert_shell("cp perf.data copy && ln perf.data hard && ln -s perf.data soft");
	for (const char *const *name = STRINGS("perf.data", "hard", "soft", "kallsyms"); *name;
	     name++) {
		struct run run = ANYPERF("pack", "-o", *name, SCENE_FLAGS);

		assert_status(run, 2);
		assert_contains(run.err, "also the output");
	}
	assert_status(shell(PACK " -o - >>perf.data"), 2);
	assert_shell("cmp perf.data copy");
}

/* The signal of a file size limit kills; where it is ignored, the write fails as on a full disk. */
TEST(killed_or_out_of_disk_it_changes_nothing)
{
	static const char state[] = "ls -A && cksum perf.data run.data";

	for (enum fake_form form = FAKE_FILE; form <= FAKE_PIPE; form++) {
		SCENE(.form = form);
		assert_shell(PACK " -o run.data");

		size_t blocks = read_file("run.data").size / 512;

		write_text("run.data", "earlier");

		const char *before = OUTPUT(shell(state));

		for (size_t limit = 1; limit < blocks; limit += 3) {
			struct run run = shell(formatted(
				"trap '' XFSZ; ulimit -f %zu; " PACK " -o run.data", limit));

			assert_status(run, 1);
			assert_contains(run.err, "File too large");
			assert_int_not_equal(
				shell(formatted("ulimit -c 0; ulimit -f %zu; " PACK " -o run.data",
						limit))
					.status,
				0);
			assert_text(OUTPUT(shell(state)), before);
		}
	}
}

TEST(what_cannot_be_packed_is_refused)
{
	SCENE();
	assert_status(ANYPERF("pack"), 2);
	assert_status(ANYPERF("pack", "perf.data", "perf.data", "-o", "run.data"), 2);
	assert_status(ANYPERF("pack", "-o", "root"), 1);
	assert_contains(ANYPERF("pack", "-o", "no/run.data").err, "cannot write no/run.data");
	assert_contains(ANYPERF("pack", fixture("armhf/trace-v7.dat.xz"), "-o", "run.data").err,
			"trace.dat");
	assert_status(ANYPERF("pack", "--strict", "-o", "run.data"), 1);
	assert_shell("! test -e run.data");
}

TEST(names_stay_text)
{
	static const char path[] = "/a b%41\n\033[2J\xff";

	write_program(formatted("root%s", path), "odd", NULL);
	RECORD_ONE(.path = path);
	assert_lacks(OUTPUT(ANYPERF("pack", "-o", "run.data", "--symfs", "root")), "\033");
	assert_contains(manifest_of("run.data"), " /a%20b%2541%0a%1b[2J%ff\n");
	assert_names(SCRIPT("run.data"), "odd+0x0");

	const char *all = OUTPUT(shell(
		"exec 2>&1; $ANYPERF pack -o none.data; $ANYPERF info run.data; $ANYPERF doctor; "
		"$ANYPERF doctor --strict --json; $ANYPERF doctor -v run.data; $ANYPERF unpack run.data tree"));

	assert_contains(all, "[2J");
	assert_lacks(all, "\033");
	assert_lacks(all, "%41\n");
	assert_shell("diff -r root tree");
}
