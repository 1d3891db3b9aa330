#include "scene.h"

static void save(void)
{
	struct fake *fake = SCENE(true);

	FAKE_COMM(fake, .pid = 9, .name = "say \"hi\"\n");
	SAMPLE(fake, "main a", .period = 3, .cpu = 2);
	SAMPLE(fake, "main b", .period = 1, .pid = 9);
	fake_save(fake, "perf.data");
}

/* Prints a Python expression of `d`, which is the parsed text. */
static const char *evaluate(const char *json, const char *expression)
{
	if (!have_program("python3"))
		test_skip("python3 is missing");
	write_text("report.json", json);
	return OUTPUT(RUN("python3", "-c",
			  formatted("import json; d = json.load(open('report.json')); print(%s)",
				    expression)));
}

TEST(rows_have_typed_values)
{
	save();
	assert_text(
		REPORT("--json", "--no-children", "-s", "pid,cpu,sym", "--percent-limit=50"),
		"{\"files\":[\"perf.data\"],\"lost_samples\":0,\"events\":[{\"name\":\"cpu-clock\","
		"\"samples\":2,\"period\":4,\"rows\":[{\"pid\":7,\"process\":\"app\",\"cpu\":2,"
		"\"sym\":\"a\",\"mode\":\"kernel\","
		"\"self\":{\"samples\":1,\"period\":3,\"percent\":75.0000}}]}]}\n");
}

TEST(graphs_come_when_asked_for)
{
	save();
	assert_lacks(REPORT("--json"), "graph");
	assert_text(
		evaluate(REPORT("--json", "-g", "-s", "sym"),
			 "[(b['depth'], b['frames'][0]['sym'], b['total']['period'], "
			 "b['ends_here']['period']) for b in d['events'][0]['rows'][0]['graph']]"),
		"[(0, 'main', 4, 0), (1, 'a', 3, 3), (1, 'b', 1, 1)]\n");
}

TEST(several_files_and_a_hierarchy_are_one_document)
{
	save();
	assert_text(
		evaluate(
			REPORT("--json", "-H", "perf.data", "perf.data"),
			"[(c['comm'], [(s['sym'], s['children']['period']) "
			"for o in c['rows'] for s in o['rows']]) for c in d['events'][0]['rows']]"),
		"[('app', [('main', 6), ('a', 6)]), ('say \"hi\"\\n', [('main', 2), ('b', 2)])]\n");
}

TEST(text_is_never_mixed_in)
{
	save();
	assert_status(ANYPERF("report", "--json", "--header"), 2);
	assert_status(ANYPERF("report", "--json", "--stats"), 2);
}
