/*
 * Each target reads its seeds in all its ways, and then the inputs on which it once failed. With
 * $FUZZ_FOLDER, the target's folder is also copied there for scripts/fuzz.
 */
#include <glob.h>
#include <stdlib.h>

#include "fuzz/seeds/seeds.h"
#include "fuzz/target.h"

static const char *const *files_like(const char *pattern)
{
	glob_t found = {0};

	glob(pattern, 0, NULL, &found);

	const char **paths = test_alloc((found.gl_pathc + 1) * sizeof(*paths));

	for (size_t i = 0; i < found.gl_pathc; i++)
		paths[i] = formatted("%s", found.gl_pathv[i]);
	globfree(&found);
	return paths;
}

static void replay_seed(const struct target *target, const char *path)
{
	struct bytes seed = read_file(path);
	unsigned understood = 0;

	for (unsigned way = 0; way < target->ways; way++) {
		struct blob input = {0};

		blob_bytes(&input, seed.data, seed.size);
		blob_number(&input, way, 1);
		write_file(formatted("corpus/%s-%u", basename(path), way), input.data, input.size);
		understood += target_run(target, (struct bytes){input.data, input.size}) > 0;
	}
	/* Otherwise the seed or the target has rotted. Not every way suits every seed. */
	if (3 * understood < target->ways)
		FAIL("%s is understood in only %u of %u ways", path, understood, target->ways);
}

static void replay(const char *name, void (*make_seeds)(void))
{
	const struct target *target = target_named(name);
	const char *folder = getenv("FUZZ_FOLDER");

	make_seeds();

	const char *const *seeds = files_like("seeds/*");

	REQUIRE(target && *seeds);
	for (; *seeds; seeds++)
		replay_seed(target, *seeds);
	if (folder)
		assert_status(RUN("cp", "-RT", ".", formatted("%s/%s", folder, name)), 0);
	for (const char *const *path = files_like(fixture(formatted("findings/%s-*.xz", name)));
	     *path; path++) {
		print_message("%s\n", basename(*path));
		unpack_fixture(formatted("findings/%s", basename(*path)), "finding");
		target_run(target, read_file("finding"));
	}
}

#define REPLAY(name)                         \
	TEST(name)                           \
	{                                    \
		replay(#name, seeds_##name); \
	}

REPLAY(perf_data)
REPLAY(trace_dat)
REPLAY(formats)
REPLAY(packed)
REPLAY(jit)
REPLAY(kallsyms)
REPLAY(elf)
REPLAY(code)
REPLAY(events)
