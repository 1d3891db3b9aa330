#include "view/annotate/annotate.h"

#include <unistd.h>

#include "cli/command.h"
#include "cli/inputs.h"

struct arguments {
	struct common_arguments common;
	struct annotate_options view;
	struct strings inputs, source_map;
	enum annotate_layout text_layout, number;
	enum { SOURCE_SHOWN, SOURCE_HIDDEN } source;
	const char *syntax;
	bool json;
};

#define AT(member) offsetof(struct arguments, member)

static struct error *view(struct session *session, const void *context, struct console *console)
{
	const struct arguments *arguments = context;
	struct annotate *annotate;

	TRY(annotate_create(session, &arguments->view, &console->notes, &annotate));

	struct error *error = console_begin_output(console);

	if (!error)
		error = annotate_print(annotate, &console->output, &console->notes);
	annotate_destroy(annotate);
	return error;
}

/* A function may well share its name with a program in the working directory. */
static bool is_recording(const char *word)
{
	return strcmp(word, "-") == 0 || bytes_end_with(bytes_of(word), ".data") ||
	       (strpbrk(word, "./") && access(word, F_OK) == 0);
}

static struct error *sort_out_operands(struct arguments *arguments)
{
	struct strings *operands = &arguments->common.operands;
	size_t kept = 0;

	VECTOR_EACH(operands, word) {
		if (arguments->view.symbol || is_recording(*word))
			operands->items[kept++] = *word;
		else
			arguments->view.symbol = *word;
	}
	operands->count = kept;
	VECTOR_EACH(&arguments->inputs, path)
		TRY_ALLOC(VECTOR_PUSH(operands, *path));
	return NULL;
}

static struct error *run(void *context, struct console *console)
{
	struct arguments *arguments = context;
	struct annotate_options *options = &arguments->view;
	const char *syntax = arguments->syntax ? arguments->syntax : "att";

	options->model.intel_syntax = strcmp(syntax, "intel") == 0;
	if (!options->model.intel_syntax && strcmp(syntax, "att") != 0)
		return error_new(ERROR_USAGE, "-M needs intel or att, not '%s'", syntax);
	VECTOR_EACH(&arguments->source_map, rule)
		if (!strchr(*rule, '='))
			return error_new(ERROR_USAGE, "--source-map needs OLD=NEW, not '%s'",
					 *rule);
	options->model.source_map =
		(struct source_map){arguments->source_map.items, arguments->source_map.count};
	options->without_source = arguments->source == SOURCE_HIDDEN;
	options->layout = arguments->number ? arguments->number : arguments->text_layout;
	if (arguments->json)
		options->layout = LAYOUT_JSON;
	TRY(sort_out_operands(arguments));
	if (options->symbol && !*options->symbol)
		return error_new(ERROR_USAGE, "the function's name is empty");
	return inputs_view_together(&arguments->common, console, view);
}

static const struct option_spec choice[] = {
	{"symbol", 's', OPTION_STRING, AT(view.symbol), "SYMBOL",
	 "the function; SYMBOL#2 is the second hottest of that name"},
	{"percent-limit", 0, OPTION_PERCENT, AT(view.percent_limit), "PERCENT",
	 "with SYMBOL, hide instructions below this share of it;\n"
	 "without, show all functions that reach this share"},
	{"context", 0, OPTION_NUMBER, AT(view.context), "N",
	 "show only N instructions around those with samples", 10000},
	{"input", 'i', OPTION_LIST, AT(inputs), "FILE", INPUT_HELP},
	FORCE_OPTION,
	{"modules", 'm', OPTION_ALWAYS, .help = "read kernel modules"},
	{"skip-missing", 0, OPTION_ALWAYS, .help = "pass over functions whose code is missing"},
	{0},
};

static const struct option_spec output[] = {
	{"print-line", 'l', OPTION_FLAG, AT(view.hot_lines),
	 .help = "list the hottest source lines first"},
	{"full-paths", 'P', OPTION_FLAG, AT(view.full_paths),
	 .help = "name source files with their folders"},
	{"source", 0, OPTION_CHOICE, AT(source), NULL, "show source lines (default)", SOURCE_SHOWN},
	{"no-source", 0, OPTION_CHOICE, AT(source), NULL, "do not", SOURCE_HIDDEN},
	{"source-map", 0, OPTION_LIST, AT(source_map), "OLD=NEW",
	 "sources that were built in OLD are now in NEW; may be repeated"},
	{"disassembler-style", 'M', OPTION_STRING, AT(syntax), "STYLE", "for x86: att or intel"},
	{"stdio", 0, OPTION_CHOICE, AT(text_layout), NULL,
	 "print perf's lines, PERCENT : ADDRESS: instruction", LAYOUT_PERCENT},
	{"show-nr-samples", 'n', OPTION_CHOICE, AT(number), NULL, "the same, with sample counts",
	 LAYOUT_SAMPLES},
	{"show-total-period", 0, OPTION_CHOICE, AT(number), NULL, "the same, with event counts",
	 LAYOUT_PERIOD},
	{"stdio2", 0, OPTION_CHOICE, AT(text_layout), NULL,
	 "print both shares and counts, and draw jumps (default)", LAYOUT_FULL},
	{"json", 0, OPTION_FLAG, AT(json), .help = "print JSON"},
	{"group", 0, OPTION_ALWAYS, .help = "show all events side by side"},
	{0},
};

static const struct option_group choice_group = {"Input", choice},
				 output_group = {"Output", output};

/* clang-format off */
static const struct refused_flag refused[] = {
	{"addr2line"}, {"asm-raw"}, {"code-with-type"}, {"data-type"}, {"demangle-kernel"},
	{"dump-raw-trace", 'D'}, {"gtk"}, {"ignore-vmlinux"}, {"insn-stat"}, {"itrace"},
	{"no-demangle"}, {"no-group"}, {"objdump"}, {"percent-type"}, {"prefix"}, {"prefix-strip"},
	{"quiet", 'q'}, {"skip-empty"}, {"tui"}, {"type-stat"},
	{0},
};
/* clang-format on */

static const struct example examples[] = {
	{"", "the five hottest functions in perf.data"},
	{"tcp_ack -l --context 4", "the hot parts of one, after its hottest source lines"},
	{"schedule board.data --vmlinux vmlinux", "a kernel function of another machine"},
	{"main --source-map /build/app=.", "with sources that have moved"},
	{0},
};

const struct command annotate_command = {
	.name = "annotate",
	.operands = "[SYMBOL] [FILE]...",
	.summary = "Show a function's instructions and source, with their samples",
	.description = "The code may be of any architecture. Percentages are of the function.",
	.syntax = {OPTION_GROUPS(&choice_group, &verbose_group, &output_group, &colour_group,
				 &filter_group, &search_group, &names_group, &general_group),
		   refused},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.run = run,
};
