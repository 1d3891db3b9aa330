#include "cli/inputs.h"

#include <dirent.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/system.h"
#include "binary/search/shelf.h"
#include "view/describe/describe.h"

static bool is_standard_stream(const char *path)
{
	return strcmp(path, "-") == 0;
}

/* A recording in directory form is made of the files "data" and "data.N". */
static bool has_part(const char *path, const struct stat *file)
{
	DIR *directory = opendir(path);
	bool found = false;
	struct stat part;

	if (!directory)
		return false;
	for (const struct dirent *entry; !found && (entry = readdir(directory));)
		found = bytes_start_with(bytes_of(entry->d_name), "data") &&
			fstatat(dirfd(directory), entry->d_name, &part, 0) == 0 &&
			file_is_same(&part, file);
	closedir(directory);
	return found;
}

static struct error *check_is_not_output(const char *path, const struct stat *output)
{
	struct stat input;

	if (!path || !S_ISREG(output->st_mode) ||
	    (is_standard_stream(path) ? fstat(STDIN_FILENO, &input) : stat(path, &input)) < 0)
		return NULL;
	if (S_ISDIR(input.st_mode) ? has_part(path, output) : file_is_same(&input, output))
		return error_new(ERROR_USAGE, "%s: this input is also the output", path);
	return NULL;
}

static struct error *check_tarball_is_not_output(const char *recording, const struct stat *output)
{
	struct text path = {0};

	text_printf(&path, "%s" PERF_ARCHIVE_ENDING, recording);

	struct error *error = check_is_not_output(text_string(&path), output);

	text_free(&path);
	return error;
}

static struct error *check_symbols_are_not_output(const char *path, const char *output_path,
						  const struct stat *output)
{
	struct stat input;

	if (stat(path, &input) < 0 || !S_ISDIR(input.st_mode))
		return check_is_not_output(path, output);
	if (shelf_would_take(path, output_path))
		return error_new(ERROR_USAGE, "%s: this input is also the output", output_path);
	return NULL;
}

static struct error *check_no_input_is(const struct common_arguments *arguments,
				       const char *output_path, const struct stat *output)
{
	VECTOR_EACH(&arguments->operands, path) {
		TRY(check_is_not_output(*path, output));
		TRY(check_tarball_is_not_output(*path, output));
	}
	VECTOR_EACH(&arguments->symbol_paths, path)
		TRY(check_symbols_are_not_output(*path, output_path, output));
	TRY(check_is_not_output(arguments->search.kallsyms, output));
	return check_is_not_output(arguments->search.vmlinux, output);
}

/* Supplies the default input, and refuses inputs that cannot work. */
static struct error *settle_paths(struct common_arguments *arguments)
{
	struct strings *paths = &arguments->operands;
	struct stat input, output;
	size_t from_standard_input = 0;

	if (fstat(STDOUT_FILENO, &output) < 0)
		return error_from_errno("cannot write the output");
	if (!paths->count) {
		bool piped = fstat(STDIN_FILENO, &input) == 0 && S_ISFIFO(input.st_mode);

		TRY_ALLOC(VECTOR_PUSH(paths, piped ? "-" : "perf.data"));
	}
	VECTOR_EACH(paths, path)
		from_standard_input += is_standard_stream(*path);
	if (from_standard_input > 1)
		return error_new(ERROR_USAGE, "standard input can be read only once");
	TRY(check_no_input_is(arguments, "/dev/stdout", &output));
	if (arguments->output && !is_standard_stream(arguments->output) &&
	    stat(arguments->output, &output) == 0)
		TRY(check_no_input_is(arguments, arguments->output, &output));
	return NULL;
}

static void note_kind(const struct recording *recording, struct notes *notes)
{
	static const char *const forms[] = {
		[FORM_FILE] = "file", [FORM_PIPE] = "pipe", [FORM_DIRECTORY] = "directory"};

	notes_add(notes, "%s: %s form, %s-endian, from %s; read %" PRIu64 " samples",
		  recording->path, forms[recording->form], recording->big_endian ? "big" : "little",
		  recording->host.machine ? recording->host.machine : "an unknown architecture",
		  recording->totals.samples);
}

static void put_heading(struct text *text, const char *path, bool first)
{
	text_put(text, first ? "# file: " : "\n# file: ");
	text_escaped_string(text, path);
	text_char(text, '\n');
}

static struct error *view_one(const char *path, const struct common_arguments *arguments,
			      struct console *console, recording_view *view)
{
	struct recording *recording;

	TRY(recording_open(path, &recording));

	struct error *error = view(recording, arguments, &console->output);

	if (arguments->verbose)
		note_kind(recording, &console->notes);
	recording_add_notes(recording, &console->notes);
	recording_close(recording);
	return error;
}

struct error *inputs_view_each(struct common_arguments *arguments, struct console *console,
			       recording_view *view, enum joining joining)
{
	struct text *text = &console->output.text;
	size_t shown = 0;

	TRY(settle_paths(arguments));
	TRY(console_begin_output(console));
	if (arguments->operands.count == 1)
		return view_one(arguments->operands.items[0], arguments, console, view);
	text_put(text, joining == JOIN_AS_JSON_ARRAY ? "[\n" : "");
	VECTOR_EACH(&arguments->operands, path) {
		TRY(output_flush(&console->output));
		if (joining == JOIN_UNDER_HEADINGS)
			put_heading(text, *path, !shown);
		else if (shown)
			text_char(text, ',');

		struct error *error = view_one(*path, arguments, console, view);

		if (error && error->kind == ERROR_PIPE_CLOSED)
			return error;
		if (error) {
			text->length = 0;
			console_add_error(console, error);
		} else {
			shown++;
		}
	}
	text_put(text, joining == JOIN_AS_JSON_ARRAY ? "]\n" : "");
	return NULL;
}

static struct error *view_header(struct recording *recording, const void *arguments,
				 struct output *output)
{
	const struct common_arguments *common = arguments;

	return header_print(recording, common->full_header, output);
}

struct error *inputs_view_together(struct common_arguments *arguments, struct console *console,
				   session_view *view)
{
	if (arguments->header_only)
		return inputs_view_each(arguments, console, view_header, JOIN_UNDER_HEADINGS);
	TRY(settle_paths(arguments));
	/* A session holds all its files open, and the usual soft limit is 1,024. */
	allow_all_descriptors();
	arguments->search.symbols = arguments->symbol_paths.items;
	arguments->search.symbols_count = arguments->symbol_paths.count;

	const struct session_options options = {
		.paths = arguments->operands.items,
		.path_count = arguments->operands.count,
		.search = arguments->search,
		.filter = arguments->filter,
		.conditions = arguments->conditions.items,
		.condition_count = arguments->conditions.count,
		.time_offsets = arguments->time_offsets.items,
		.time_offset_count = arguments->time_offsets.count,
		.without_inlines = arguments->inlining == INLINES_HIDDEN,
		.strict = arguments->strict,
		.reads_twice = arguments->reads_twice,
		.jobs = arguments->jobs,
		.progress = console->progress_due ? console_progress : NULL,
		.progress_context = console,
	};
	struct session *session;

	TRY(session_open(&options, &session));

	struct error *error = view(session, arguments, console);

	for (size_t i = 0; arguments->verbose && i < session->source_count; i++)
		note_kind(session->sources[i].recording, &console->notes);
	if (!error)
		error = session_check_strict(session);
	if (!error || error->kind == ERROR_PIPE_CLOSED || arguments->strict)
		session_add_notes(session, &console->notes);
	session_close(session);
	return error;
}

struct error *inputs_rewrite_one(struct common_arguments *arguments, struct console *console,
				 session_view *write)
{
	if (arguments->operands.count > 1)
		return error_new(ERROR_USAGE, "give one recording; the output follows -o");
	if (!arguments->output)
		return error_new(ERROR_USAGE, "give the file to write with -o");
	if (is_standard_stream(arguments->output) && isatty(STDOUT_FILENO))
		return error_new(ERROR_USAGE, "a recording is not written to a terminal");
	return inputs_view_together(arguments, console, write);
}

struct error *inputs_view_sources(struct session *session, const void *arguments,
				  struct output *output, recording_view *view)
{
	for (size_t i = 0; i < session->source_count; i++) {
		struct recording *recording = session->sources[i].recording;

		if (session->source_count > 1)
			put_heading(&output->text, recording->path, i == 0);
		TRY(view(recording, arguments, output));
	}
	return NULL;
}

struct error *inputs_begin_output(struct session *session, const struct common_arguments *arguments,
				  struct console *console)
{
	TRY(console_begin_output(console));
	if (!arguments->header && !arguments->full_header)
		return NULL;
	return inputs_view_sources(session, arguments, &console->output, view_header);
}
