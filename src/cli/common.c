#include "cli/common.h"

#include <limits.h>
#include <unistd.h>

#include "base/pool.h"
#include "cli/console.h"

#define AT(member) offsetof(struct common_arguments, member)

static const struct option_spec input[] = {
	{"input", 'i', OPTION_LIST, AT(operands), "FILE", INPUT_HELP},
	FORCE_OPTION,
	{0},
};

static const struct option_spec verbose[] = {
	{"verbose", 'v', OPTION_FLAG, AT(verbose),
	 .help = "say on standard error what kind of file each one is"},
	{0},
};

static const struct option_spec colour[] = {
	{"stdio-color", 0, OPTION_OPTIONAL, AT(colour), "WHEN", "always, never or auto",
	 .claims = console_is_colour_use},
	{0},
};

static const struct option_spec header[] = {
	{"header", 0, OPTION_FLAG, AT(header), .help = "describe the recording first"},
	{"header-only", 0, OPTION_FLAG, AT(header_only), .help = "describe it and stop"},
	{"show-info", 'I', OPTION_FLAG, AT(full_header),
	 .help = "describe it in full, with topology and caches"},
	{0},
};

static const struct option_spec filter[] = {
	{"comms", 'c', OPTION_STRING, AT(filter.comms), "NAME,...", "only these commands",
	 .alias = "comm"},
	{"pid", 0, OPTION_STRING, AT(filter.pids), "PID,...", "only these processes"},
	{"tid", 0, OPTION_STRING, AT(filter.tids), "TID,...", "only these threads"},
	{"cpu", 'C', OPTION_STRING, AT(filter.cpus), "LIST", "only these CPUs, such as 0,2-5"},
	{"dsos", 'd', OPTION_STRING, AT(filter.dsos), "NAME,...", "only samples in these binaries",
	 .alias = "dso"},
	{"symbols", 'S', OPTION_STRING, AT(filter.symbols), "NAME,...",
	 "only samples in these functions", .alias = "symbol"},
	{"time", 0, OPTION_STRING, AT(filter.time), "START,STOP",
	 "only this span, in seconds; or 0%-10%, or 10%/2"},
	{"filter", 0, OPTION_LIST, AT(conditions), "CONDITION",
	 "only tracepoints whose fields meet it, in the kernel's syntax;\n"
	 "if repeated, all must hold"},
	{"time-offset", 0, OPTION_LIST, AT(time_offsets), "FILE=SECONDS",
	 "add this to the times in FILE; may be repeated"},
	{"max-stack", 0, OPTION_NUMBER, AT(max_stack), "N",
	 "only the innermost N frames of a stack", INT_MAX},
	{"no-itrace", 0, OPTION_ALWAYS, .help = "skip hardware trace data"},
	{0},
};

/* perf's filter has the same name. Functions of Go and C++ may have slashes, but are not files. */
static bool is_path(const char *word)
{
	return *word == '/' || (*word == '.' && strchr(word, '/')) ||
	       (strpbrk(word, "/.") && access(word, F_OK) == 0);
}

static const struct option_spec search[] = {
	{"symbols", 0, OPTION_LIST, AT(symbol_paths), "PATH",
	 "a folder, file or tarball with binaries and debug files,\n"
	 "matched by build id; may be repeated (./NAME if it has no slash)",
	 .claims = is_path},
	{"symfs", 0, OPTION_STRING, AT(search.symfs), "DIR",
	 "the recording machine's files are under DIR"},
	{"kallsyms", 0, OPTION_STRING, AT(search.kallsyms), "FILE", "a copy of its /proc/kallsyms"},
	{"vmlinux", 'k', OPTION_STRING, AT(search.vmlinux), "FILE", "its kernel, with symbols"},
	{"strict", 0, OPTION_FLAG, AT(strict),
	 .help = "fail if a sample stays unnamed for want of a file"},
	{"jobs", 0, OPTION_NUMBER, AT(jobs), "N", "use N threads (default: one for each CPU)",
	 POOL_MAX_JOBS},
	{0},
};

static const struct option_spec names[] = {
	{"demangle", 0, OPTION_ALWAYS, .help = "demangle C++, Rust and D"},
	{"inline", 0, OPTION_CHOICE, AT(inlining),
	 .help = "show inlined functions in stacks (default)", .value = INLINES_SHOWN},
	{"no-inline", 0, OPTION_CHOICE, AT(inlining), .help = "do not", .value = INLINES_HIDDEN},
	{0},
};

static const struct option_spec general[] = {
	{"no-pager", 0, OPTION_FLAG, AT(no_pager), .help = "write straight to the terminal"},
	{"help", 'h', OPTION_FLAG, AT(help), .help = "show this help"},
	{0},
};

const struct option_group input_group = {"Input", input};
const struct option_group verbose_group = {"Input", verbose};
const struct option_group colour_group = {"Output", colour};
const struct option_group header_group = {"Header", header};
const struct option_group filter_group = {"Filters", filter};
const struct option_group search_group = {"Finding names", search};
const struct option_group names_group = {"Finding names", names};
const struct option_group general_group = {"General", general};
