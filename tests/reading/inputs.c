/* Files as people keep them. */
#include <sys/stat.h>
#include <unistd.h>

#include "story.h"

enum { SAMPLES = 3000, NOBODY = 65534 };

static void save_story(const char *path, enum fake_form form)
{
	fake_save(STORY(SAMPLES, .big_endian = true, .form = form).fake, path);
}

static void check_each_way_in(const char *path)
{
	check_story(script_story(path), 0, SAMPLES, path);
	check_story(ANYPERF_FROM(path, "script", STORY_FIELDS, "-i", "-"), 0, SAMPLES,
		    formatted("<%s", path));
	check_story(ANYPERF_PIPED(path, "script", STORY_FIELDS, "-i", "-"), 0, SAMPLES,
		    formatted("cat %s |", path));
	check_story(ANYPERF_PIPED(path, "script", STORY_FIELDS, "-i", "/dev/stdin"), 0, SAMPLES,
		    formatted("%s as /dev/stdin", path));
}

TEST(standard_input_in_either_form)
{
	save_story("file.data", FAKE_FILE);
	save_story("pipe.data", FAKE_PIPE);
	check_each_way_in("file.data");
	check_each_way_in("pipe.data");
}

static void check_compressor(const char *program)
{
	if (!have_program(program))
		test_skip(formatted("%s is missing", program));
	for (enum fake_form form = FAKE_FILE; form <= FAKE_PIPE; form++) {
		save_story("plain", form);
		/* The names say nothing: the content decides. */
		assert_status(shell(formatted("%s <plain >whole", program)), 0);
		check_each_way_in("whole");

		/* Parallel compressors write several members. */
		assert_status(
			shell(formatted("{ head -c 5001 plain | %s; tail -c +5002 plain | %s; }"
					" >members",
					program, program)),
			0);
		check_story(script_story("members"), 0, SAMPLES, "members");

		assert_status(shell("head -c -20 whole >cut"), 0);

		struct run run = script_story("cut");

		/* zstd gives nothing of a cut block, and that may be the only one. */
		if (*run.out || run.status != 1)
			check_story(run, 3, count_lines(run.out), "cut");
		assert_contains(run.err, "cut");
	}
}

TEST(gzip)
{
	check_compressor("gzip");
}

TEST(xz)
{
	check_compressor("xz");
}

TEST(zstd)
{
	check_compressor("zstd");
}

TEST(odd_paths)
{
	static const char *const paths[] = {"a b/c d",	 "-dash",    "%s%n",	"ü€",
					    "new\nline", "\xff\xfe", "'$(x)\"", "plain.gz"};

	for (size_t i = 0; i < COUNT_OF(paths); i++) {
		save_story(paths[i], FAKE_FILE);
		check_story(script_story(paths[i]), 0, SAMPLES, paths[i]);
		check_story(ANYPERF("script", STORY_FIELDS, "--", paths[i]), 0, SAMPLES, paths[i]);
	}
	save_story("folder", FAKE_DIRECTORY);
	REQUIRE(symlink("folder", "link") == 0);
	check_story(script_story("link/"), 0, SAMPLES, "link/");
}

TEST(a_file_of_another_user)
{
	save_story("perf.data", FAKE_FILE);
	if (chown("perf.data", getuid() == NOBODY ? 1 : NOBODY, NOBODY) < 0)
		test_skip("only root can give a file away");
	check_story(script_story("perf.data"), 0, SAMPLES, "perf.data");
}

TEST(nothing_is_changed_or_left_behind)
{
	save_story("perf.data", FAKE_FILE);

	struct bytes before = read_file("perf.data");

	check_each_way_in("perf.data");
	assert_text(OUTPUT(RUN("ls", "-A")), "perf.data\n");
	assert_int_equal(read_file("perf.data").size, before.size);
	assert_memory_equal(read_file("perf.data").data, before.data, before.size);
}

TEST(text_may_trail_a_pipe)
{
	struct blob file = fake_build(STORY(SAMPLES, .form = FAKE_PIPE).fake);

	blob_string(&file, "[ perf record: Woken up 1 times to write data ]\n");
	write_file("perf.data", file.data, file.size - 1);
	check_story(script_story("perf.data"), 0, SAMPLES, "perf.data");
}
