#include "view/export/ftrace.h"

#include "base/protobuf.h"
#include "tracepoint/field.h"

/* The numbers of the fields. */
enum { BUNDLE_CPU = 1, BUNDLE_EVENT };
enum { EVENT_TIME = 1, EVENT_THREAD, EVENT_GENERIC = 327 };
enum { GENERIC_NAME = 1, GENERIC_FIELD };
enum { FIELD_NAME = 1, FIELD_TEXT = 3, FIELD_SIGNED, FIELD_UNSIGNED };
enum { SWITCH_PREV_PID = 2, SWITCH_NEXT_COMM = 5, SWITCH_NEXT_PID };

/* The events that Perfetto makes slices and thread states of. Fields are numbered from 1. */
static const struct ftrace_message {
	const char *name;
	unsigned number;
	const char *fields[MAX_TYPED_FIELDS];
} messages[] = {
	{"sched_switch",
	 4,
	 {"prev_comm", "prev_pid", "prev_prio", "prev_state", "next_comm", "next_pid",
	  "next_prio"}},
	{"sched_wakeup", 17, {"comm", "pid", "prio", "success", "target_cpu"}},
	{"sched_waking", 20, {"comm", "pid", "prio", "success", "target_cpu"}},
};

struct ftrace_plan ftrace_plan_for(const struct trace_format *format)
{
	struct ftrace_plan plan = {0};

	for (size_t i = 0; strcmp(format->system, "sched") == 0 && i < COUNT_OF(messages); i++)
		if (strcmp(format->name, messages[i].name) == 0)
			plan.message = &messages[i];
	for (size_t i = 0; plan.message && i < MAX_TYPED_FIELDS && plan.message->fields[i]; i++)
		plan.fields[i] = trace_format_field(format, plan.message->fields[i]);
	return plan;
}

static struct trace_value value_of(const struct ftrace_plan *plan, unsigned number,
				   const struct timed_sample *sample)
{
	const struct trace_field *field = plan->fields[number - 1];

	return field ? trace_field_value(field, timed_payload(sample)) : (struct trace_value){0};
}

bool ftrace_is_switch(const struct ftrace_plan *plan, const struct timed_sample *sample, u64 *from,
		      u64 *to)
{
	if (plan->message != &messages[0])
		return false;
	*from = value_of(plan, SWITCH_PREV_PID, sample).number;
	*to = value_of(plan, SWITCH_NEXT_PID, sample).number;
	return true;
}

static void put_typed(struct text *out, const struct ftrace_plan *plan,
		      const struct timed_sample *sample, bool to_idle)
{
	size_t message = proto_begin(out, plan->message->number);

	for (unsigned number = 1; number <= MAX_TYPED_FIELDS; number++) {
		struct trace_value value = value_of(plan, number, sample);

		if (to_idle && (number == SWITCH_NEXT_COMM || number == SWITCH_NEXT_PID))
			value = (struct trace_value){value.kind, 0, bytes_of("swapper")};
		if (value.kind == TRACE_STRING)
			proto_string(out, number, value.bytes);
		else if (value.kind != TRACE_ABSENT && value.kind != TRACE_ARRAY)
			proto_number(out, number, value.number);
	}
	proto_end(out, message);
}

static void put_named_value(struct text *out, const struct trace_field *field, struct bytes payload)
{
	struct trace_value value = trace_field_value(field, payload);

	if (field->is_common || value.kind == TRACE_ABSENT)
		return;

	size_t message = proto_begin(out, GENERIC_FIELD);

	proto_string(out, FIELD_NAME, bytes_of(field->name));
	if (field_is_number(field)) {
		proto_number(out, value.kind == TRACE_SIGNED ? FIELD_SIGNED : FIELD_UNSIGNED,
			     value.number);
	} else {
		size_t string = proto_begin(out, FIELD_TEXT);

		trace_field_print(field, payload, out);
		proto_end(out, string);
	}
	proto_end(out, message);
}

static void put_generic(struct text *out, const struct timed_sample *sample)
{
	const struct event *event = sample->tally->event;
	size_t message = proto_begin(out, EVENT_GENERIC), start = out->length;
	const struct trace_field *field;

	proto_string(out, GENERIC_NAME, bytes_of(event->name));
	for (size_t i = 0;
	     !is_overlong(out, start) && (field = trace_format_field_at(event->format, i)); i++)
		put_named_value(out, field, timed_payload(sample));
	proto_end(out, message);
}

static size_t begin_event(struct text *out, const struct timed_sample *sample)
{
	size_t event = proto_begin(out, BUNDLE_EVENT);

	proto_number(out, EVENT_TIME, sample->time);
	proto_number(out, EVENT_THREAD, (u32)MAX(sample->tally->tid, 0));
	return event;
}

void ftrace_put(struct text *out, const struct ftrace_plan *plan, const struct timed_sample *sample,
		bool is_open_ended)
{
	proto_number(out, BUNDLE_CPU, (u32)MAX(sample->cpu, 0));
	if (plan->message) {
		size_t event = begin_event(out, sample);

		put_typed(out, plan, sample, is_open_ended);
		proto_end(out, event);
	}
	if (!plan->message || is_open_ended) {
		size_t event = begin_event(out, sample);

		put_generic(out, sample);
		proto_end(out, event);
	}
}
