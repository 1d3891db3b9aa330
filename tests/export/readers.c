/* Real recordings, read back by other programs and held against the recording machine's perf. */
#include "support/run.h"

#define RUN_OF(file, ...)                                                                 \
	ANYPERF(__VA_ARGS__, fixture("s390x/" file), "--symfs", fixture("s390x/sysroot"), \
		"--kallsyms", fixture("s390x/kallsyms"))
#define EXPORT(file, ...) assert_status(RUN_OF(file, "export", __VA_ARGS__), 0)

/* From fp.report.txt. */
#define SAMPLES "157"
#define PERIODS "314629256"
#define HEAVY_PERIODS "88176352" /* 44 of the samples */

static const char *sh(const char *line)
{
	return OUTPUT(shell(line));
}

static size_t recorded_switches(void)
{
	return count_occurrences(read_text(fixture("s390x/sched.script.txt")),
				 "sched:sched_switch:");
}

TEST(pprof_finds_totals_labels_and_build_ids)
{
	skip_without("go");
	EXPORT("fp.data", "-o", "out.pb.gz");

	const char *top = sh("go tool pprof -top -unit ns out.pb.gz");
	const char *raw = sh("go tool pprof -raw out.pb.gz");

	assert_contains(top, "of " PERIODS "ns total");
	assert_contains(lines_with(top, " heavy"), HEAVY_PERIODS "ns");
	assert_contains(raw, "architecture:[s390x] command:[worker] host:[lab-s390x]");
	assert_contains(read_text(fixture("s390x/flat.buildids.txt")),
			sh("go tool pprof -raw out.pb.gz | awk '/kernel.kallsyms. [0-9a-f]+ /"
			   "{ printf \"%s %s\", $4, $3 }' | grep ."));
}

TEST(pprof_finds_inlined_functions_and_their_lines)
{
	skip_without("go");
	sh(formatted("xz -dc '%s' >perf.data", fixture("s390x/dwarf.data.xz")));
	assert_status(ANYPERF("export", "--symfs", fixture("s390x/sysroot"), "-o", "out.pprof"), 0);

	const char *top = sh("go tool pprof -top -lines out.pprof");
	const char *call = sh(formatted("awk '/ heavy\\(.*\\)$/ { inside = 1 } inside && /spin\\(/ "
					"{ print \"workload.c:\" NR; exit }' '%s' | grep .",
					fixture("workload.c")));

	assert_contains(lines_with(top, " spin "), "(inline)");
	assert_contains(lines_with(top, " heavy "), call);
	assert_contains(OUTPUT(ANYPERF("export", "--format", "folded")), ";[truncated];");
}

TEST(firefox_tables_are_whole_and_add_up)
{
	EXPORT("fp.data", "-o", "out.json");
	write_text(
		"check.py",
		"import json\n"
		"profile, weights = json.load(open('out.json')), []\n"
		"for t in profile['threads']:\n"
		"  for table in (v for v in t.values() if isinstance(v, dict)):\n"
		"    assert all(len(c) == table['length'] for c in table.values() if type(c) is list)\n"
		"  assert all(p is None or p < i for i, p in enumerate(t['stackTable']['prefix']))\n"
		"  assert t['samples']['time'] == sorted(t['samples']['time'])\n"
		"  for stack, ms in zip(t['samples']['stack'], t['samples']['weight']):\n"
		"    func = t['frameTable']['func'][t['stackTable']['frame'][stack]]\n"
		"    lib = profile['libs'][t['resourceTable']['lib'][t['funcTable']['resource'][func]]]\n"
		"    name = t['stringArray'][t['funcTable']['name'][func]]\n"
		"    weights.append((lib['name'] + '!' + name, round(ms * 1e6)))\n"
		"print(len(weights), sum(w for _, w in weights),\n"
		"      sum(w for name, w in weights if name == 'workload!heavy'))\n");
	assert_text(sh("python3 check.py"), SAMPLES " " PERIODS " " HEAVY_PERIODS "\n");
}

/* The profiler's own loader, from npm. Its daemon may start later than `load` waits. */
TEST(the_firefox_profiler_reads_names_and_weights)
{
	skip_without("profiler-cli");
	EXPORT("fp.data", "-o", "out.json");
	sh("export PROFILER_CLI_SESSION_DIR=. PROFILER_CLI_NO_SYMBOLICATE=1\n"
	   "profiler-cli load out.json --session test\n"
	   "for try in $(seq 60); do\n"
	   "  profiler-cli thread functions --session test --thread t-0 --json >functions && break\n"
	   "  sleep 1\n"
	   "done\n"
	   "profiler-cli stop test");
	assert_text(sh("python3 -c \"import json\n"
		       "print(*(round(f['totalSamples'] * 1e6)\n"
		       "  for f in json.load(open('functions'))['functions']\n"
		       "  if f['nameWithLibrary'] == 'workload!heavy'))\""),
		    HEAVY_PERIODS "\n");
}

TEST(timed_formats_say_the_same_of_missing_names_as_report)
{
	assert_text(RUN_OF("fp.data", "export", "-o", "out.json").err,
		    RUN_OF("fp.data", "report").err);
}

/* Leaves the text in "decoded". protoc prints a field that the schema lacks by its number. */
static const char *decode_trace(void)
{
	skip_without("protoc");
	copy_file(fixture("../export/trace.proto"), "trace.proto");
	sh("protoc --decode=Trace trace.proto <out.pftrace >decoded && ! grep '^ *[0-9]' decoded");
	return squeezed(read_text("decoded"));
}

TEST(perfetto_counters_add_up_to_the_periods)
{
	EXPORT("fp.data", "-o", "out.pftrace");
	assert_contains(decode_trace(), "str: \"heavy\"");
	assert_text(
		sh("awk '$1 == \"callstacks\" { getline; known[$2] = 1 } $1 == \"cpu:\" { cpu = $2 }"
		   " $1 == \"callstack_iid:\" { n += known[$2] }"
		   " $1 == \"timebase_count:\" { last[cpu] = $2 }"
		   " END { for (cpu in last) sum += last[cpu]; print n, sum }' decoded"),
		SAMPLES " " PERIODS "\n");
}

TEST(perfetto_gets_every_switch_and_tracepoint)
{
	EXPORT("sched.data", "-o", "out.pftrace");

	const char *trace = decode_trace();

	assert_int_equal(count_occurrences(trace, "sched_switch {"), recorded_switches());
	assert_contains(trace, "timestamp: 18594856");
	assert_contains(trace,
			"prev_comm: \"migration/0\"\nprev_pid: 15\nprev_prio: 0\nprev_state: 1\n"
			"next_comm: \"swapper/0\"\nnext_pid: 0\n");
	assert_int_equal(count_occurrences(trace, "ftrace_events {"),
			 count_lines(read_text(fixture("s390x/sched.script.txt"))));
}

TEST(perfetto_gets_switches_from_trace_dat)
{
	size_t switches = count_occurrences(read_text(fixture("s390x/trace-v7.report.txt")),
					    " sched_switch:");

	EXPORT("trace-v7.dat.xz", "-o", "out.pftrace");
	assert_true(switches > 0);
	assert_int_equal(count_occurrences(decode_trace(), "sched_switch {"), switches);
}

TEST(a_slice_whose_end_is_filtered_out_is_not_drawn)
{
	EXPORT("sched.data", "--tid", "150", "-o", "out.pftrace");

	const char *trace = decode_trace();

	assert_lacks(trace, "next_comm: \"migration/0\"");
	assert_contains(trace, "name: \"next_comm\"\nstr_value: \"migration/0\"");
}

TEST(a_whole_trace_keeps_every_slice)
{
	EXPORT("sched.data", "-o", "out.pftrace");
	assert_lacks(decode_trace(), "event_name: \"sched:sched_switch\"");
}

TEST(the_queries_of_the_manual_work)
{
	skip_without("sqlite3");
	EXPORT("fp.data", fixture("s390x/sched.data"), "-o", "out.db");
	assert_text(OUTPUT(RUN("sqlite3", "out.db",
			       "PRAGMA integrity_check; PRAGMA foreign_key_check;"
			       "SELECT count(*), sum(period) FROM sample WHERE fields IS NULL;"
			       "SELECT count(fields ->> 'next_pid') FROM sample")),
		    formatted("ok\n" SAMPLES "|" PERIODS "\n%zu\n", recorded_switches()));

	const char *rows =
		sh(formatted("sed -n '/^```sql/,/^```$/{/```/!p}' '%s' | sqlite3 -bail out.db",
			     fixture("../../docs/export.md")));

	/* It calls nothing, so its own share is its total. */
	assert_int_equal(count_occurrences(rows, "cpu-clock|heavy|" HEAVY_PERIODS "\n"), 2);
	assert_contains(rows, "\nmigration/0|");
}
