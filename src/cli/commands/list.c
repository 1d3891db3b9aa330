#include <stdio.h>

#include "base/scan.h"
#include "cli/command.h"
#include "event/decode.h"
#include "event/nearest.h"
#include "event/pfm.h"
#include "view/describe/event_list.h"

struct arguments {
	struct common_arguments common;
	struct event_list_options view;
	const char *cpu, *decode, *encode;
	bool models;
};

#define AT(member) offsetof(struct arguments, member)

static struct error *find_model(const char *name, const struct cpu_model **model)
{
	struct nearest nearest = {name};

	*model = cpu_model_named(name) ?: cpu_model_of_id(name);
	if (*model)
		return NULL;
	for (const struct cpu_model *each = cpu_models; each->name; each++)
		nearest_offer(&nearest, each->name);
	return nearest_error(&nearest, "CPU", "'anyperf list --models' shows the known ones");
}

static struct error *decode(const struct cpu_model *model, const char *text,
			    struct console *console)
{
	const char *at = text;
	u64 code, config1 = 0;

	if (!model)
		return error_new(ERROR_USAGE, "--decode needs --cpu");
	scan_char(&at, 'r');
	if (!scan_hex(&at, &code) || (scan_char(&at, '/') && !scan_hex(&at, &config1)) || *at)
		return error_new(ERROR_USAGE, "'%s' is not a hexadecimal code", text);

	struct attr attr = attr_of_register(model, code);

	attr.config1 = config1;

	size_t count = event_decode(&console->output.text, model, &attr, "\n");

	if (!count)
		return error_new(ERROR_FAILED, "no known event of %s has the code %s",
				 model->description, text);
	text_char(&console->output.text, '\n');
	if (count > 1)
		notes_add(&console->notes, "%zu names fit this code", count);
	return NULL;
}

static struct error *encode(const struct cpu_model *model, const char *name, struct text *text)
{
	struct event_choice choice = {0};
	bool found;
	char *qualified;

	/*
	 * libpfm4 can be told of another processor in no other way. It takes the first that begins
	 * so, which for "core" is "coreduo" on i386: therefore the name says it too.
	 */
	TRY_ALLOC(setenv("LIBPFM_FORCE_PMU", model->name, true) == 0 &&
		  setenv("LIBPFM_ENCODE_INACTIVE", "1", true) == 0);
	TRY_ALLOC(asprintf(&qualified, "%s::%s", model->name, name) >= 0);

	struct error *error = pfm_encode(strstr(name, "::") ? name : qualified, &choice, &found);

	free(qualified);
	TRY(error);
	if (!found)
		return error_new(ERROR_USAGE,
				 "this machine's libpfm4 knows no event '%s' of %s; try: "
				 "anyperf list --cpu %s",
				 name, model->description, model->name);
	text_raw_code(text, register_of_attr(model, &choice.attr), choice.attr.config1);
	text_char(text, '\n');
	return NULL;
}

static struct error *run(void *context, struct console *console)
{
	struct arguments *arguments = context;
	struct event_list_options *view = &arguments->view;

	view->patterns = arguments->common.operands.items;
	view->pattern_count = arguments->common.operands.count;
	if (!!view->pattern_count + !!arguments->decode + !!arguments->encode + arguments->models >
	    1)
		return error_new(ERROR_USAGE,
				 "give one of: patterns, --decode, --encode, --models");
	if (arguments->cpu)
		TRY(find_model(arguments->cpu, &view->model));
	if (arguments->decode)
		return decode(view->model, arguments->decode, console);
	if (arguments->encode)
		return view->model ? encode(view->model, arguments->encode, &console->output.text)
				   : event_attrs_print(arguments->encode, &console->output);
	TRY(console_begin_output(console));
	if (!arguments->models)
		return event_list_print(view, &console->output, &console->notes);
	cpu_models_print(&console->output.text);
	return NULL;
}

static const struct option_spec options[] = {
	{"cpu", 0, OPTION_STRING, AT(cpu), "MODEL",
	 "a model of processor, or a CPU id as `info` shows it,\nin place of this machine"},
	{"models", 0, OPTION_FLAG, AT(models), .help = "list the models"},
	{"decode", 0, OPTION_STRING, AT(decode), "CODE", "name a raw code of that model"},
	{"encode", 0, OPTION_STRING, AT(encode), "EVENTS",
	 "show what the kernel would be asked for;\nwith --cpu, the raw code"},
	{"raw-dump", 0, OPTION_FLAG, AT(view.names_only), .help = "print only the names"},
	{0},
};

static const struct option_group group = {"Events", options};

/* clang-format off */
static const struct refused_flag refused[] = {
	{"cputype"}, {"debug"}, {"deprecated"}, {"desc", 'd'}, {"details"}, {"json", 'j'},
	{"long-desc", 'v'}, {"no-desc"}, {"output", 'o'}, {"unit"},
	{0},
};
/* clang-format on */

static const struct example examples[] = {
	{"", "all events that this machine has names for"},
	{"'sched:*'", "the scheduler's tracepoints"},
	{"--cpu power9 miss", "POWER9's events that have \"miss\" in their names"},
	{"--cpu core --decode 0x3d500a0", "what that code counts on a Core 2"},
	{0},
};

const struct command list_command = {
	.name = "list",
	.operands = "[hw|sw|cache|pmu|tracepoint|pfm|PATTERN]...",
	.summary = "List event names, and translate raw codes",
	.syntax = {OPTION_GROUPS(&group, &general_group), refused},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.run = run,
};
