/* Perfetto's trace.proto. Each event is a sequence of packets with its own interned data. */
#include "base/protobuf.h"
#include "format/build_id.h"
#include "unwind/stack.h"
#include "view/export/format.h"
#include "view/export/ftrace.h"
#include "view/export/functions.h"
#include "view/export/threads.h"

/* The numbers of the fields. All that is interned has its id first. */
enum { TRACE_PACKET = 1, ID = 1, STRING_TEXT = 2 };
enum {
	PACKET_FTRACE = 1,
	PACKET_PROCESS_TREE,
	PACKET_TIME = 8,
	PACKET_SEQUENCE = 10,
	PACKET_INTERNED = 12,
	PACKET_FLAGS,
	PACKET_SYSTEM = 45,
	PACKET_DEFAULTS = 59,
	PACKET_SAMPLE = 66,
	PACKET_MACHINE = 98,
};
enum { STATE_CLEARED = 1, STATE_NEEDED };
enum { DEFAULTS_OF_SAMPLES = 12, DEFAULTS_TIMEBASE = 1, TIMEBASE_NAME = 10 };
enum {
	INTERNED_NAME = 5,
	INTERNED_FRAME,
	INTERNED_STACK,
	INTERNED_BUILD_ID = 16,
	INTERNED_PATH,
	INTERNED_MAPPING = 19,
};
enum { MAPPING_BUILD_ID = 2, MAPPING_PATH = 7 };
enum { FRAME_NAME = 2, FRAME_MAPPING, FRAME_OFFSET };
enum { STACK_FRAME = 2 };
enum { PERF_CPU = 1, PERF_PID, PERF_TID, PERF_STACK, PERF_MODE, PERF_COUNT };
enum { TREE_PROCESS = 1, TREE_THREAD, PROCESS_PID = 1, PROCESS_COMMAND = 3 };
enum { THREAD_TID = 1, THREAD_NAME, THREAD_PID };
enum { SYSTEM_UNAME = 1, UNAME_SYSTEM = 1, UNAME_RELEASE = 3, UNAME_MACHINE };

struct sequence {
	u32 id, machine;
	bool has_samples, has_tracepoints;
	struct ftrace_plan plan;
};

struct stack_reference {
	const struct sequence *sequence;
	u32 id;
};

/* What one sequence has interned so far. */
struct interned {
	struct numbering mappings, frames, stacks;
	struct function_numbers numbers;
};

struct perfetto {
	struct export_job *job;
	struct text *out;
	struct arena arena;
	struct sampled_threads threads;
	struct numbering hosts;
	struct stack_reference *stacks; /* for each tally */
	bool *open_ended;		/* for each sample: see ftrace_put() */
	struct table counts, last_switches;
	struct text label, frames;
};

static u32 machine_of(struct perfetto *perfetto, const struct source *source)
{
	return numbering_of(&perfetto->hosts, name_bytes(source->host));
}

static size_t begin_packet(struct text *out, u32 machine, u32 sequence)
{
	size_t packet = proto_begin(out, TRACE_PACKET);

	proto_number(out, PACKET_SEQUENCE, sequence);
	if (machine)
		proto_number(out, PACKET_MACHINE, machine);
	return packet;
}

/* The bits of a task's state depend on the kernel's release. */
static void put_system(struct perfetto *perfetto, const struct source *source)
{
	const struct host *host = &source->recording->host;
	struct text *out = perfetto->out;
	u32 machine = machine_of(perfetto, source);

	if (!perfetto->hosts.is_new || !host->release)
		return;

	size_t packet = begin_packet(out, machine, 1);
	size_t system = proto_begin(out, PACKET_SYSTEM), uname = proto_begin(out, SYSTEM_UNAME);

	proto_string(out, UNAME_SYSTEM, bytes_of("Linux"));
	proto_string(out, UNAME_RELEASE, bytes_of(host->release));
	if (host->machine)
		proto_string(out, UNAME_MACHINE, bytes_of(host->machine));
	proto_end(out, uname);
	proto_end(out, system);
	proto_end(out, packet);
}

static void put_thread(struct perfetto *perfetto, const struct tally *thread, u64 time)
{
	struct text *out = perfetto->out;

	if (thread->pid <= 0 || thread->tid <= 0)
		return;

	size_t packet = begin_packet(out, machine_of(perfetto, thread->source), 1);

	proto_number(out, PACKET_TIME, time);

	size_t tree = proto_begin(out, PACKET_PROCESS_TREE), entry;

	if (thread->pid == thread->tid) {
		entry = proto_begin(out, TREE_PROCESS);
		proto_number(out, PROCESS_PID, (u32)thread->pid);
		proto_string(out, PROCESS_COMMAND, name_bytes(thread->comm));
		proto_end(out, entry);
	}
	entry = proto_begin(out, TREE_THREAD);
	proto_number(out, THREAD_TID, (u32)thread->tid);
	proto_string(out, THREAD_NAME, name_bytes(thread->comm));
	proto_number(out, THREAD_PID, (u32)thread->pid);
	proto_end(out, entry);
	proto_end(out, tree);
	proto_end(out, packet);
}

static void intern_string(struct text *out, unsigned table, u32 id, struct bytes text)
{
	size_t message = proto_begin(out, table);

	proto_number(out, ID, id);
	proto_bytes(out, STRING_TEXT, text);
	proto_end(out, message);
}

static u32 intern_mapping(struct text *out, struct interned *interned, struct binary *binary)
{
	u32 id = binary_number(&interned->mappings, binary) + 1;

	if (!interned->mappings.is_new)
		return id;

	struct build_id build_id = binary_build_id(binary);
	const char *path = binary->path->printable;

	/* Perfetto puts a slash before each part of a path. */
	intern_string(out, INTERNED_PATH, id, bytes_of(path + (*path == '/')));
	intern_string(out, INTERNED_BUILD_ID, id, build_id_bytes(&build_id));

	size_t mapping = proto_begin(out, INTERNED_MAPPING);

	proto_number(out, ID, id);
	proto_number(out, MAPPING_BUILD_ID, id);
	proto_number(out, MAPPING_PATH, id);
	proto_end(out, mapping);
	return id;
}

static u32 intern_frame(struct perfetto *perfetto, struct interned *interned,
			const struct function *function)
{
	struct text *out = perfetto->out, *label = &perfetto->label;
	u32 mapping = intern_mapping(out, interned, function->binary);

	label->length = 0;
	function_put_label(label, function);

	size_t length = label->length;

	text_add(label, &mapping, sizeof(mapping));

	u32 id = numbering_of(&interned->frames, text_bytes(label)) + 1;

	if (!interned->frames.is_new)
		return id;
	intern_string(out, INTERNED_NAME, id, (struct bytes){(const u8 *)label->data, length});

	size_t frame = proto_begin(out, INTERNED_FRAME);

	proto_number(out, ID, id);
	proto_number(out, FRAME_NAME, id);
	proto_number(out, FRAME_MAPPING, mapping);
	/* Stands in for an address, so that no two frames of a mapping share one. */
	proto_number(out, FRAME_OFFSET, id);
	proto_end(out, frame);
	return id;
}

static u32 intern_stack(struct perfetto *perfetto, struct interned *interned,
			const struct sequence *sequence, const struct tally *tally)
{
	struct text *out = perfetto->out, *frames = &perfetto->frames;
	size_t before = out->length, packet = begin_packet(out, sequence->machine, sequence->id);
	size_t data = proto_begin(out, PACKET_INTERNED);

	frames->length = 0;
	for (u32 i = tally->depth; i > 0; i--) {
		u32 *frame = function_number(&interned->numbers, tally->stack[i - 1]);

		if (*frame == NOT_NUMBERED)
			*frame = intern_frame(perfetto, interned, tally->stack[i - 1]);
		proto_number(frames, STACK_FRAME, *frame);
	}

	u32 id = numbering_of(&interned->stacks, text_bytes(frames)) + 1;

	if (!interned->stacks.is_new) {
		out->length = before;
		return id;
	}

	size_t stack = proto_begin(out, INTERNED_STACK);

	proto_number(out, ID, id);
	text_add(out, frames->data, frames->length);
	proto_end(out, stack);
	proto_end(out, data);
	proto_end(out, packet);
	return id;
}

static void put_defaults(struct text *out, const struct sequence *sequence, const char *event)
{
	size_t packet = begin_packet(out, sequence->machine, sequence->id);

	proto_number(out, PACKET_FLAGS, STATE_CLEARED);

	size_t defaults = proto_begin(out, PACKET_DEFAULTS);
	size_t of_samples = proto_begin(out, DEFAULTS_OF_SAMPLES);
	size_t timebase = proto_begin(out, DEFAULTS_TIMEBASE);

	proto_string(out, TIMEBASE_NAME, bytes_of(event));
	proto_end(out, timebase);
	proto_end(out, of_samples);
	proto_end(out, defaults);
	proto_end(out, packet);
}

/* Begins the sequence of the tally at `*next`, and moves past all the tallies of that event. */
static struct error *put_sequence(struct perfetto *perfetto, size_t *next)
{
	const struct profile *profile = perfetto->job->profile;
	const struct tally *first = profile->tallies.items[*next];
	const struct event *event = first->event;
	struct sequence *sequence = ARENA_NEW(&perfetto->arena, struct sequence);
	struct interned interned = {0};
	bool enough = true;

	TRY_ALLOC(sequence);
	sequence->id = (u32)*next + 2;
	sequence->machine = machine_of(perfetto, first->source);
	sequence->has_tracepoints = event->format;
	sequence->has_samples = !event->format || event_has_stacks(event);
	if (event->format)
		sequence->plan = ftrace_plan_for(event->format);
	if (sequence->has_samples)
		put_defaults(perfetto->out, sequence, event->name);
	for (; *next < profile->tallies.count && profile->tallies.items[*next]->event == event;
	     ++*next) {
		perfetto->stacks[*next].sequence = sequence;
		if (sequence->has_samples)
			perfetto->stacks[*next].id = intern_stack(perfetto, &interned, sequence,
								  profile->tallies.items[*next]);
	}
	enough &= numbering_free(&interned.mappings);
	enough &= numbering_free(&interned.frames);
	enough &= numbering_free(&interned.stacks);
	enough &= function_numbers_free(&interned.numbers);
	TRY_ALLOC(enough);
	return output_drain(&perfetto->job->output);
}

/* A zeroed record for each `owner` and CPU. NULL when memory runs out. */
static void *per_cpu(struct perfetto *perfetto, struct table *table, u32 owner, s32 cpu,
		     size_t size)
{
	u64 key = (u64)owner << 32 | (u32)cpu;
	void *value = table_get(table, key);

	if (value)
		return value;
	value = arena_array(&perfetto->arena, 1, size);
	return value && table_set(table, key, value) ? value : NULL;
}

struct last_switch {
	bool *open_ended;
	u64 to;
};

/*
 * Perfetto ends a slice at its CPU's next switch. If switches are missing, as after a filter or in
 * the recording of one process, a thread would seem to run all through the gap. A CPU's last slice
 * runs to the end of the trace, unless a gap came just before it.
 */
static struct error *find_open_ends(struct perfetto *perfetto, const struct profile *profile)
{
	for (size_t i = 0; i < profile->samples.count; i++) {
		const struct timed_sample *sample = &profile->samples.items[i];
		const struct sequence *sequence = perfetto->stacks[sample->tally->index].sequence;
		u64 from, to;

		if (!ftrace_is_switch(&sequence->plan, sample, &from, &to))
			continue;

		struct last_switch *last = per_cpu(perfetto, &perfetto->last_switches,
						   sequence->machine, sample->cpu, sizeof(*last));

		TRY_ALLOC(last);

		bool follows_gap = last->to != from;

		if (last->to)
			*last->open_ended = follows_gap;
		*last = (struct last_switch){&perfetto->open_ended[i], to};
		*last->open_ended = to && from && follows_gap;
	}
	return NULL;
}

/* Perfetto has no periods, but a counter for each CPU that they add up to. */
static struct error *put_sample(struct perfetto *perfetto, const struct timed_sample *sample,
				struct stack_reference stack)
{
	const struct tally *tally = sample->tally;
	struct text *out = perfetto->out;
	s32 cpu = MAX(sample->cpu, 0);
	u64 *count = per_cpu(perfetto, &perfetto->counts, stack.sequence->id, cpu, sizeof(*count));
	size_t packet = begin_packet(out, stack.sequence->machine, stack.sequence->id);

	TRY_ALLOC(count);
	*count += sample->period;
	proto_number(out, PACKET_TIME, sample->time);
	proto_number(out, PACKET_FLAGS, STATE_NEEDED);

	size_t message = proto_begin(out, PACKET_SAMPLE);

	proto_number(out, PERF_CPU, (u32)cpu);
	proto_number(out, PERF_PID, (u32)MAX(tally->pid, 0));
	proto_number(out, PERF_TID, (u32)MAX(tally->tid, 0));
	proto_number(out, PERF_STACK, stack.id);
	proto_number(out, PERF_MODE, tally->stack[0]->binary->mode);
	proto_number(out, PERF_COUNT, *count);
	proto_end(out, message);
	proto_end(out, packet);
	return NULL;
}

static struct error *put_samples(struct perfetto *perfetto, const struct profile *profile)
{
	struct text *out = perfetto->out;

	for (size_t i = 0; i < profile->samples.count; i++) {
		const struct timed_sample *sample = &profile->samples.items[i];
		struct stack_reference stack = perfetto->stacks[sample->tally->index];

		if (stack.sequence->has_samples)
			TRY(put_sample(perfetto, sample, stack));
		if (stack.sequence->has_tracepoints) {
			size_t packet = begin_packet(out, stack.sequence->machine, 1);
			size_t bundle = proto_begin(out, PACKET_FTRACE);

			ftrace_put(out, &stack.sequence->plan, sample, perfetto->open_ended[i]);
			proto_end(out, bundle);
			proto_end(out, packet);
		}
		TRY(output_drain(&perfetto->job->output));
	}
	return NULL;
}

static struct error *put_trace(struct perfetto *perfetto, const struct profile *profile)
{
	const struct session *session = perfetto->job->session;

	perfetto->stacks = arena_array(&perfetto->arena, profile->tallies.count + 1,
				       sizeof(*perfetto->stacks));
	perfetto->open_ended =
		arena_array(&perfetto->arena, profile->samples.count + 1, sizeof(bool));
	TRY_ALLOC(perfetto->stacks && perfetto->open_ended);
	for (size_t i = 0; i < session->source_count; i++)
		put_system(perfetto, &session->sources[i]);
	TRY(threads_gather(&perfetto->threads, profile));
	VECTOR_EACH(&perfetto->threads, thread)
		put_thread(perfetto, thread->last, thread->samples[0]->time);
	for (size_t next = 0; next < profile->tallies.count;)
		TRY(put_sequence(perfetto, &next));
	TRY_ALLOC(!perfetto->hosts.failed && !perfetto->label.failed && !perfetto->frames.failed);
	TRY(find_open_ends(perfetto, profile));
	return put_samples(perfetto, profile);
}

static struct error *write_perfetto(struct export_job *job)
{
	struct perfetto perfetto = {job, &job->output.text};
	struct error *error = put_trace(&perfetto, job->profile);

	arena_free(&perfetto.arena);
	threads_free(&perfetto.threads);
	numbering_free(&perfetto.hosts);
	table_free(&perfetto.counts);
	table_free(&perfetto.last_switches);
	text_free(&perfetto.label);
	text_free(&perfetto.frames);
	return error;
}

const struct export_format perfetto_format = {
	.name = "perfetto",
	.endings = {".pftrace", ".perfetto-trace", ".perfetto"},
	.holds_many_events = true,
	.needs = {.by_pid = true, .by_tid = true, .timed = true, .payloads = true},
	.write = write_perfetto,
};
