/* False alarms and detection, on made runs whose functions vary and are sampled at random. */
#include <math.h>

#include "../report/scene.h"

enum { TRIES = 20, FUNCTIONS = 200, SAMPLES_OF_HOTTEST = 3000 };

static double uniform(struct random *random)
{
	return ((double)random_below(random, BIT(40)) + 1) / (double)BIT(40);
}

static double normal(struct random *random)
{
	double radius = sqrt(-2 * log(uniform(random)));

	return radius * cos(2 * M_PI * uniform(random));
}

/* The nth function takes 1/n of the first one's time, and "f0" is slowed by `factor`. */
static void save_run(const char *path, struct random *random, double variation, double factor)
{
	struct fake *fake = SCENE(false);

	for (int i = 0; i < FUNCTIONS; i++) {
		const char *name = formatted("f%d", i);
		double time = SAMPLES_OF_HOTTEST / (i + 1.0) * (1 + variation * normal(random));

		time *= i ? 1 : factor;
		while ((time += log(uniform(random))) > 0)
			SAMPLE(fake, name, .period = 250000);
	}
	fake_save(fake, path);
}

static const char *marked(const char *files)
{
	const char *text = OUTPUT(shell(formatted("$ANYPERF diff --kallsyms kallsyms %s", files)));

	return lines_with(lines_with(text, " ms "), "*");
}

TEST(like_runs_flag_nothing_and_a_fifth_more_is_found)
{
	struct random random = {1};
	int quiet = 0, found = 0;

	for (int i = 0; i < TRIES; i++) {
		save_run("old", &random, 0.02, 1);
		save_run("same", &random, 0.02, 1);
		save_run("slower", &random, 0.02, 1.2);
		quiet += !*marked("old same");
		found += count_occurrences(marked("old slower"), " f0\n") == 1;
	}
	assert_in_range(quiet, TRIES - 1, TRIES);
	assert_in_range(found, TRIES * 3 / 4, TRIES);
}

TEST(several_runs_show_a_noisy_machine)
{
	struct random random = {2};

	for (int i = 0; i < 10; i++)
		save_run(formatted("run%d", i), &random, 0.15, 1);
	for (int i = 0; i < 5; i++)
		save_run(formatted("slow%d", i), &random, 0.15, 2);
	assert_contains(marked("run0 run5"), "*");
	assert_text(marked("run[0-4] vs run[5-9]"), "");
	assert_contains(marked("run[0-4] vs slow?"), " f0\n");
}
