#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/inputs.h"
#include "view/page/page.h"

struct arguments {
	struct common_arguments common;
	bool with_sources;
};

static struct error *view(struct session *session, const void *context,
			  UNUSED struct console *console)
{
	const struct arguments *arguments = context;
	const struct page_options options = {.code.without_source_text = !arguments->with_sources,
					     .max_stack = arguments->common.max_stack,
					     .most_samples_apart = PAGE_SAMPLES_APART};

	return page_write(session, &options, arguments->common.output);
}

/* "./NAME.html", after the first recording. */
static void name_page(const struct strings *paths, struct text *page)
{
	struct bytes name = bytes_of(paths->count ? paths->items[0] : "-");

	while (bytes_end_with(name, "/"))
		name.size--;

	const u8 *slash = memrchr(name.data, '/', name.size);

	if (slash)
		name = (struct bytes){slash + 1, (size_t)(name.data + name.size - slash - 1)};
	if (name.size == 1 && *name.data == '-')
		name = bytes_of("perf.data");
	text_printf(page, "./%.*s.html", (int)name.size, (const char *)name.data);
}

static bool is_set(const char *variable)
{
	const char *value = getenv(variable);

	return value && *value;
}

/* The browser outlives us, so it gets neither our terminal nor our pipes. */
static int open_in_browser(const char *path)
{
	char *const words[] = {(char *)"xdg-open", (char *)path, NULL};
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	pid_t child;

	posix_spawn_file_actions_init(&actions);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);

	int problem = posix_spawnp(&child, words[0], &actions, &attributes, words, environ);

	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return problem;
}

static struct error *write_and_open(struct common_arguments *common, struct console *console)
{
	TRY(inputs_view_together(common, console, view));

	int problem = is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
			      ? open_in_browser(common->output)
			      : 0;

	notes_add(&console->notes, "wrote %s", common->output);
	if (problem)
		notes_add(&console->notes, "cannot run xdg-open: %s", strerror(problem));
	return NULL;
}

static struct error *run(void *context, struct console *console)
{
	struct common_arguments *common = context;
	struct text page = {0};

	common->search.keeps_evidence = true;
	common->reads_twice = true;
	if (common->output)
		return inputs_view_together(common, console, view);
	name_page(&common->operands, &page);
	common->output = text_string(&page);

	struct error *error = page.failed ? error_no_memory() : write_and_open(common, console);

	common->output = NULL;
	text_free(&page);
	return error;
}

static const struct option_spec options[] = {
	{"output", 'o', OPTION_STRING, offsetof(struct arguments, common.output), "PAGE",
	 "write this file, or - for standard output, and open no browser\n"
	 "(default: the first recording's name and .html, in this folder)"},
	{"sources", 0, OPTION_FLAG, offsetof(struct arguments, with_sources),
	 .help = "put source text beside the instructions"},
	{0},
};

static const struct option_group group = {"Output", options};

static const struct example examples[] = {
	{"", "perf.data as a flame graph; on a desktop, in the browser"},
	{"run.data -o run.html", "a page to mail"},
	{"run.data --comms nginx --sources", "one program, with its source lines"},
	{0},
};

const struct command view_command = {
	.name = "view",
	.operands = "[FILE]...",
	.summary = "Write a web page with flame graph, timeline, functions and instructions",
	.description = "The page is one file, and needs no network.",
	.syntax = {OPTION_GROUPS(&group, &input_group, &verbose_group, &filter_group, &search_group,
				 &names_group, &general_group)},
	.examples = examples,
	.arguments_size = sizeof(struct arguments),
	.run = run,
};
