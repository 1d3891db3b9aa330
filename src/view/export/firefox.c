/* The Firefox Profiler's "processed" format. It upgrades old versions as it loads them. */
#include "base/json.h"
#include "base/pipeline.h"
#include "base/pool.h"
#include "format/build_id.h"
#include "profile/call_tree.h"
#include "view/export/format.h"
#include "view/export/functions.h"
#include "view/export/threads.h"

enum { PROCESSED_VERSION = 49, GECKO_VERSION = 24, RESOURCE_LIBRARY = 1, NS_PER_MS = 1000000 };

enum { TRACKS_PER_JOB = 4 };

/* A thread that is being written. Its strings are its functions' names, then its resources'. */
struct track {
	PER_JOB const struct sampled_thread *thread;
	const struct tally *process;
	struct text text, label;
	struct json json;
	struct call_tree tree;
	struct numbering resource_numbers;
	VECTOR(struct binary *) resources;
};

struct firefox {
	struct export_job *job;
	struct json json;
	struct sampled_threads threads;
	u32 *leaves; /* for each tally, its node in its thread's tree */
	u64 start;
	struct numbering library_numbers;
	VECTOR(struct binary *) libraries;
	struct track *tracks;
	size_t next_thread;
	const struct tally *process; /* of the thread before that */
};

/* An array with one `value` for each `i` below `count`. */
#define COLUMN(json, key, count, put, value)         \
	do {                                         \
		json_begin_array(json, key);         \
		for (size_t i = 0; i < (count); i++) \
			put(json, NULL, value);      \
		json_end_array(json);                \
	} while (0)

static void put_literal(struct json *json, const char *key, const char *literal)
{
	text_put(json_raw(json, key), literal);
}

static void put_constant_column(struct json *json, const char *key, size_t count,
				const char *literal)
{
	size_t length = strlen(literal);

	json_begin_array(json, key);
	for (size_t i = 0; i < count; i++) {
		if (i)
			text_char(json->text, ',');
		text_add(json->text, literal, length);
	}
	json_end_array(json);
}

static void put_milliseconds(struct json *json, const char *key, u64 nanoseconds)
{
	struct text *text = json_raw(json, key);

	text_unsigned(text, nanoseconds / NS_PER_MS, 0);
	if (nanoseconds % NS_PER_MS == 0)
		return;
	text_char(text, '.');
	text_digits(text, nanoseconds % NS_PER_MS, 6);
	while (!text->failed && text->data[text->length - 1] == '0')
		text->length--;
}

static void begin_table(struct json *json, const char *key, size_t length)
{
	json_begin_object(json, key);
	json_unsigned(json, "length", length);
}

static void put_meta(struct firefox *firefox)
{
	static const char *const colours[] = {[CODE_OTHER] = "grey",
					      [CODE_USER] = "yellow",
					      [CODE_KERNEL] = "orange",
					      [CODE_GENERATED] = "green"};
	const struct export_event *event = firefox->job->events.chosen;
	const struct recording *recording = firefox->job->session->recordings[0];
	u64 mean_period = event->weight.period / MAX(event->weight.samples, 1);
	struct json *json = &firefox->json;

	json_begin_object(json, "meta");
	json_unsigned(json, "preprocessedProfileVersion", PROCESSED_VERSION);
	json_unsigned(json, "version", GECKO_VERSION);
	json_string(json, "product", event->name);
	json_string(json, "importedFrom", "anyperf");
	put_milliseconds(json, "interval", event->is_time && mean_period ? mean_period : NS_PER_MS);
	put_milliseconds(json, "startTime",
			 recording_start_on_the_wall(
				 recording, shifted_time(firefox->start, -recording->time_offset)));
	json_unsigned(json, "processType", 0);
	json_unsigned(json, "stackwalk", 1);
	json_bool(json, "symbolicated", true);
	json_bool(json, "symbolicationNotSupported", true);
	json_bool(json, "usesOnlyOneStackType", true);
	json_bool(json, "sourceCodeIsNotOnSearchfox", true);
	put_literal(json, "markerSchema", "[]");
	json_begin_array(json, "categories");
	for (int kind = 0; kind < CODE_KINDS; kind++) {
		json_begin_object(json, NULL);
		json_string(json, "name", code_kind_name((enum code_kind)kind));
		json_string(json, "color", colours[kind]);
		put_literal(json, "subcategories", "[\"Other\"]");
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}

static u32 library_of(struct firefox *firefox, struct binary *binary)
{
	struct numbering *numbers = &firefox->library_numbers;
	u32 number = binary_number(numbers, binary);

	numbers->failed |= numbers->is_new && !VECTOR_PUSH(&firefox->libraries, binary);
	return number;
}

static u32 resource_of(struct track *track, const struct function *function)
{
	struct numbering *numbers = &track->resource_numbers;
	uintptr_t key = (uintptr_t)function->binary;
	u32 number = numbering_of(numbers, BYTES_OF_VALUE(key));

	numbers->failed |= numbers->is_new && !VECTOR_PUSH(&track->resources, function->binary);
	return number;
}

/* There is one frame for each function. */
static void put_functions(struct track *track)
{
	const struct function **functions = track->tree.functions.items;
	size_t count = track->tree.functions.count;
	struct json *json = &track->json;

	begin_table(json, "funcTable", count);
	COLUMN(json, "name", count, json_unsigned, i);
	COLUMN(json, "resource", count, json_unsigned, resource_of(track, functions[i]));
	put_constant_column(json, "isJS", count, "false");
	put_constant_column(json, "relevantForJS", count, "false");
	put_constant_column(json, "fileName", count, "null");
	put_constant_column(json, "lineNumber", count, "null");
	put_constant_column(json, "columnNumber", count, "null");
	json_end_object(json);

	begin_table(json, "frameTable", count);
	COLUMN(json, "func", count, json_unsigned, i);
	COLUMN(json, "category", count, json_unsigned, code_kind_of(functions[i]));
	COLUMN(json, "inlineDepth", count, json_unsigned, functions[i]->inlined);
	put_constant_column(json, "subcategory", count, "0");
	put_constant_column(json, "address", count, "-1");
	put_constant_column(json, "nativeSymbol", count, "null");
	put_constant_column(json, "innerWindowID", count, "null");
	put_constant_column(json, "implementation", count, "null");
	put_constant_column(json, "line", count, "null");
	put_constant_column(json, "column", count, "null");
	json_end_object(json);
}

static void put_strings(struct track *track)
{
	struct json *json = &track->json;

	json_begin_array(json, "stringArray");
	VECTOR_EACH(&track->tree.functions, function) {
		track->label.length = 0;
		function_put_label(&track->label, *function);
		json_bytes(json, NULL, text_bytes(&track->label));
	}
	VECTOR_EACH(&track->resources, binary)
		json_name(json, NULL, (*binary)->short_name);
	json_end_array(json);
}

static void put_resources(struct firefox *firefox, struct track *track)
{
	size_t count = track->resources.count;
	struct json *json = &track->json;

	begin_table(json, "resourceTable", count);
	COLUMN(json, "lib", count, json_unsigned, library_of(firefox, track->resources.items[i]));
	COLUMN(json, "name", count, json_unsigned, track->tree.functions.count + i);
	COLUMN(json, "type", count, json_unsigned, RESOURCE_LIBRARY);
	put_constant_column(json, "host", count, "null");
	json_end_object(json);
}

static void put_caller(struct json *json, const char *key, u32 caller)
{
	json_optional(json, key, caller != NO_CALLER, caller);
}

static void put_stacks(struct json *json, const struct call_tree *tree)
{
	const struct call_node *nodes = tree->nodes.items;
	size_t count = tree->nodes.count;

	begin_table(json, "stackTable", count);
	COLUMN(json, "prefix", count, put_caller, nodes[i].caller);
	COLUMN(json, "frame", count, json_unsigned, nodes[i].function);
	COLUMN(json, "category", count, json_unsigned,
	       code_kind_of(tree->functions.items[nodes[i].function]));
	put_constant_column(json, "subcategory", count, "0");
	json_end_object(json);
}

static void put_samples(const struct firefox *firefox, struct track *track)
{
	const struct timed_sample **samples = track->thread->samples;
	bool is_time = firefox->job->events.chosen->is_time;
	size_t count = track->thread->sample_count;
	struct json *json = &track->json;

	begin_table(json, "samples", count);
	COLUMN(json, "stack", count, json_unsigned, firefox->leaves[samples[i]->tally->index]);
	COLUMN(json, "time", count, put_milliseconds, samples[i]->time - firefox->start);
	COLUMN(json, "weight", count, (is_time ? put_milliseconds : json_unsigned),
	       samples[i]->period);
	json_string(json, "weightType", is_time ? "tracing-ms" : "samples");
	json_end_object(json);
}

/* Ids must not repeat, so those of later recordings get a suffix. */
static void put_id(struct json *json, const char *key, s32 id, const struct source *source)
{
	if (source->index)
		text_printf(json_raw(json, key), "\"%d.%zu\"", id, source->index);
	else
		text_printf(json_raw(json, key), "\"%d\"", id);
}

static void put_identity(struct json *json, const struct tally *thread, const struct tally *process)
{
	json_name(json, "name", thread->comm);
	json_name(json, "processName", process->comm);
	put_id(json, "pid", thread->pid, thread->source);
	put_id(json, "tid", thread->tid, thread->source);
	json_bool(json, "isMainThread", thread->pid == thread->tid);
	text_put(
		json->text,
		",\"processType\":\"default\",\"processStartupTime\":0,\"processShutdownTime\":null,"
		"\"registerTime\":0,\"unregisterTime\":null,\"pausedRanges\":[],"
		"\"markers\":{\"length\":0,\"category\":[],\"data\":[],\"name\":[],\"phase\":[],"
		"\"startTime\":[],\"endTime\":[]},\"nativeSymbols\":{\"length\":0,\"address\":[],"
		"\"functionSize\":[],\"libIndex\":[],\"name\":[]}");
}

static struct error *begin_track(void *context, size_t slot, bool *made)
{
	struct firefox *firefox = context;
	struct track *track = &firefox->tracks[slot];

	*made = firefox->next_thread < firefox->threads.count;
	if (!*made)
		return NULL;
	track->json = (struct json){&track->text, .needs_comma = firefox->next_thread > 0};
	track->thread = &firefox->threads.items[firefox->next_thread++];

	const struct tally *thread = track->thread->last, *process = firefox->process;

	if (!process || process->source != thread->source || process->pid != thread->pid)
		firefox->process = thread;
	track->process = firefox->process;
	return NULL;
}

static struct error *fill_track(void *context, size_t slot, UNUSED size_t worker)
{
	const struct firefox *firefox = context;
	struct track *track = &firefox->tracks[slot];
	const struct sampled_thread *thread = track->thread;

	for (size_t i = 0; i < thread->tally_count; i++)
		TRY_ALLOC(call_tree_add(&track->tree, thread->tallies[i],
					&firefox->leaves[thread->tallies[i]->index]));
	json_begin_object(&track->json, NULL);
	put_identity(&track->json, thread->last, track->process);
	put_functions(track);
	put_strings(track);
	put_stacks(&track->json, &track->tree);
	put_samples(firefox, track);
	TRY_ALLOC(numbering_free(&track->resource_numbers) && !track->label.failed);
	return NULL;
}

/* All threads share the libraries' numbers, which must come in order. */
static struct error *end_track(void *context, size_t slot)
{
	struct firefox *firefox = context;
	struct track *track = &firefox->tracks[slot];

	put_resources(firefox, track);
	json_end_object(&track->json);
	call_tree_free(&track->tree);
	track->resources.count = 0;
	return output_write(&firefox->job->output, &track->text);
}

static struct error *put_threads(struct firefox *firefox)
{
	unsigned jobs = firefox->job->session->options.jobs, count = jobs * TRACKS_PER_JOB;

	TRY_ALLOC(firefox->tracks = pool_alloc_per_job(count, sizeof(struct track)));

	struct error *error = pipeline_run(
		&(struct pipeline){jobs, count, firefox, begin_track, fill_track, end_track});

	for (struct track *track = firefox->tracks; track < firefox->tracks + count; track++) {
		text_free(&track->text);
		text_free(&track->label);
		call_tree_free(&track->tree);
		numbering_free(&track->resource_numbers);
		VECTOR_FREE(&track->resources);
	}
	free(firefox->tracks);
	return error;
}

static void put_library(struct json *json, struct binary *binary)
{
	struct build_id id = binary_build_id(binary);

	json_begin_object(json, NULL);
	json_name(json, "name", binary->short_name);
	json_name(json, "debugName", binary->short_name);
	json_name(json, "path", binary->path);
	json_name(json, "debugPath", binary->path);
	json_string(json, "arch", "");
	json_string(json, "breakpadId", "");
	text_char(json_raw(json, "codeId"), '"');
	text_hex_bytes(json->text, build_id_bytes(&id));
	text_char(json->text, '"');
	json_end_object(json);
}

static struct error *put_profile(struct firefox *firefox, const struct profile *profile)
{
	struct json *json = &firefox->json;

	TRY(threads_gather(&firefox->threads, profile));
	TRY_ALLOC(firefox->leaves = calloc(profile->tallies.count + 1, sizeof(u32)));
	firefox->start = profile->samples.count ? UINT64_MAX : 0;
	VECTOR_EACH(&profile->samples, sample)
		firefox->start = MIN(firefox->start, sample->time);
	json_begin_object(json, NULL);
	put_meta(firefox);
	json_begin_array(json, "threads");
	TRY(put_threads(firefox));
	json_end_array(json);
	json_begin_array(json, "libs");
	VECTOR_EACH(&firefox->libraries, binary)
		put_library(json, *binary);
	json_end_array(json);
	json_end_object(json);
	text_char(json->text, '\n');
	TRY_ALLOC(!firefox->library_numbers.failed);
	return NULL;
}

static struct error *write_firefox(struct export_job *job)
{
	struct firefox firefox = {job, {&job->output.text}};
	struct error *error = put_profile(&firefox, job->profile);

	threads_free(&firefox.threads);
	free(firefox.leaves);
	numbering_free(&firefox.library_numbers);
	VECTOR_FREE(&firefox.libraries);
	return error;
}

const struct export_format firefox_format = {
	.name = "firefox",
	.endings = {".json"},
	.is_text = true,
	.needs = {.by_pid = true, .by_tid = true, .timed = true},
	.write = write_firefox,
};
