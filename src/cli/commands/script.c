#include "view/script/script.h"
#include "cli/command.h"
#include "cli/inputs.h"
#include "view/stat/script.h"

struct arguments {
	struct common_arguments common;
	struct strings fields;
	struct script_options view;
};

#define AT(member) offsetof(struct arguments, member)

static struct error *view_counts(struct recording *recording, const void *context,
				 struct output *output)
{
	(void)context;
	return stat_script_print(recording, output);
}

static bool selects_samples(const struct arguments *arguments)
{
	return arguments->fields.count || arguments->view.json ||
	       arguments->common.conditions.count ||
	       filter_options_select(&arguments->common.filter);
}

static struct error *view(struct session *session, const void *context, struct console *console)
{
	const struct arguments *arguments = context;
	struct script_options options = arguments->view;
	size_t with_counts = 0;

	for (size_t i = 0; i < session->source_count; i++)
		with_counts += recording_holds_counts(session->sources[i].recording);
	if (with_counts && with_counts < session->source_count)
		return error_new(ERROR_USAGE,
				 "recordings of counts and of samples cannot be mixed");
	if (with_counts && selects_samples(arguments))
		return error_new(ERROR_USAGE,
				 "-F, --json and filters are not supported for counts");
	TRY(inputs_begin_output(session, &arguments->common, console));
	if (with_counts)
		return inputs_view_sources(session, arguments, &console->output, view_counts);
	options.field_lists = arguments->fields.items;
	options.field_list_count = arguments->fields.count;
	options.max_stack = arguments->common.max_stack;
	return script_print(session, &options, &console->output);
}

static struct error *run(void *arguments, struct console *console)
{
	return inputs_view_together(arguments, console, view);
}

static const struct option_spec options[] = {
	{"fields", 'F', OPTION_LIST, AT(fields), "FIELD,...",
	 "what to show; +FIELD adds to the default, -FIELD takes away:\n"
	 "comm, pid, tid, cpu, time, period, event, trace, ip, sym,\n"
	 "symoff, dso, dsoff, srcline, addr, phys_addr, data_page_size,\n"
	 "code_page_size, weight, ins_lat, retire_lat, data_src,\n"
	 "brstack, brstacksym, iregs, uregs"},
	{"json", 0, OPTION_FLAG, AT(view.json), .help = "print one JSON object a line"},
	{"ns", 0, OPTION_FLAG, AT(view.nanoseconds), .help = "show times to the nanosecond"},
	{"hide-call-graph", 'G', OPTION_FLAG, AT(view.hide_stacks), .help = "show no stacks"},
	{"show-mmap-events", 0, OPTION_FLAG, AT(view.show_mmap_events),
	 .help = "also show new mappings"},
	{"show-task-events", 0, OPTION_FLAG, AT(view.show_task_events),
	 .help = "also show forks, execs, renamings and exits"},
	{"show-switch-events", 0, OPTION_FLAG, AT(view.show_switch_events),
	 .help = "also show context switches"},
	{"show-lost-events", 0, OPTION_FLAG, AT(view.show_lost_events),
	 .help = "also show where records were lost"},
	{0},
};

static const struct option_group group = {"Output", options};

/* clang-format off */
static const struct refused_flag refused[] = {
	{"addr-range"}, {"addr2line"}, {"all-cpus", 'a'}, {"call-ret-trace"}, {"call-trace"},
	{"debug-mode", 'd'}, {"deltatime"}, {"demangle-kernel"}, {"dlarg"}, {"dlfilter"},
	{"dump-raw-trace", 'D'}, {"dump-unsorted-raw-trace"}, {"full-source-path"},
	{"gen-script", 'g'}, {"graph-function"}, {"guest-code"}, {"guestkallsyms"},
	{"guestmodules"}, {"guestmount"}, {"guestvmlinux"}, {"insn-trace"}, {"itrace"},
	{"Latency", 'L'}, {"list", 'l'}, {"list-dlfilters"}, {"max-blocks"}, {"merge-callchains"},
	{"no-demangle"}, {"per-event-dump"}, {"reltime"}, {"script", 's'}, {"show-bpf-events"},
	{"show-cgroup-events"}, {"show-kernel-path"}, {"show-namespace-events"},
	{"show-on-off-events"}, {"show-round-events"}, {"show-text-poke-events"}, {"stitch-lbr"},
	{"stop-bt"}, {"switch-off"}, {"switch-on"}, {"unwind-style"}, {"xed"},
	{0},
};
/* clang-format on */

static const struct example examples[] = {
	{"| stackcollapse-perf.pl > stacks.folded", "feed a tool that reads perf script"},
	{"-F comm,tid,time,ip,sym --ns board.data", "chosen fields only"},
	{"-F +pid --comms nginx --time 10%-20%", "one program during a tenth of the recording"},
	{"--filter 'prev_pid == 0 && next_comm ~ \"work*\"' --json", "chosen events, as data"},
	{"board.data host.dat --time-offset host.dat=-12.5", "two machines on one clock"},
	{0},
};

const struct command script_command = {
	.name = "script",
	.operands = "[FILE]...",
	.summary = "Print every sample, in time order",
	.syntax = {OPTION_GROUPS(&group, &input_group, &verbose_group, &filter_group, &search_group,
				 &names_group, &header_group, &general_group),
		   refused},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.run = run,
};
