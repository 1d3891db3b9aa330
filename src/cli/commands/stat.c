#include "view/stat/stat.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "base/new_file.h"
#include "cli/command.h"
#include "view/describe/words.h"

struct arguments {
	struct common_arguments common;
	struct strings events;
	struct stat_options stat;
	bool append;
};

#define AT(member) offsetof(struct arguments, member)

static struct error *check(const struct stat_options *options)
{
	const struct target_request *target = &options->target;
	const char *program = target->command[0];

	if (!program && !target->pids && !target->tids && !target->all_cpus)
		return error_new(ERROR_USAGE, "stat needs a command, -p, -t or -a");
	if (program && strcmp(program, "record") == 0)
		return error_new(ERROR_USAGE, "perf's 'stat record' is not supported");
	if (options->runs > 1 && !program)
		return error_new(ERROR_USAGE, "-r needs a command to repeat");
	if (options->runs > 1 && options->interval_ms)
		return error_new(ERROR_USAGE, "-r cannot be combined with -I");
	if (options->style.json && options->style.separator)
		return error_new(ERROR_USAGE, "-j cannot be combined with -x");
	return NULL;
}

static struct error *count_into(int fd, const struct arguments *arguments,
				struct event_choices *events, struct console *console)
{
	struct output output = {.fd = fd};

	if (arguments->common.output && !arguments->stat.style.json) {
		text_put(&output.text, "# started on ");
		text_local_time(&output.text, TIME_IN_WORDS, time(NULL));
		text_put(&output.text, "\n\n");
	}

	struct error *error = stat_count(&arguments->stat, events, &output, &console->notes,
					 &console->passed_status);

	text_free(&output.text);
	return error;
}

/* Intervals are for watching, so they are written in place. */
static struct error *count_in_place(const struct arguments *arguments, struct event_choices *events,
				    struct console *console)
{
	const char *path = arguments->common.output;
	int fd = open(path,
		      O_WRONLY | O_CREAT | O_CLOEXEC | (arguments->append ? O_APPEND : O_TRUNC),
		      ORDINARY_FILE);

	if (fd < 0)
		return error_from_errno("cannot write %s", path);

	struct error *error = count_into(fd, arguments, events, console);

	return close(fd) < 0 && !error ? error_from_errno("cannot write %s", path) : error;
}

static struct error *count(const struct arguments *arguments, struct event_choices *events,
			   struct console *console)
{
	const char *path = arguments->common.output;
	struct new_file file;

	if (!path || strcmp(path, "-") == 0)
		return count_into(path ? STDOUT_FILENO : STDERR_FILENO, arguments, events, console);
	if (arguments->append || arguments->stat.interval_ms)
		return count_in_place(arguments, events, console);
	TRY(new_file_create(&file, path, ORDINARY_FILE));
	return new_file_finish(&file, count_into(file.fd, arguments, events, console));
}

static struct error *run(void *context, struct console *console)
{
	struct arguments *arguments = context;
	struct event_choices events = {0};

	arguments->stat.target.command = (char *const *)arguments->common.operands.items;
	stat_style_settle(&arguments->stat.style);
	TRY(check(&arguments->stat));

	struct error *error =
		event_choices_from_words(&events, arguments->events.items, arguments->events.count);

	if (!error)
		error = count(arguments, &events, console);
	event_choices_free(&events);
	return error;
}

static const struct option_spec counting[] = {
	{"event", 'e', OPTION_SEQUENCE, AT(events), "EVENT,...", "what to count; may be repeated"},
	{"filter", 0, OPTION_SEQUENCE, AT(events), "CONDITION",
	 "count the tracepoints of the -e before it only if this holds"},
	{"pid", 'p', OPTION_STRING, AT(stat.target.pids), "PID,...", "count in these processes"},
	{"tid", 't', OPTION_STRING, AT(stat.target.tids), "TID,...", "count in these threads"},
	{"all-cpus", 'a', OPTION_FLAG, AT(stat.target.all_cpus),
	 .help = "count on the whole machine"},
	{"no-inherit", 'i', OPTION_FLAG, AT(stat.no_inherit),
	 .help = "leave out new threads and children"},
	{"repeat", 'r', OPTION_NUMBER, AT(stat.runs), "N",
	 "run the command N times; show the mean and its error", INT_MAX},
	{0},
};

static const struct option_spec output[] = {
	{"interval-print", 'I', OPTION_NUMBER, AT(stat.interval_ms), "MS",
	 "show the counts of every MS milliseconds", INT_MAX},
	{"field-separator", 'x', OPTION_STRING, AT(stat.style.separator), "TEXT",
	 "fields for programs, with TEXT between them"},
	{"json-output", 'j', OPTION_FLAG, AT(stat.style.json),
	 .help = "a JSON object for each count"},
	{"output", 'o', OPTION_STRING, AT(common.output), "FILE",
	 "write there, and not to standard error"},
	{"append", 0, OPTION_FLAG, AT(append), .help = "add to that file"},
	{"no-scale", 0, OPTION_FLAG, AT(stat.no_scale),
	 .help = "do not scale up counters that took turns"},
	{"no-big-num", 0, OPTION_ALWAYS, .help = "no separators in numbers"},
	{0},
};

static const struct option_group counting_group = {"Counting", counting};
static const struct option_group output_group = {"Output", output};

/* clang-format off */
static const struct refused_flag refused[] = {
	{"affinity"}, {"all-kernel"}, {"all-user"}, {"big-num", 'B'}, {"bpf-attr-map"},
	{"bpf-counters"}, {"bpf-prog", 'b'}, {"cgroup", 'G'}, {"control"}, {"cpu", 'C'},
	{"cputype"}, {"delay", 'D'}, {"detailed", 'd'}, {"for-each-cgroup"}, {"group", 'g'},
	{"hybrid-merge"}, {"interval-clear"}, {"interval-count"}, {"iostat"}, {"log-fd"},
	{"metric-no-group"}, {"metric-no-merge"}, {"metric-no-threshold"}, {"metric-only"},
	{"metrics", 'M'}, {"no-aggr", 'A'}, {"no-csv-summary"}, {"no-merge"}, {"null", 'n'},
	{"per-cache"}, {"per-cluster"}, {"per-core"}, {"per-die"}, {"per-node"}, {"per-socket"},
	{"per-thread"}, {"percore-show-thread"}, {"pfm-events"}, {"pmu-filter"}, {"post"}, {"pre"},
	{"quiet"}, {"record-tpebs"}, {"scale"}, {"smi-cost"}, {"summary"}, {"sync", 'S'}, {"table"},
	{"td-level"}, {"timeout"}, {"topdown"}, {"tpebs-mode"}, {"transaction", 'T'},
	{"verbose", 'v'},
	{0},
};
/* clang-format on */

static const struct example examples[] = {
	{"make -j8", "the usual counts of a command"},
	{"-r 10 -e cycles:u,instructions:u ./bench", "the mean of ten runs"},
	{"-I 1000 -x, -p 1234", "a process's counts in each second, as CSV"},
	{0},
};

const struct command stat_command = {
	.name = "stat",
	.operands = "[--] [COMMAND [ARGUMENT]...]",
	.summary = "Count events while a command runs",
	.description = "The exit status is the command's. See also 'anyperf help stat report'.",
	.syntax = {OPTION_GROUPS(&counting_group, &output_group, &general_group), refused,
		   .takes_command = true},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.run = run,
};
