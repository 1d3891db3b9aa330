/* Random stacks, against sums that are made in the plainest way. */
#include <string.h>

#include "scene.h"

enum { SAMPLES = 400, FUNCTIONS = 5, DEEPEST = 7 };

struct drawn {
	char stack[2 * DEEPEST];
	u64 period;
};

static struct drawn *save_random(u64 seed)
{
	struct drawn *drawn = test_alloc(SAMPLES * sizeof(*drawn));
	struct fake *fake = SCENE(true);
	struct random random = {seed};

	for (struct drawn *sample = drawn; sample < drawn + SAMPLES; sample++) {
		size_t depth = 1 + random_below(&random, DEEPEST);

		memset(sample->stack, ' ', 2 * depth - 1);
		for (size_t i = 0; i < depth; i++)
			sample->stack[2 * i] = (char)('a' + random_below(&random, FUNCTIONS));
		sample->period = 1 + random_below(&random, 1000);
		SAMPLE(fake, sample->stack, .period = sample->period);
	}
	fake_save(fake, "perf.data");
	return drawn;
}

/* The stack as the function's graph has it, folded; NULL if the function is not in it. */
static const char *seen_from(const char *stack, char function, bool from_outside)
{
	size_t length = strlen(stack);
	char *folded = test_alloc(length + 1);

	for (size_t i = 0; i < length; i++)
		folded[i] = i % 2 ? ';' : stack[from_outside ? i : length - 1 - i];
	return stack[length - 1] == function ? folded : strchr(folded, function);
}

static const char *graph_of(const char *report, char function)
{
	const char *start = strstr(report, formatted("[k] %c\n", function));

	REQUIRE(start);
	start = strchr(start, '\n');

	const char *end = strstr(start, "\n ");

	return formatted("%.*s\n", (int)(end ? (size_t)(end - start) : strlen(start) - 3), start);
}

static void check_graph(const struct drawn *drawn, const char *graph, char function,
			bool from_outside)
{
	const char *stacks[SAMPLES];
	size_t distinct = 0;

	for (size_t i = 0; i < SAMPLES; i++)
		stacks[i] = seen_from(drawn[i].stack, function, from_outside);
	for (size_t i = 0; i < SAMPLES; i++) {
		u64 period = 0;
		bool is_first = true;

		for (size_t j = 0; stacks[i] && j < SAMPLES; j++) {
			if (stacks[j] && strcmp(stacks[i], stacks[j]) == 0) {
				period += drawn[j].period;
				is_first &= j >= i;
			}
		}
		if (period && is_first) {
			assert_contains(graph, formatted("\n%" PRIu64 " %s\n", period, stacks[i]));
			distinct++;
		}
	}
	assert_lines(graph, 1 + distinct);
}

TEST(each_graph_holds_each_stack_once)
{
	for (u64 seed = 1; seed <= 3; seed++) {
		const struct drawn *drawn = save_random(seed);
		const char *down = REPORT("-q", "-s", "sym", "-g", "folded,0,period,caller");
		const char *up = REPORT("-q", "-s", "sym", "-g", "folded,0,period,callee");

		for (int function = 'a'; function < 'a' + FUNCTIONS; function++) {
			check_graph(drawn, graph_of(down, (char)function), (char)function, true);
			check_graph(drawn, graph_of(up, (char)function), (char)function, false);
		}
	}
}

TEST(children_and_self_are_plain_sums)
{
	const struct drawn *drawn = save_random(4);
	const char *text = REPORT("-q", "-t,", "-s", "sym", "-g", "none", "--show-total-period");

	for (int function = 'a'; function < 'a' + FUNCTIONS; function++) {
		u64 all = 0, children = 0, self = 0;

		for (const struct drawn *sample = drawn; sample < drawn + SAMPLES; sample++) {
			const char *last = strrchr(sample->stack, function);

			all += sample->period;
			children += last ? sample->period : 0;
			self += last && !last[1] ? sample->period : 0;
		}
		assert_contains(text,
				formatted("%.2f%%,%.2f%%,%" PRIu64 ",[k] %c\n",
					  100.0 * (double)children / (double)all,
					  100.0 * (double)self / (double)all, self, function));
	}
}

TEST(ties_fall_the_same_way_for_any_number_of_threads)
{
	struct fake *fake = SCENE(true);

	for (int i = 0; i < 30000; i++)
		SAMPLE(fake, formatted("main f%d f%d", i % 30, i % 1000), .cpu = (u32)i % 4);
	fake_save(fake, "perf.data");

	const char *alone = REPORT("-g", "0", "-s", "+cpu", "--jobs", "1");

	assert_text(REPORT("-g", "0", "-s", "+cpu", "--jobs", "2"), alone);
	assert_text(REPORT("-g", "0", "-s", "+cpu", "--jobs", "7"), alone);
}
