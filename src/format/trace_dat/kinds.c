/* A format becomes one of the recording's events when an instance first shows it. */
#include "format/trace_dat/private.h"

enum { KIND_LIMIT = 65536 };

static bool is_format(const struct trace_format *format, const char *system, const char *name)
{
	return strcmp(format->name, name) == 0 && strcmp(format->system, system) == 0;
}

static void find_code_fields(struct kind *kind, const struct trace_format *format)
{
	static const struct {
		const char *name, *ip;
		enum call_role role;
	} known[] = {
		{"function", "ip", CALL_TRACED},
		{"funcgraph_entry", "func", CALL_ENTERED},
		{"fgraph_retaddr_entry", "func", CALL_ENTERED},
		{"funcgraph_exit", "func", CALL_LEFT},
		{"print", "ip", CALL_NONE},
		{"bprint", "ip", CALL_NONE},
		{"bputs", "ip", CALL_NONE},
	};

	for (size_t i = 0; i < COUNT_OF(known); i++) {
		if (!is_format(format, "ftrace", known[i].name))
			continue;
		kind->ip = trace_format_field(format, known[i].ip);
		kind->caller = trace_format_field(format, "parent_ip");
		kind->depth = trace_format_field(format, "depth");
		kind->call_time = trace_format_field(format, "calltime");
		kind->return_time = trace_format_field(format, "rettime");
		kind->event.call_role = kind->ip ? known[i].role : CALL_NONE;
	}
}

static void find_task_fields(struct kind *kind, const struct trace_format *format)
{
	static const struct {
		const char *event;
		size_t slot;
		const char *pid, *name;
	} known[] = {
		{"sched_switch", 0, "prev_pid", "prev_comm"},
		{"sched_switch", 1, "next_pid", "next_comm"},
		{"sched_wakeup", 0, "pid", "comm"},
		{"sched_wakeup_new", 0, "pid", "comm"},
		{"sched_waking", 0, "pid", "comm"},
		{"sched_process_exit", 0, "pid", "comm"},
	};

	for (size_t i = 0; i < COUNT_OF(known); i++) {
		if (!is_format(format, "sched", known[i].event))
			continue;

		struct task_fields task = {trace_format_field(format, known[i].pid),
					   trace_format_field(format, known[i].name)};

		if (task.pid && task.name)
			kind->tasks[known[i].slot] = task;
	}
}

struct error *kind_add(struct dat_reader *reader, struct instance *instance, u16 id,
		       const struct kind **result)
{
	struct recording *recording = reader->base.recording;

	if (recording->events.count == KIND_LIMIT)
		return error_new(ERROR_FAILED, "it has more than %d kinds of event", KIND_LIMIT);

	struct kind *kind = ARENA_NEW(&recording->arena, struct kind);
	const struct kind ***row = &instance->kinds[id >> 8];

	if (!*row)
		*row = (const struct kind **)arena_array(&recording->arena, 256, sizeof(**row));
	TRY_ALLOC(kind && *row);

	struct event *event = &kind->event;

	if (recording->trace_formats)
		event->format = trace_formats_find(recording->trace_formats, id);
	if (event->format) {
		TRY_ALLOC(trace_format_load_fields(event->format));
		find_code_fields(kind, event->format);
		find_task_fields(kind, event->format);
	}
	event->index = recording->events.count;
	event->attr = (struct attr){
		.type = EVENT_TRACEPOINT,
		.config = id,
		.sample_period = 1,
		.sample_type = SAMPLE_TID | SAMPLE_TIME | SAMPLE_CPU | SAMPLE_PERIOD | SAMPLE_RAW |
			       (kind->ip ? SAMPLE_IP : 0),
	};
	TRY(event_make_name(recording, event, instance->name));
	TRY_ALLOC(VECTOR_PUSH(&recording->events, event));
	*result = (*row)[id & 0xff] = kind;
	return NULL;
}
