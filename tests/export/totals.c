/* What each format's reader adds up to is what `report` does, for any machine, filter and files. */
#include <unistd.h>

#include "support/run.h"

#define FLAMEGRAPH "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"
#define NAMES_OF(machine) " --symfs f/" machine "/sysroot --kallsyms f/" machine "/kallsyms"

static const struct {
	const char *event, *arguments;
} inputs[] = {
	{"cpu-clock", "f/armhf/flat.data --comm worker"},
	{"cpu-clock", "f/ppc64/fp.data --symbols heavy,light" NAMES_OF("ppc64")},
	{"cpu-clock", "f/ppc64/zstd.data --dsos workload --time 10%-60%"},
	{"cpu-clock:u", "f/armhf/dwarf.data.xz --max-stack 2" NAMES_OF("armhf")},
	{"cpu-clock", "f/s390x/fp.data f/s390x/sched.data f/ppc64/pipe.data f/armhf/flat.data"},
	{"sched:sched_switch", "f/s390x/sched.data --cpu 1 --filter 'next_pid != 0'"},
	{"sched:sched_switch", "f/ppc64/trace-v7.dat.xz f/armhf/trace-v6.dat.xz"},
};

static const char add_up_report[] =
	"import json, sys\n"
	"event, = (e for e in json.load(sys.stdin)['events'] if e['name'] == sys.argv[1])\n"
	"print(sum(row['self'][sys.argv[2]] for row in event['rows']))\n";

/* `reader` is a line of sh that prints the `measure` of the file `output`. */
static void check_totals(const char *output, const char *measure, const char *reader)
{
	REQUIRE(symlink(fixture(""), "f") == 0);
	write_text("add_up.py", add_up_report);
	for (size_t i = 0; i < COUNT_OF(inputs); i++) {
		const char *arguments = inputs[i].arguments, *event = inputs[i].event;
		const char *total = OUTPUT(shell(formatted(
			"$ANYPERF report --json --sort comm -g none --no-children %s >report.json &&"
			" python3 add_up.py %s %s <report.json",
			arguments, event, measure)));

		assert_string_not_equal(total, "0\n");
		assert_status(shell(formatted("$ANYPERF export -o %s -e %s %s", output, event,
					      arguments)),
			      0);
		assert_text(formatted("%s: %s", arguments, OUTPUT(shell(reader))),
			    formatted("%s: %s", arguments, total));
	}
}

TEST(folded_by_flamegraph_pl)
{
	if (access(FLAMEGRAPH, R_OK) < 0)
		test_skip("libdevel-nytprof-perl is not installed");
	check_totals("out.folded", "period",
		     "perl " FLAMEGRAPH " out.folded | tr -d , |"
		     " sed -n 's/.*<title>all (\\([0-9]*\\) samples.*/\\1/p'");
}

/* The commands' frames, which stand on the first. */
TEST(svg_by_an_xml_parser)
{
	check_totals("out.svg", "samples",
		     "python3 -c \"import xml.dom.minidom as xml\n"
		     "_, root, *frames = xml.parse('out.svg').getElementsByTagName('svg')\n"
		     "print(sum(int(f.firstChild.firstChild.data.split()[-2]) for f in frames\n"
		     "  if f.getAttribute('y') == frames[0].getAttribute('y')))\"");
}

TEST(pprof_by_go)
{
	skip_without("go");
	check_totals("out.pb.gz", "period",
		     "go tool pprof -raw out.pb.gz |"
		     " awk '/^ *[0-9]+ +[0-9]+: / { sum += $2 } END { printf \"%.0f\\n\", sum }'");
}

TEST(firefox_by_a_json_parser)
{
	check_totals(
		"out.json", "period",
		"python3 -c \"import json\n"
		"tables = [thread['samples'] for thread in json.load(open('out.json'))['threads']]\n"
		"scale = {'tracing-ms': 1e6, 'samples': 1}\n"
		"print(sum(round(w * scale[t['weightType']]) for t in tables for w in t['weight']))\"");
}

TEST(perfetto_by_protoc)
{
	skip_without("protoc");
	copy_file(fixture("../export/trace.proto"), "trace.proto");
	check_totals(
		"out.pftrace", "period",
		"protoc --decode=Trace trace.proto <out.pftrace | awk '"
		"$1 == \"trusted_packet_sequence_id:\" { sequence = $2 } $1 == \"cpu:\" { cpu = $2 }"
		" $1 == \"timebase_count:\" { last[sequence, cpu] = $2 }"
		" $1 == \"sched_switch\" { sum++ }"
		" END { for (each in last) sum += last[each]; printf \"%.0f\\n\", sum }'");
}

TEST(sqlite_by_its_shell)
{
	skip_without("sqlite3");
	check_totals("out.db", "period", "sqlite3 out.db 'SELECT sum(period) FROM sample'");
}
