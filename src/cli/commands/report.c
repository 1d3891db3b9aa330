#include "view/report/report.h"
#include "cli/command.h"
#include "cli/inputs.h"
#include "cli/signals.h"
#include "format/describe/counts.h"
#include "view/browser/browser.h"
#include "view/describe/describe.h"

struct arguments {
	struct common_arguments common;
	struct report_options view;
	enum { FACE_AUTO, FACE_TEXT, FACE_BROWSER } face;
	bool stats;
};

#define AT(member) offsetof(struct arguments, member)

static struct error *view_stats(struct recording *recording, const void *context,
				struct output *output)
{
	const struct common_arguments *common = context;

	if (common->header || common->full_header)
		TRY(header_print(recording, common->full_header, output));
	return stats_print(recording, output);
}

static struct error *browse(struct report *report, struct console *console)
{
	struct terminal_undo undo = {0};

	console->no_pager = true;
	TRY(console_begin_output(console));
	signals_guard_terminal(&undo);

	struct error *error = browser_run(report, console->output.colour, &undo);

	signals_guard_terminal(NULL);
	return error;
}

static struct error *print(struct session *session, struct report *report,
			   const struct arguments *arguments, struct console *console)
{
	TRY(inputs_begin_output(session, &arguments->common, console));
	return report_print(report, &console->output);
}

static void note_counts(const struct session *session, struct notes *notes)
{
	for (size_t i = 0; i < session->source_count; i++)
		if (recording_holds_counts(session->recordings[i]))
			notes_add(notes, "%s: it holds counts, which `anyperf stat report` shows",
				  recording_label(session->recordings[i]));
}

static struct error *view(struct session *session, const void *context, struct console *console)
{
	const struct arguments *arguments = context;
	struct report *report;

	TRY(report_create(session, &arguments->view, &report));
	note_counts(session, &console->notes);

	struct error *error = arguments->view.browsing && !report_is_empty(report)
				      ? browse(report, console)
				      : print(session, report, arguments, console);

	report_destroy(report);
	return error;
}

static struct error *choose_face(struct arguments *arguments, const struct console *console)
{
	struct report_options *options = &arguments->view;
	bool needs_text = options->json || options->quiet || options->separator ||
			  options->follows_header || arguments->common.header_only ||
			  arguments->stats;

	if (arguments->face == FACE_BROWSER && needs_text)
		return error_new(ERROR_USAGE,
				 "--tui does not go with --json, --stats, -q, -t or the header");
	options->browsing =
		arguments->face == FACE_BROWSER ||
		(arguments->face == FACE_AUTO && !needs_text && !arguments->common.colour &&
		 !console->no_pager && console_is_interactive());
	return NULL;
}

static struct error *run(void *context, struct console *console)
{
	struct arguments *arguments = context;
	struct common_arguments *common = &arguments->common;

	arguments->view.follows_header = common->header || common->full_header;
	arguments->view.max_stack = common->max_stack;
	if (arguments->view.json &&
	    (arguments->stats || arguments->view.follows_header || common->header_only))
		return error_new(
			ERROR_USAGE,
			"--stats and the header have no JSON form; try 'anyperf info --json'");
	TRY(choose_face(arguments, console));
	if (arguments->stats && !common->header_only)
		return inputs_view_each(common, console, view_stats, JOIN_UNDER_HEADINGS);
	return inputs_view_together(common, console, view);
}

static const struct option_spec options[] = {
	{"sort", 's', OPTION_STRING, AT(view.sort), "KEY,...",
	 "what tells rows apart (default: comm,dso,sym):\n"
	 "comm, pid, tid, cpu, dso, sym, srcline, srcfile, event,\n"
	 "host, file, trace, or a tracepoint's FIELD or EVENT.FIELD"},
	{"show-nr-samples", 'n', OPTION_FLAG, AT(view.show_samples),
	 .help = "add a column of sample counts"},
	{"show-total-period", 0, OPTION_FLAG, AT(view.show_period),
	 .help = "add a column of event counts"},
	{"children", 0, OPTION_CHOICE, AT(view.children), NULL,
	 "count a function's callees too (default with stacks)", CHILDREN_ON},
	{"no-children", 0, OPTION_CHOICE, AT(view.children), NULL,
	 "count only a function's own samples", CHILDREN_OFF},
	{"call-graph", 'g', OPTION_OPTIONAL, AT(view.call_graph), "WORD,...",
	 "how to show stacks: graph, fractal, flat, folded or none;\n"
	 "the least percentage shown (0.5), then the most branches;\n"
	 "caller or callee first; percent, period or count",
	 .claims = report_is_call_graph},
	{"inverted", 'G', OPTION_FLAG, AT(view.inverted), .help = "the same as -g caller"},
	{"percent-limit", 0, OPTION_PERCENT, AT(view.percent_limit), "PERCENT",
	 "hide rows and branches below this share"},
	{"hierarchy", 'H', OPTION_FLAG, AT(view.hierarchy), .help = "nest the rows, key by key"},
	{"quiet", 'q', OPTION_FLAG, AT(view.quiet), .help = "print the rows only"},
	{"field-separator", 't', OPTION_STRING, AT(view.separator), "TEXT",
	 "put TEXT between the columns, and do not pad them"},
	{"json", 0, OPTION_FLAG, AT(view.json), .help = "print JSON; with -g, the graphs too"},
	{"stats", 0, OPTION_FLAG, AT(stats), .help = "only count the records of each type"},
	{"stdio", 0, OPTION_CHOICE, AT(face), NULL, "print plain text", FACE_TEXT},
	{"tui", 0, OPTION_CHOICE, AT(face), NULL, "open the browser (default on a terminal)",
	 FACE_BROWSER},
	{"no-group", 0, OPTION_ALWAYS, .help = "give each event of a group its own table"},
	{0},
};

static const struct option_group group = {"Output", options};

/* clang-format off */
static const struct refused_flag refused[] = {
	{"addr2line"}, {"addr2line-style"}, {"asm-raw"}, {"branch-history"}, {"branch-stack", 'b'},
	{"column-widths", 'w'}, {"demangle-kernel"}, {"disable-order"}, {"disassembler-style", 'M'},
	{"dump-raw-trace", 'D'}, {"exclude-other", 'x'}, {"fields", 'F'}, {"full-source-path"},
	{"group"}, {"group-sort-idx"}, {"gtk"}, {"hide-unresolved", 'U'}, {"ignore-callees"},
	{"ignore-vmlinux"}, {"itrace"}, {"latency"}, {"mem-mode"}, {"mmaps"}, {"modules", 'm'},
	{"no-demangle"}, {"ns"}, {"objdump"}, {"parallelism"}, {"parent", 'p'}, {"percent-type"},
	{"percentage"}, {"prefix"}, {"prefix-strip"}, {"pretty"}, {"raw-trace"}, {"samples"},
	{"show-cpu-utilization"}, {"show-on-off-events"}, {"show-ref-call-graph"}, {"skip-empty"},
	{"socket-filter"}, {"source"}, {"stitch-lbr"}, {"switch-off"}, {"switch-on"},
	{"symbol-filter"}, {"tasks"}, {"threads", 'T'}, {"time-quantum"}, {"total-cycles"},
	{"unwind-style"},
	{0},
};
/* clang-format on */

static const struct example examples[] = {
	{"", "where the time went, in perf.data"},
	{"--no-children -g none --percent-limit 1", "the hottest functions, without stacks"},
	{"board.data --symfs rootfs --kallsyms kallsyms", "a recording from another machine"},
	{"a.data b.data --sort host,sym", "two machines in one table"},
	{"sched.data --sort next_comm", "events by one of their fields"},
	{0},
};

const struct command report_command = {
	.name = "report",
	.operands = "[FILE]...",
	.summary = "Show where the samples fell, with call graphs",
	.description =
		"Each event has its own table, in which a sample weighs as much as its period.",
	.syntax = {OPTION_GROUPS(&group, &colour_group, &input_group, &verbose_group, &filter_group,
				 &search_group, &names_group, &header_group, &general_group),
		   refused},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.run = run,
};
