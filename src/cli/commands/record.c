#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/scan.h"
#include "cli/command.h"
#include "record/recorder.h"

enum { STRONGEST_COMPRESSION = 22 };

#define LARGEST_RING MIB(1024)

struct arguments {
	struct common_arguments common;
	struct record_options record;
	struct strings events; /* -e and --filter */
	const char *frequency, *period, *call_graph, *ring_size, *compression, *clock, *duration;
	bool chains, quiet;
};

#define AT(member) offsetof(struct arguments, member)

static bool is_number_up_to(const char *text, u64 limit, u64 *value)
{
	return scan_unsigned(&text, value) && !*text && *value >= 1 && *value <= limit;
}

static bool is_level(const char *word)
{
	u64 level;

	return is_number_up_to(word, UINT64_MAX, &level);
}

static struct error *read_rate(const struct arguments *arguments, struct record_options *options)
{
	const char *frequency = arguments->frequency, *period = arguments->period;

	if (frequency && period)
		return error_new(ERROR_USAGE, "give either -F or -c");
	if (frequency && strcmp(frequency, "max") == 0)
		options->frequency = UINT64_MAX;
	else if (frequency && !is_number_up_to(frequency, UINT32_MAX, &options->frequency))
		return error_new(ERROR_USAGE, "-F takes samples a second or max, not '%s'",
				 frequency);
	if (period && !is_number_up_to(period, INT64_MAX, &options->period))
		return error_new(ERROR_USAGE, "-c takes a number of events, not '%s'", period);
	return NULL;
}

static struct error *read_call_graph(const char *text, struct record_options *options)
{
	static const struct {
		const char *name;
		u64 limit; /* of the number after it */
	} modes[] = {
		[CALL_GRAPH_FP] = {"fp", UINT16_MAX},
		[CALL_GRAPH_DWARF] = {"dwarf", LARGEST_STACK_SIZE},
		[CALL_GRAPH_LBR] = {"lbr"},
	};
	struct bytes name = {(const u8 *)text, strcspn(text, ",")};
	u64 number = 0;

	for (enum call_graph mode = CALL_GRAPH_FP; mode < COUNT_OF(modes); mode++) {
		if (!bytes_equal(name, bytes_of(modes[mode].name)) ||
		    (text[name.size] &&
		     !is_number_up_to(text + name.size + 1, modes[mode].limit, &number)))
			continue;
		options->call_graph = mode;
		if (mode == CALL_GRAPH_DWARF)
			options->stack_size = (u32)round_up(number, 8);
		else
			options->max_stack = (u16)number;
		return NULL;
	}
	return error_new(ERROR_USAGE,
			 "--call-graph takes fp[,DEPTH], dwarf[,SIZE] up to %d, or lbr, not '%s'",
			 LARGEST_STACK_SIZE, text);
}

static struct error *read_ring_size(const char *text, size_t *result)
{
	static const char units[] = "BKMG";
	size_t page = (size_t)getpagesize();
	const char *at = text;
	u64 number = 0;
	const char *unit = scan_unsigned(&at, &number) && *at ? strchr(units, *at) : NULL;
	u64 scale = unit ? BIT(10 * (unit - units)) : page;

	if (!number || at[unit != NULL] || number > LARGEST_RING / scale)
		return error_new(ERROR_USAGE, "-m takes pages, or a size up to 1G, not '%s'", text);
	for (*result = page; *result < number * scale;)
		*result *= 2;
	return NULL;
}

static struct error *read_clock(const char *text, struct record_options *options)
{
	static const struct {
		const char *name, *short_name;
		int clock;
	} clocks[] = {
		{"monotonic", "mono", CLOCK_MONOTONIC},
		{"monotonic_raw", "raw", CLOCK_MONOTONIC_RAW},
		{"realtime", "real", CLOCK_REALTIME},
		{"boottime", "boot", CLOCK_BOOTTIME},
		{"tai", "tai", CLOCK_TAI},
	};
	const char *name = strncasecmp(text, "clock_", 6) == 0 ? text + 6 : text, *end = text;
	u64 number = 0;
	bool is_number = scan_unsigned(&end, &number) && !*end;

	for (size_t i = 0; i < COUNT_OF(clocks); i++) {
		if (strcasecmp(name, clocks[i].name) == 0 ||
		    strcasecmp(name, clocks[i].short_name) == 0 ||
		    (is_number && number == (u64)clocks[i].clock)) {
			options->has_clock = true;
			options->clock = clocks[i].clock;
			return NULL;
		}
	}
	return error_new(ERROR_USAGE,
			 "-k takes monotonic, monotonic_raw, realtime, boottime or tai, not '%s'",
			 text);
}

static struct error *read_duration(const char *text, u64 *duration)
{
	const char *at = text;

	if (!scan_billionths(&at, duration) || !*duration || (*at && strcmp(at, "s") != 0))
		return error_new(ERROR_USAGE, "--duration takes seconds such as 2.5, not '%s'",
				 text);
	return NULL;
}

static struct error *read_compression(const char *text, int *result)
{
	u64 level = 1;

	if (*text && !is_number_up_to(text, STRONGEST_COMPRESSION, &level))
		return error_new(ERROR_USAGE, "-z takes a level from 1 to %d, not '%s'",
				 STRONGEST_COMPRESSION, text);
	*result = (int)level;
	return NULL;
}

/* Also under a name such as /dev/stdout. */
static bool is_piped_out(const char *path)
{
	struct stat named, own;

	return strcmp(path, "-") == 0 ||
	       (stat(path, &named) == 0 && S_ISFIFO(named.st_mode) &&
		fstat(STDOUT_FILENO, &own) == 0 && file_is_same(&named, &own));
}

static struct error *read_options(struct arguments *arguments)
{
	struct record_options *options = &arguments->record;

	options->output = arguments->common.output ?: "perf.data";
	options->target.command = (char *const *)arguments->common.operands.items;
	options->target.keeps_stdout = is_piped_out(options->output);
	TRY(read_rate(arguments, options));
	if (arguments->call_graph || arguments->chains)
		TRY(read_call_graph(arguments->call_graph ?: "fp", options));
	if (options->branches && options->call_graph == CALL_GRAPH_LBR)
		return error_new(ERROR_USAGE, "-b and --call-graph lbr need the same hardware");
	if (options->only_user && options->only_kernel)
		return error_new(ERROR_USAGE, "give either --all-user or --all-kernel");
	if (arguments->ring_size)
		TRY(read_ring_size(arguments->ring_size, &options->ring_size));
	if (arguments->clock)
		TRY(read_clock(arguments->clock, options));
	if (arguments->duration)
		TRY(read_duration(arguments->duration, &options->duration));
	return arguments->compression
		       ? read_compression(arguments->compression, &options->compression)
		       : NULL;
}

static void summarise(struct notes *notes, const char *output, const struct record_result *result)
{
	struct text size = {0};

	text_size(&size, (double)result->size);
	if (result->packed_files)
		text_printf(&size, ", with %zu packed file%s", result->packed_files,
			    plural(result->packed_files));
	notes_add(notes, "wrote %" PRIu64 " sample%s to %s (%s)", result->samples,
		  plural(result->samples), strcmp(output, "-") == 0 ? "standard output" : output,
		  text_string(&size));
	text_free(&size);
}

static struct error *run(void *context, struct console *console)
{
	struct arguments *arguments = context;
	struct event_choices choices = {0};
	struct record_result result = {0};
	struct error *error = read_options(arguments);

	if (!error)
		error = event_choices_from_words(&choices, arguments->events.items,
						 arguments->events.count);
	if (!error)
		error = recorder_run(&arguments->record, &choices, &console->notes, &result);
	event_choices_free(&choices);
	console->passed_status = result.status;
	if (result.lost)
		notes_add(&console->notes, "%" PRIu64 " samples were lost; %ssample less often",
			  result.lost, result.overflowed ? "raise -m, or " : "");
	if (!error)
		summarise(&console->notes, arguments->record.output, &result);
	if (!error && arguments->quiet)
		console->notes.lines.length = 0;
	return error;
}

static const struct option_spec target_options[] = {
	{"pid", 'p', OPTION_STRING, AT(record.target.pids), "PID,...", "these running processes"},
	{"tid", 't', OPTION_STRING, AT(record.target.tids), "TID,...", "these running threads"},
	{"all-cpus", 'a', OPTION_FLAG, AT(record.target.all_cpus),
	 .help = "the whole machine (default without a command)"},
	{"cpu", 'C', OPTION_STRING, AT(record.target.cpus), "LIST", "these CPUs, such as 0,2-5"},
	{"no-inherit", 'i', OPTION_FLAG, AT(record.no_inherit),
	 .help = "leave out new threads and children"},
	{"duration", 0, OPTION_STRING, AT(duration), "SECONDS", "stop after this time"},
	{0},
};

static const struct option_spec event_options[] = {
	{"event", 'e', OPTION_SEQUENCE, AT(events), "EVENT,...",
	 "what to sample; may be repeated (default: cycles, or cpu-clock)"},
	{"filter", 0, OPTION_SEQUENCE, AT(events), "CONDITION",
	 "for the tracepoints of the -e before it"},
	{"freq", 'F', OPTION_STRING, AT(frequency), "HZ",
	 "samples a second, or max (default: 4000)"},
	{"count", 'c', OPTION_STRING, AT(period), "N", "one sample for every N events"},
	{"all-user", 0, OPTION_FLAG, AT(record.only_user), .help = "only in user space"},
	{"all-kernel", 0, OPTION_FLAG, AT(record.only_kernel), .help = "only in the kernel"},
	{"switch-events", 0, OPTION_FLAG, AT(record.switch_events),
	 .help = "also record context switches"},
	{0},
};

static const struct option_spec sample_options[] = {
	{"call-chains", 'g', OPTION_FLAG, AT(chains), .help = "stacks, by frame pointers"},
	{"call-graph", 0, OPTION_STRING, AT(call_graph), "MODE",
	 "stacks by fp[,DEPTH], dwarf[,SIZE] (default: 8192 bytes) or lbr"},
	{"data", 'd', OPTION_FLAG, AT(record.data_addresses), .help = "data addresses"},
	{"branch-any", 'b', OPTION_FLAG, AT(record.branches), .help = "the latest taken branches"},
	{"sample-cpu", 0, OPTION_FLAG, AT(record.sample_cpu), .help = "the CPU"},
	{"raw-samples", 'R', OPTION_FLAG, AT(record.raw_samples), .help = "raw data"},
	{"period", 'P', OPTION_FLAG, AT(record.periods), .help = "the period, also with -c"},
	{"timestamp", 'T', OPTION_ALWAYS, .help = "the time"},
	{"clockid", 'k', OPTION_STRING, AT(clock), "CLOCK", "its clock (default: monotonic)"},
	{0},
};

static const struct option_spec output_options[] = {
	{"output", 'o', OPTION_STRING, AT(common.output), "FILE",
	 "the recording, or - for standard output (default: perf.data)"},
	{"no-pack", 0, OPTION_FLAG, AT(record.no_pack),
	 .help = "leave out binaries, kernel symbols and JIT maps"},
	{"compression-level", 'z', OPTION_OPTIONAL, AT(compression), "N",
	 "compress the records with zstd (default level: 1)", .claims = is_level},
	{"mmap-pages", 'm', OPTION_STRING, AT(ring_size), "SIZE",
	 "the buffer of each CPU, in pages or such as 8M"},
	{"no-buildid-cache", 'N', OPTION_ALWAYS, .help = "write nothing to ~/.debug"},
	{"quiet", 'q', OPTION_FLAG, AT(quiet), .help = "say nothing unless it fails"},
	{0},
};

static const struct option_group target_group = {"What to record", target_options};
static const struct option_group event_group = {"Events", event_options};
static const struct option_group sample_group = {"With each sample", sample_options};
static const struct option_group output_group = {"Output", output_options};

/* clang-format off */
static const struct refused_flag refused[] = {
	{"affinity"}, {"aio"}, {"all-cgroups"}, {"aux-sample"}, {"branch-filter", 'j'},
	{"buildid-all"}, {"buildid-mmap"}, {"cgroup", 'G'}, {"clang-opt"}, {"clang-path"},
	{"code-page-size"}, {"control"}, {"data-mmap"}, {"data-page-size"}, {"debuginfod"},
	{"delay", 'D'}, {"dry-run"}, {"exclude-perf"}, {"group"}, {"intr-regs", 'I'}, {"kcore"},
	{"kernel-callchains"}, {"latency"}, {"max-size"}, {"mmap-flush"}, {"namespaces"},
	{"no-bpf-event"}, {"no-buffering"}, {"no-buildid", 'B'}, {"no-samples", 'n'},
	{"num-thread-synthesize"}, {"off-cpu"}, {"off-cpu-thresh"}, {"overwrite"}, {"per-thread"},
	{"phys-data"}, {"proc-map-timeout"}, {"realtime", 'r'}, {"running-time"},
	{"sample-identifier"}, {"sample-mem-info"}, {"setup-filter"}, {"snapshot", 'S'},
	{"stat", 's'}, {"strict-freq"}, {"switch-max-files"}, {"switch-output"},
	{"switch-output-event"}, {"synth"}, {"tail-synthesize"}, {"threads"},
	{"timestamp-boundary"}, {"timestamp-filename"}, {"transaction"}, {"uid", 'u'},
	{"user-callchains"}, {"user-regs"}, {"verbose", 'v'}, {"vmlinux"}, {"weight", 'W'},
	{0},
};
/* clang-format on */

static const struct example examples[] = {
	{"--call-graph dwarf ./app --its-option", "a command, with whole stacks"},
	{"-g -p 1234 --duration 10", "a running process for ten seconds"},
	{"-a -e 'sched:*' -o sched.data sleep 1", "the scheduler on all CPUs"},
	{0},
};

const struct command record_command = {
	.name = "record",
	.operands = "[COMMAND [ARGUMENT]...]",
	.summary = "Record a profile, in one file with all that is needed to read it",
	.description = "It ends with the command, or at Ctrl-C. Its exit status is the command's.",
	.syntax = {OPTION_GROUPS(&target_group, &event_group, &sample_group, &output_group,
				 &general_group),
		   refused, .takes_command = true},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.run = run,
};
