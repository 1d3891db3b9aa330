#include <string.h>

#include "scene.h"

static void save_tree(void)
{
	struct fake *fake = SCENE(true);

	SAMPLE(fake, "main a b x", .period = 300);
	SAMPLE(fake, "main a b x", .period = 200);
	SAMPLE(fake, "main a y", .period = 200);
	SAMPLE(fake, "main c x", .period = 296);
	SAMPLE(fake, "main z", .period = 4);
	fake_save(fake, "perf.data");
}

/* The first row of a report by command and function, with its graph. */
#define FIRST_ROW(...) before_second_row(REPORT("-q", "-s", "comm,sym", __VA_ARGS__))

static const char *before_second_row(const char *text)
{
	const char *end = strstr(strchr(text, '\n'), "[k]");

	REQUIRE(end);
	while (end[-1] != '\n')
		end--;
	return formatted("%.*s", (int)(end - text), text);
}

TEST(by_default_callers_count_their_callees_and_come_first)
{
	save_tree();
	assert_text(FIRST_ROW("--stdio"), "   100.00%     0.00%  app      [k] main\n"
					  "            |\n"
					  "            ---main\n"
					  "               |\n"
					  "               |--70.00%--a\n"
					  "               |          |\n"
					  "               |          |--50.00%--b\n"
					  "               |          |          x\n"
					  "               |          |\n"
					  "               |           --20.00%--y\n"
					  "               |\n"
					  "                --29.60%--c\n"
					  "                          x\n"
					  "\n");
	assert_squeezed(REPORT("-q", "-g", "none", "-s", "sym"),
			"100.00% 0.00% [k] main\n79.60% 79.60% [k] x\n70.00% 0.00% [k] a\n"
			"50.00% 0.00% [k] b\n29.60% 0.00% [k] c\n20.00% 20.00% [k] y\n"
			"0.40% 0.40% [k] z\n");
}

TEST(without_children_a_graph_shows_the_callers)
{
	save_tree();
	assert_text(FIRST_ROW("--no-children", "-g", "count"), "    79.60%  app      [k] x\n"
							       "            |\n"
							       "            ---x\n"
							       "               |\n"
							       "               |--2--b\n"
							       "               |          a\n"
							       "               |          main\n"
							       "               |\n"
							       "                --1--c\n"
							       "                          main\n"
							       "\n");
	assert_contains(REPORT("-q", "--no-children", "-s", "sym"), "    20.00%  [k] y\n"
								    "            |\n"
								    "            ---a\n"
								    "               main\n"
								    "\n"
								    "     0.40%  [k] z\n\n\n");
}

TEST(a_fractal_graph_shows_shares_of_the_branch_above)
{
	save_tree();
	assert_text(FIRST_ROW("-g", "fractal,29"), "   100.00%     0.00%  app      [k] main\n"
						   "            |\n"
						   "            ---main\n"
						   "               |\n"
						   "               |--70.00%--a\n"
						   "               |          |\n"
						   "               |          |--71.43%--b\n"
						   "               |          |          x\n"
						   "               |           --28.57%--[...]\n"
						   "               |\n"
						   "               |--29.60%--c\n"
						   "               |          x\n"
						   "                --0.40%--[...]\n"
						   "\n");
}

TEST(stacks_can_be_listed)
{
	save_tree();
	assert_text(FIRST_ROW("--no-children", "-g", "flat,40"), "    79.60%  app      [k] x\n"
								 "           50.00%\n"
								 "                x\n"
								 "                b\n"
								 "                a\n"
								 "                main\n"
								 "\n");
	assert_text(FIRST_ROW("-g", "folded,0,period"), "   100.00%     0.00%  app      [k] main\n"
							"500 main;a;b;x\n"
							"296 main;c;x\n"
							"200 main;a;y\n"
							"4 main;z\n");
	assert_lines(FIRST_ROW("-g", "folded,0,2"), 3);
	assert_contains(FIRST_ROW("-gfolded", "--no-children", "-G"), "\n50.00% main;a;b;x\n");
	assert_contains(FIRST_ROW("-gfolded", "--no-children", "--max-stack=2"), "\n50.00% x;b\n");
}

TEST(limits_prune_branches)
{
	save_tree();
	assert_contains(FIRST_ROW("-g", "0.4"), "--0.40%--z");
	assert_lacks(FIRST_ROW("--percent-limit", "25"), "--y");
	assert_contains(FIRST_ROW("--percent-limit", "25", "-g", "graph,20"), "--y");
	assert_lacks(FIRST_ROW("-g", "graph,0,1"), "--c");
}

TEST(the_word_after_g_may_be_a_recording)
{
	save_tree();
	copy_file("perf.data", "flat");
	assert_text(REPORT("-g", "perf.data"), REPORT("--stdio"));
	assert_text(REPORT("-g", "-n"), REPORT("-n"));
	assert_text(REPORT("-g", "flat"), REPORT("--call-graph=flat"));
	assert_status(ANYPERF("report", "-g", "graph,address"), 2);
	assert_status(ANYPERF("report", "-g", "1,2,3"), 2);
	assert_status(ANYPERF("report", "-g", "101"), 2);
}

TEST(recursion_counts_once_at_each_level)
{
	struct fake *fake = SCENE(true);

	SAMPLE(fake, "main a b a b x", .period = 3);
	SAMPLE(fake, "main a a", .period = 1);
	fake_save(fake, "perf.data");
	assert_squeezed(REPORT("-q", "-H", "-s", "dso,sym", "-g", "folded"),
			"100.00% 100.00% [kernel.kallsyms]\n"
			"100.00% 0.00% [k] main\n75.00% main;a;b;a;b;x\n25.00% main;a;a\n"
			"100.00% 25.00% [k] a\n75.00% a;b;a;b;x\n25.00% main;a;a\n"
			"75.00% 0.00% [k] b\n75.00% b;a;b;x\n"
			"75.00% 75.00% [k] x\n75.00% main;a;b;a;b;x\n");
	assert_contains(REPORT("-q", "-s", "sym", "-g", "folded,callee"),
			"[k] b\n75.00% b;a;b;a;main\n");
}

TEST(equal_stacks_of_two_files_merge)
{
	save_tree();
	assert_text(REPORT("-q", "perf.data", "perf.data"), REPORT("-q"));
}

TEST(a_graph_can_fork_at_each_of_a_thousand_frames)
{
	struct fake *fake = SCENE(true);
	const char *stack = "main";

	for (int i = 0; i < 1000; i++) {
		stack = formatted("%s a", stack);
		SAMPLE(fake, stack);
	}
	fake_save(fake, "perf.data");

	const char *text = REPORT("-q", "-s", "comm", "-g", "graph,0,count");

	assert_int_equal(count_occurrences(text, "--a\n"), 999);
	assert_contains(text, "--999--a\n");
	assert_contains(text, "--1--a\n");
}

TEST(each_of_a_thousand_callers_has_its_graph)
{
	struct fake *fake = SCENE(true);
	const char *stack = "main";

	for (int i = 0; i < 1000; i++)
		stack = formatted("%s f%d", stack, i);
	SAMPLE(fake, formatted("%s a", stack), .period = 3);
	SAMPLE(fake, formatted("%s b", stack), .period = 1);
	fake_save(fake, "perf.data");

	const char *text = REPORT("-q", "-g", "graph,50");

	assert_int_equal(count_occurrences(text, " --75.00%--a\n"), 1001);
	assert_lacks(text, "--b");
}
